"""Undoes a game's last turn.

The turn stays in the history, marked as undone. Seats and filed orders are kept.
"""

from msgspec import Struct

from pbem.host.outgoing.queue import Kind, draft, tell, withdraw
from pbem.host.outgoing.relaying import for_players
from pbem.host.outgoing.reports import queue_report
from pbem.host.players.seats import bring_in
from pbem.host.site.locks import attempt_at
from pbem.host.site.lookup import living_players, require_started
from pbem.host.site.positions import position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.turns.deadline import pause_after_rollback
from pbem.host.turns.run import end_waits
from pbem.store.games import Game
from pbem.store.history import Entry


class Rollback(Struct, frozen=True):
    """A planned rollback: the history entries that `pbem rollback` will undo."""

    entries: list[Entry]  # such as the last turn and an edit made after it

    @property
    def turn(self) -> int:
        return self.entries[0].turn

    @property
    def is_ending(self) -> bool:
        return self.entries[0].kind == "end"

    @property
    def revealed_seed(self) -> bool:
        return self.entries[-1].outcome.over

    @property
    def edits(self) -> int:
        return sum(entry.kind == "edit" for entry in self.entries)

    @property
    def newcomers(self) -> list[str]:
        return [seat.handle for entry in self.entries for seat in entry.seats]


def plan_rollback(site: Site, game: Game) -> Rollback:
    require_started(game)
    entries = site.store.history.standing(game.name, game.turn)
    if entries[-1].kind == "end":
        return Rollback(entries[-1:])
    if game.turn == 0:
        raise Refusal("nothing_to_roll_back", game=game.name)
    return Rollback(entries)


def roll_back(site: Site, game: Game, plan: Rollback, note: str = "") -> None:
    if plan != plan_rollback(site, game):
        raise Refusal("rollback_is_stale", game=game.name)
    with site.transaction():
        for entry in plan.entries:
            site.store.history.undo(entry)
        site.positions.clear()
        site.store.intents.clear_votes(game.name)  # so that lapsed votes do not count again
        _withdraw_mail(site, game, plan)
        if not plan.is_ending:
            game.turn -= 1
        game.attempt = attempt_at(site, game, game.next_turn)
        game.phase = "running"
        pause_after_rollback(site, game)
        end_waits(site, game)
        players = site.store.players.of(game.name)
        newcomers = [player for player in players if player.handle in plan.newcomers]
        for player in newcomers:  # seats do not roll back
            bring_in(site, game, player)
        mail = draft(site, "rolled-back", game, plan=plan, note=for_players(note))
        for player in players if plan.revealed_seed else living_players(site, game):
            tell(site, player, mail)
        for player in living_players(site, game):
            if player.handle in plan.newcomers or player.excused > game.turn:  # lacks that report
                queue_report(site, player, position_of(site, game).entry, Kind.COPY)
        what = "the ending after turn" if plan.is_ending else "turn"
        site.log(f"{game.name}: the GM rolled back {what} {plan.turn}. {note}")


def _withdraw_mail(site: Site, game: Game, plan: Rollback) -> None:
    undone = {entry.id for entry in plan.entries}
    turn = game.next_turn if plan.is_ending else plan.turn  # an ending prints the next gazette
    withdraw(site, game.name, lambda mail: mail.entry in undone or mail.turn == turn)
