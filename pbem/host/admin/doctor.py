"""The checks that `pbem doctor` runs. They change nothing on the site."""

import os
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial

from msgspec import Struct, structs

from pbem.core.errors import PbemError
from pbem.host.admin.sender_check import check_verified_by
from pbem.host.admin.troubles import open_troubles
from pbem.host.outgoing.missed_mail import fetch_troubles
from pbem.host.outgoing.site_templates import site_template_faults
from pbem.host.players.new_game import try_world
from pbem.host.publishing.refresh import usual_folder
from pbem.host.publishing.sealed import require_cryptography
from pbem.host.publishing.writing import require_apart
from pbem.host.site import memos
from pbem.host.site.lookup import read_settings, require_sane_schedule
from pbem.host.site.settings import SITE_FILE, Publish
from pbem.host.site.site import DATABASE_FILE, Site, wall_clock
from pbem.host.turns.clock_jumps import last_tick
from pbem.mail.addresses import new_message_id
from pbem.mail.compose import Letter, compose
from pbem.mail.connection import secret_files
from pbem.mail.fetch import Batch, Cursor, Fetched, fetch
from pbem.mail.limits import HEAD_BYTES
from pbem.mail.message import read_message
from pbem.mail.send import connect
from pbem.store.database import DamagedRow
from pbem.store.games import Game

_MOST_CLOCK_ERROR = timedelta(minutes=5)
_LONGEST_TICK_GAP = timedelta(days=1)
# The alarms whose cause the checks test afresh.
_TESTED_HERE = (
    "mail_missed",
    "spam_missed",
    "cannot_fetch",
    "cannot_send",
    "settings_broken",
    "schedule_bursts",
    "game_damaged",
)


class Finding(Struct, frozen=True):
    subject: str
    sound: bool
    text: str


def examine(site: Site) -> Iterator[Finding]:
    """Runs the checks of `pbem doctor`, then reports the site's unsolved troubles."""
    all_sound = True
    # Some checks are slow, so each result is yielded as soon as it is ready.
    for finding in _checks(site):
        all_sound &= finding.sound
        yield finding
    for trouble in open_troubles(site):
        if all_sound and trouble.code in _TESTED_HERE:
            yield Finding(trouble.title, True, "The last tick found this, but it seems mended.")
        else:
            yield Finding(trouble.title, False, trouble.text)


def _checks(site: Site) -> Iterator[Finding]:
    yield _finding("Settings", partial(_addresses, site))
    yield _finding("Privacy", partial(_privacy, site))
    yield _finding("Templates", partial(_templates, site))
    if site.settings.publish != Publish():
        yield _finding("Publishing", partial(_publishing, site))
    yield _finding("Database", partial(_database, site))
    for game in site.store.games.all():
        if game.phase != "over":
            yield _finding(f"Game {game.name}", partial(_game, site, game))
        if game.phase == "forming":
            yield _finding(f"World of {game.name}", partial(_world, site, game))
    yield _finding("Ticks", partial(_ticks, site))
    folders: dict[str, Batch] = {}  # the last batch of each
    heads: list[bytes] = []  # of mail that no tick has fetched yet
    reading = _finding("Reading mail", partial(_reading, site, folders, heads))
    yield reading
    if reading.sound:
        yield _finding("Fetching", partial(_fetching, site, folders))
    sending = _finding("Sending mail", partial(_sending, site))
    yield sending
    if reading.sound and sending.sound:
        yield _finding("Round trip", partial(_round_trip, site, folders, heads))
    if site.settings.verified_by:
        yield _finding("Senders", partial(check_verified_by, site, heads))


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except (PbemError, DamagedRow) as error:
        return Finding(subject, False, str(error))


def _database(site: Site) -> str:
    site.store.check()
    return "Every turn of every game can be read."


def _addresses(site: Site) -> str:
    address, gm = site.settings.address, site.settings.gm
    if not address:
        raise PbemError(f"Set address in {SITE_FILE} to the mailbox that players write to.")
    if not gm:
        raise PbemError(f"Set gm in {SITE_FILE} to your own address, or you will hear of no fault.")
    return f"Players write to {address}, and trouble is told to {gm}."


def _privacy(site: Site) -> str:
    servers = (site.settings.imap, site.settings.smtp)
    paths = [site.folder / name for name in (SITE_FILE, DATABASE_FILE)]
    paths += secret_files(servers, site.folder)
    exposed = [str(path) for path in paths if path.is_file() and path.stat().st_mode & 0o077]
    if exposed and os.name == "posix":
        raise PbemError(f"Other users may read secrets. Run: chmod 600 {' '.join(exposed)}")
    return "Only their owner can read the files that hold secrets."


def _templates(site: Site) -> str:
    if faults := site_template_faults(site):
        raise PbemError(" ".join(faults))
    return "None is broken."


def _publishing(site: Site) -> str:
    folder, url = usual_folder(site), site.settings.publish.url
    if folder:
        require_apart(site, folder)
    if url:
        require_cryptography()
    pages = f"Each tick refreshes {folder}." if folder else "Only `pbem publish` writes the pages."
    return f"{pages} Players' links lead to {url}." if url else pages


def _game(site: Site, game: Game) -> str:
    schedule = read_settings(site, game).schedule
    require_sane_schedule(site, game)
    from_now = schedule.first_deadline if game.phase == "forming" else schedule.deadline_after
    first = game.deadline if game.deadline and not game.paused else from_now(site.now)
    deadlines = ", ".join(f"{due:%a %F %R %Z}" for due in schedule.three_deadlines_from(first))
    come = "come" if first == game.deadline else "would come"
    return f"Its game.toml is sound. Deadlines {come} at {deadlines}."


def _world(site: Site, game: Game) -> str:
    """Checks that the game's world has room for its players, and returns a sentence for the GM."""
    hosting, seated = read_settings(site, game).hosting, len(site.store.players.of(game.name))
    people = max(seated, hosting.start_at if hosting.open else 0, 1)
    try_world(site, game, people)
    fits = f"It has room for the bots and {people} {'person' if people == 1 else 'people'}"
    if hosting.start_at > people:  # a GM who seats players by hand may want fewer
        try:
            try_world(site, game, hosting.start_at)
        except PbemError as error:
            return f"{fits}, but not for the {hosting.start_at} of start_at. {error}"
    return f"{fits}."


def _ticks(site: Site) -> str:
    last = last_tick(site)
    if last is None:
        return "None has run yet. Have cron run `pbem tick` every few minutes."
    when = f"The last ran at {last:%Y-%m-%d %H:%M} UTC"
    if site.store.games.running() and site.now - last > _LONGEST_TICK_GAP:
        raise PbemError(f"{when}. Check with `crontab -l` that cron runs `pbem tick`.")
    return f"{when}."


def _reading(site: Site, folders: dict[str, Batch], heads: list[bytes]) -> str:
    imap = site.settings.imap
    if not imap.host:
        raise PbemError(f"Fill in [imap] in {SITE_FILE}. Until then no mail is fetched.")
    cursors = memos.imap_cursors(site.settings).by_name(site.store)
    for batch in fetch(imap, site.folder, cursors, memos.FOUNDED.get(site.store) or wall_clock()):
        folders[batch.folder] = structs.replace(batch, messages=[])
        heads += (message.raw[:HEAD_BYTES] for message in batch.messages)
    return f"Logged in to the {imap.name}, and read {', '.join(folders)}."


def _fetching(site: Site, folders: dict[str, Batch]) -> str:
    if troubles := " ".join(fetch_troubles(site, folders.values()).values()).strip():
        raise PbemError(troubles)
    return "The server hands over every message."


def _sending(site: Site) -> str:
    smtp = site.settings.smtp
    if not smtp.host:
        raise PbemError(f"Fill in [smtp] in {SITE_FILE}. Until then mail waits in the outbox.")
    with connect(smtp, site.folder, site.settings.address):
        return f"{'Logged in' if smtp.user else 'Connected'} to the {smtp.name}."


def _round_trip(site: Site, folders: dict[str, Batch], heads: list[bytes]) -> str:
    cursors = {name: structs.replace(batch.cursor, missed=()) for name, batch in folders.items()}
    address = site.settings.address
    message_id = new_message_id(address)
    # Some providers replace the Message-ID, so the subject is what we look for.
    subject = f"pbem doctor {message_id[1:13]}"
    letter = Letter(
        sender=address,
        to=address,
        subject=subject,
        text="A test of this mailbox. It can be deleted.\n",
        message_id=message_id,
        date=wall_clock(),
    )
    with connect(site.settings.smtp, site.folder, address) as post:
        post.send(address, address, compose(letter))
    folder, probe = _wait_for_message(site, cursors, subject)
    if not letter.date - _MOST_CLOCK_ERROR < probe.arrived < wall_clock() + _MOST_CLOCK_ERROR:
        raise PbemError(
            f"The mail server's clock reads {probe.arrived:%Y-%m-%d %H:%M} UTC and this machine's "
            f"{wall_clock():%Y-%m-%d %H:%M}, so orders may be taken as late. Set the wrong one."
        )
    heads.append(probe.raw)
    return f"A message to {address} arrived in {folder}."


def _wait_for_message(site: Site, cursors: dict[str, Cursor], subject: str) -> tuple[str, Fetched]:
    imap = site.settings.imap
    give_up, pause = time.monotonic() + imap.timeout, 0.25
    while True:
        # Look back a day, so that the message is found even if a clock is wrong.
        for batch in list(fetch(imap, site.folder, cursors, site.now - timedelta(days=1))):
            cursors[batch.folder] = batch.cursor
            for fetched in batch.messages:
                if subject in read_message(fetched.raw, fetched.arrived).subject:
                    return batch.folder, fetched
        if time.monotonic() >= give_up:
            raise PbemError(
                f"A message to {site.settings.address} was sent, but had not reached the mailbox "
                f"of {imap.user} after {imap.timeout:g} seconds. Check that the two are one "
                "account; if a filter moves mail, add its folder to folders in [imap]."
            )
        time.sleep(pause)
        pause = min(pause * 2, 8)
