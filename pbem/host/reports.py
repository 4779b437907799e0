"""A player's report. It is drawn from the record whenever it is wanted, and never stored."""

from typing import TYPE_CHECKING

from pbem.core.dice import seed_hash
from pbem.core.errors import PbemError
from pbem.host.filing import parse_filed
from pbem.host.games import find_game, find_player, local_deadline, require_started, settings_of
from pbem.host.positions import Position, position_at, position_of
from pbem.host.post import addressed
from pbem.host.site import Site
from pbem.report.facts import Facts, Standing
from pbem.store.games import Game, Player
from pbem.store.history import Entry
from pbem.store.outbox import Outgoing

if TYPE_CHECKING:
    from pbem.report.report import Report

# The first sending of a turn's report. The turn after waits for these, and not for copies.
REPORT = "report"


def queue_report(site: Site, player: Player, entry: Entry, kind: str = REPORT) -> None:
    for address in player.addresses:
        mail = addressed(site, kind, address, player)
        mail.entry, mail.turn = entry.id, entry.turn
        site.store.outbox.save(mail)


def unsent_reports(site: Site, game: Game) -> list[Outgoing]:
    """Those of the last turn."""
    waiting = site.store.outbox.waiting_for(game.name)
    return [mail for mail in waiting if mail.kind == REPORT and mail.turn == game.turn]


def draw_report(site: Site, game: Game, player: Player, position: Position) -> "Report":
    from pbem.report.report import Report

    facts = facts_for(site, game, player, position.entry)
    return Report(site.templates(game.ruleset), position.view(player.handle), facts)


def report_as(site: Site, name: str, handle: str, turn: int | None, form: str) -> bytes:
    game = find_game(site, name)
    player = find_player(site, game, handle)
    require_started(game)
    report = draw_report(site, game, player, position_of(site, game, turn))
    match form:
        case "json":
            return report.json
        case "html":
            return report.page.encode()
        case "png" if report.png:
            return report.png
        case "png":
            raise PbemError(f"{game.name} has no map. Choose another format.")
    return report.text.encode()


def draw_queued(site: Site, mail: Outgoing, game: Game | None = None) -> "Report | None":
    """The report that a message in the outbox stands for, if it is one."""
    if mail.entry is None:
        return None
    game = game or find_game(site, mail.game)
    player = find_player(site, game, mail.player)
    return draw_report(site, game, player, position_at(site, game, mail.entry))


def facts_for(site: Site, game: Game, player: Player, entry: Entry) -> Facts:
    outcome = entry.outcome
    names = (
        {p.handle: p.seat.name for p in site.store.players.of(game.name)} if outcome.over else {}
    )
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
        out=player.handle in outcome.out,
        rerun=entry.rerun,
        notices=tuple(entry.notes.get(player.handle, ())),
        repeating=tuple(parse_filed(game, entry.repeating.get(player.handle, ())).values()),
    )
