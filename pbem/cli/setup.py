"""Commands that make, test and back up a site, and set up its games."""

import json
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path

import click
from click.core import ParameterSource

from pbem.cli.manage import confirm_second_seat
from pbem.cli.session import PATH, changing, print_page, reading
from pbem.core.errors import PbemError

_SET_BY_LIKE = ("scenario", "ruleset", "bots", "regions")


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@click.option("--address", default="", metavar="A", help="The mailbox that players write to.")
@click.option("--gm", default="", metavar="A", help="Your own address, for word of trouble.")
@click.option(
    "--provider",
    default="",
    metavar="P",
    help="gmail, outlook, microsoft365, fastmail, icloud or yahoo, if the address does not say.",
)
@click.option("--systemd", is_flag=True, help="Print a systemd unit that runs `tick --follow`.")
@click.pass_obj
def init(
    site_folder: Path, folder: Path | None, address: str, gm: str, provider: str, systemd: bool
) -> None:
    """Make a site, or finish restoring one from a backup."""
    from pbem.host.admin.init import is_whole_site

    folder = (folder or site_folder).absolute()
    if not systemd:
        _make_site(folder, address, gm, provider)
        return
    if address or gm or provider or not is_whole_site(folder):
        with redirect_stdout(sys.stderr):  # so that the unit alone can be saved
            _make_site(folder, address, gm, provider)
    with reading(folder) as site:
        print_page(site, "unit", command=_unit_command(folder))


def _make_site(folder: Path, address: str, gm: str, provider: str) -> None:
    from pbem.host.admin.init import PASSWORD_FILE, init_site, is_new_site

    if is_new_site(folder) and sys.stdin.isatty():
        address = address or _ask_address("The address that players will write to")
        gm = gm or _ask_address("Your own address, for word of trouble")
    made = init_site(folder, address, gm, provider)
    with reading(folder) as site:
        print_page(
            site,
            "init",
            folder=folder,
            restored=made.restored,
            paused=made.paused,
            provider=made.provider,
            configured=bool(site.settings.imap.host),
            signs_in=site.settings.imap.uses_sign_in,
            password_file=PASSWORD_FILE,
            elsewhere=folder != Path.cwd(),
            quoted_folder=shlex.quote(str(folder)),
            cron_line=_cron_line(folder),
        )


def _ask_address(question: str) -> str:
    from pbem.host.site.addresses import checked_address

    while answer := click.prompt(f"{question} (Enter to skip)", default="", show_default=False):
        try:
            return checked_address(answer)
        except PbemError as error:
            click.echo(error)
    return ""


def _tick_command(folder: Path) -> list[str]:
    """Returns the command that runs a tick, as a list of words.

    It uses pbem's full path if that is known, since cron and systemd do not use the shell's PATH.
    """
    started = Path(sys.argv[0])
    program = started.absolute() if started.stem == "pbem" else "pbem"
    return [str(program), "--site", str(folder), "tick"]


def _cron_line(folder: Path) -> str:
    """Returns the crontab line that runs a tick every five minutes.

    Each % is escaped, because cron would read it as a newline.
    """
    return "*/5 * * * * " + shlex.join(_tick_command(folder)).replace("%", r"\%")


def _unit_command(folder: Path) -> str:
    """Returns the `pbem tick --follow` command, quoted for the ExecStart line of a systemd unit.

    systemd needs C-style quotes, and each % and $ doubled.
    """
    words = [
        word if word == shlex.quote(word) else json.dumps(word, ensure_ascii=False)
        for word in (*_tick_command(folder), "--follow")
    ]
    return " ".join(words).replace("%", "%%").replace("$", "$$")


@click.command()
@click.argument("game")
@click.option("--ruleset", default="eggplant", show_default=True, metavar="R", help="The rules.")
@click.option("--seed", type=int, metavar="N", help="Fixed dice, for tests only.")
@click.option("--bots", type=click.IntRange(0), default=0, metavar="N", help="Seats for bots.")
@click.option("--regions", type=click.IntRange(1), metavar="N", help="The size of the world.")
@click.option("--scenario", metavar="FILE|NAME", help="Play a prepared world.")
@click.option("--like", metavar="OLD", help="Copy that game's settings.")
@click.option("--invite", is_flag=True, help="With --like: invite its players.")
@click.pass_obj
def new(
    folder: Path,
    game: str,
    ruleset: str,
    seed: int | None,
    bots: int,
    regions: int | None,
    scenario: str | None,
    like: str | None,
    invite: bool,
) -> None:
    """Make a game."""
    from pbem.host.players.invitations import invite_players
    from pbem.host.players.new_game import new_game, new_game_like
    from pbem.host.site.lookup import find_game, read_settings
    from pbem.host.site.settings import game_file
    from pbem.loading.scenarios import find_scenario, read_scenario

    source_of = click.get_current_context().get_parameter_source
    own = [name for name in _SET_BY_LIKE if source_of(name) == ParameterSource.COMMANDLINE]
    if like and own:
        raise click.UsageError(f"Leave out --{own[0]}: --like copies it. Then edit the game.toml.")
    if invite and not like:
        raise click.UsageError("--invite needs --like, to say whose players are invited.")
    with changing(folder) as site:
        if like:
            old = find_game(site, like)
            made = new_game_like(site, game, old, seed=seed)
        else:
            prepared = read_scenario(find_scenario(scenario)) if scenario is not None else None
            if prepared and "ruleset" not in own:
                ruleset = prepared.ruleset.name
            made = new_game(
                site, game, ruleset, seed=seed, bots=bots, regions=regions, scenario=prepared
            )
        name, guests = made.name, invite_players(site, made, old) if invite else None
        if seed is not None:
            site.warnings.append("Players can guess a --seed and foresee the dice: for tests only.")
        path, copy = game_file(folder, name), read_settings(site, made).scenario
        print_page(
            site, "new", game=name, path=path, guests=guests, scenario=copy and path.parent / copy
        )


@click.command()
@click.argument("game")
@click.argument("email")
@click.option("--faction", default="", metavar="NAME", help="The faction; else any that is free.")
@click.option("--sheet", type=PATH, metavar="FILE", help="A faction of the player's own design.")
@click.option("--password", default="", metavar="P", help="Else one is made up and mailed.")
@click.pass_obj
def add(
    folder: Path, game: str, email: str, faction: str, sheet: Path | None, password: str
) -> None:
    """Seat a player, and mail them a welcome."""
    from pbem.core.ruleset import Wish
    from pbem.host.players.seats import add_player
    from pbem.loading.toml_files import read_text

    if faction and sheet:
        raise click.UsageError("Give --faction or --sheet, not both.")
    wish = Wish(faction.strip(), read_text(sheet) if sheet else "")
    if sheet and not wish.sheet.strip():
        raise click.ClickException(f"{sheet} is empty. Write the faction's design in it.")
    confirm_second_seat(folder, game, email)
    with changing(folder) as site:
        player, secret = add_player(site, game, email, wish, password=password)
        print_page(site, "add", player=player, password="" if password else secret)


@click.command()
@click.argument("game")
@click.pass_obj
def start(folder: Path, game: str) -> None:
    """Make the world, and mail the first reports."""
    from pbem.host.admin.status import game_status
    from pbem.host.players.new_game import start_game

    with changing(folder) as site:
        status = game_status(site, start_game(site, game))
        print_page(site, "turn", status=status, offline=not site.settings.smtp.host)


@click.command()
@click.argument("file", type=PATH)
@click.pass_obj
def backup(folder: Path, file: Path) -> None:
    """Back up the whole site to one file, and check the copy for damage."""
    from pbem.host.admin.backup import back_up

    with reading(folder) as site:
        back_up(site, file)


@click.command()
@click.pass_obj
def doctor(folder: Path) -> None:
    """Check the settings, and test the mailbox with a message."""
    from pbem.host.admin.doctor import examine

    sound = True
    with reading(folder) as site:
        for finding in examine(site):
            sound &= finding.sound
            mark = click.style("ok  ", "green") if finding.sound else click.style("FAIL", "red")
            click.echo(f"{mark}  {finding.subject}: {finding.text}")
    if not sound:
        raise SystemExit(1)
