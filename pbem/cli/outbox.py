"""The `pbem outbox` command, which lists, retries and withdraws unsent mail."""

from pathlib import Path

import click

from pbem.cli.session import JSON, changing, print_json, print_page, reading


@click.command()
@click.argument("which", nargs=-1)
@click.option("--drop", is_flag=True, help="Withdraw that mail for good.")
@click.option("--retry", is_flag=True, help="Send that mail now; without WHICH, all that failed.")
@JSON
@click.pass_obj
def outbox(folder: Path, which: tuple[str, ...], drop: bool, retry: bool, as_json: bool) -> None:
    """List unsent mail, withdraw it, or send it again.

    WHICH picks the mail. Give numbers from the list, or "all", or words that a message must match.
    A word can be a game, an address, a kind (such as press) or a state (waiting or dropped).
    """
    from pbem.host.admin.outbox import chosen_mail, listed, retry_mail, withdraw_mail

    if [drop, retry, as_json].count(True) > 1:
        raise click.UsageError("Give only one of --drop, --retry and --json.")
    if drop and not which:
        raise click.UsageError("Say which mail to drop: numbers, a game, address or kind, or all.")
    if drop or retry:
        with changing(folder) as site:
            count = (withdraw_mail if drop else retry_mail)(site, which)
            print_page(site, "outbox-changed", count=count, withdrawn=drop)
        return
    with reading(folder) as site:
        if as_json:
            print_json(listed(site, chosen_mail(site, which or ["waiting"])))
            return
        mails = listed(site, chosen_mail(site, which))
        waiting = [mail for mail in mails if mail.state == "waiting"]
        dropped = [mail for mail in mails if mail.state == "dropped"]
        damaged = site.store.outbox.damaged()
        print_page(site, "outbox", waiting=waiting, dropped=dropped, damaged=damaged)
