"""The `pbem login` command, which signs the site's mailbox in to Microsoft."""

from pathlib import Path

import click

from pbem.cli.session import print_page, reading


@click.command()
@click.option("--client-id", default="", metavar="ID", help="Of your app; needed the first time.")
@click.option("--tenant", default="", metavar="T", help="Your organisation's domain or ID.")
@click.pass_obj
def login(folder: Path, client_id: str, tenant: str) -> None:
    """Sign in to the site's Microsoft mailbox. Prints a code to enter in any browser."""
    from pbem.host.admin.login import log_in

    with reading(folder) as site:
        user = site.settings.imap.user or site.settings.smtp.user

        def show(address: str, code: str) -> None:
            print_page(site, "login-code", address=address, code=code, user=user)

        print_page(site, "login", account=log_in(site, client_id, tenant, show), user=user)
