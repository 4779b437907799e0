"""Queues reports, and renders them from the game's history. A report is never stored."""

from typing import TYPE_CHECKING

from msgspec import structs

from pbem.core.dice import seed_hash
from pbem.core.ruleset import Seat
from pbem.host.outgoing.formats import in_format
from pbem.host.outgoing.queue import OBSERVERS, Kind, addressed
from pbem.host.site.gms import gm_addresses, seats_played
from pbem.host.site.lookup import (
    find_game,
    find_player,
    local_deadline,
    parse_filed,
    require_started,
    settings_of,
)
from pbem.host.site.positions import position_at, position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.report.facts import Facts, Standing
from pbem.store.games import Game, Player
from pbem.store.history import Entry
from pbem.store.outbox import Outgoing

if TYPE_CHECKING:
    from pbem.report.gm import GmReport
    from pbem.report.public import PublicReport
    from pbem.report.report import Report


def queue_report(site: Site, player: Player, entry: Entry, kind: str = Kind.REPORT) -> None:
    for address in player.addresses:
        mail = addressed(site, kind, address, player)
        mail.entry, mail.turn = entry.id, entry.turn
        site.store.outbox.save(mail)


def queue_gm_report(site: Site, game: Game, entry: Entry) -> None:
    """Queues the GM's report, which shows every secret. A GM who also plays does not get it."""
    if settings_of(site, game).hosting.gm_report:
        readers = [a for a in gm_addresses(site, game.name) if not seats_played(site, game.name, a)]
        queue_report(site, _the_gm(game, readers), entry, Kind.GM_REPORT)


def _the_gm(game: Game, addresses: list[str]) -> Player:
    """Returns a dummy Player for the GM, since the code for reports needs a Player."""
    return Player(game=game.name, handle="", seat=Seat("", ""), addresses=addresses)


def require_seated(player: Player, entry: Entry) -> None:
    if entry.turn < player.joined:
        raise Refusal("joined_later", player=player.handle, turn=player.joined)


def unsent_reports(site: Site, game: Game) -> list[Outgoing]:
    """The last turn's reports that are waiting to go to the SMTP server, if the site has one."""
    waiting = site.store.outbox.waiting_for(game.name) if site.settings.smtp.host else []
    return [mail for mail in waiting if mail.kind == Kind.REPORT and mail.turn == game.turn]


def draw_report(
    site: Site, game: Game, player: Player, position: Position, *, full: bool = False
) -> "Report":
    from pbem.report.report import Report

    facts = structs.replace(facts_for(site, game, player, position.entry), full=full)
    return Report(site.templates(game.ruleset), position.view(player.handle), facts)


def draw_gm_report(site: Site, game: Game, position: Position) -> "GmReport":
    from pbem.report.gm import GmReport

    facts = facts_for(site, game, _the_gm(game, []), position.entry, ranks=True)
    events = [notice.event for notice in position.snapshot.notices]
    return GmReport(site.templates(game.ruleset), position.state, events, facts)


def _draw(
    site: Site, game: Game, handle: str, position: Position, *, full: bool
) -> "Report | GmReport":
    if not handle:
        return draw_gm_report(site, game, position)
    player = find_player(site, game, handle)
    require_seated(player, position.entry)
    return draw_report(site, game, player, position, full=full)


def report_as(
    site: Site, name: str, handle: str | None, turn: int | None, form: str, *, full: bool = False
) -> bytes:
    """Returns a player's report, or the GM's if `handle` is None.

    `form` is the format, such as "html".
    """
    game = find_game(site, name)
    # Only None means the GM. An empty handle is refused as unknown.
    handle = "" if handle is None else find_player(site, game, handle).handle
    require_started(game)
    report = _draw(site, game, handle, position_of(site, game, turn), full=full)
    return in_format(report, form, game)


def draw_queued(
    site: Site, mail: Outgoing, game: Game | None = None
) -> "Report | GmReport | PublicReport | None":
    """Draws the report for a message in the outbox. Returns None if the message is not a report."""
    if mail.entry is None:
        return None
    game = game or find_game(site, mail.game)
    position = position_at(site, game, mail.entry)
    if mail.player == OBSERVERS:
        from pbem.report.public import PublicReport

        templates, view = site.templates(game.ruleset), position.public_view()
        return PublicReport(templates, view, game.name, mail.subject, mail.text)
    return _draw(site, game, mail.player, position, full=mail.kind == Kind.FULL_COPY)


def scoring_of(site: Site, game: Game) -> str:
    """A sentence that explains the game's scoring, or "" if the ruleset provides no explanation."""
    return site.templates(game.ruleset).render_first([f"{game.ruleset}/score.txt"]).strip()


def facts_for(site: Site, game: Game, player: Player, entry: Entry, ranks: bool = False) -> Facts:
    outcome = entry.outcome
    players = site.store.players.of(game.name) if ranks or outcome.over else []
    names = {player.handle: player.seat.name for player in players}
    ranked = sorted(names.keys() & outcome.scores, key=lambda h: (-outcome.scores[h], h))
    if entry.turn == game.turn:
        deadline = local_deadline(site, game)
    else:
        deadline = entry.deadline and settings_of(site, game).schedule.local(entry.deadline)
    return Facts(
        game=game.name,
        player=player.handle,
        turn=entry.turn,
        name=player.seat.name,
        address=site.settings.address,
        deadline=deadline,
        seed_hash=seed_hash(game.seed) if entry.turn == 0 or entry.seats or outcome.over else "",
        seed=game.seed.hex() if outcome.over else "",
        over=outcome.over,
        winners=tuple(names.get(handle, handle) for handle in outcome.winners),
        standings=tuple(Standing(names[handle], outcome.scores[handle]) for handle in ranked),
        scoring=scoring_of(site, game) if ranked else "",
        out=player.handle in outcome.out,
        rerun=entry.rerun,
        notices=tuple(entry.notes.get(player.handle, ())),
        repeating=tuple(parse_filed(game, entry.repeating.get(player.handle, ())).values()),
    )
