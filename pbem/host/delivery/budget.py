"""Chooses which mail to send, and in what order, within the daily limit of messages.

Reports and alerts come first, and room is saved for reports due in the next 24 hours. Each game has
its own quota for other mail, so a busy game cannot crowd out the rest.
"""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from enum import IntEnum

from msgspec import Struct, field

from pbem.core.errors import PbemError
from pbem.host.outgoing.alerts import Topic, clear_alarm, note_trouble
from pbem.host.outgoing.queue import DAY, Kind, withdraw
from pbem.host.site.lookup import living_players, settings_of
from pbem.host.site.site import Site
from pbem.store.database import DamagedRow
from pbem.store.games import Game, Player
from pbem.store.outbox import Outgoing


class Priority(IntEnum):
    FIRST = 0
    PROMPT = 1
    SLOW = 2
    SPARE = 3  # has no share, so it gets only what no game may need


_FIRST = (Kind.REPORT, Kind.ALERT, Kind.GM_ANSWER)
# What a player needs in order to get their orders in on time.
_PROMPT = {
    *(Kind.RECEIPT, Kind.RESET, Kind.REMINDER, Kind.NEW_DEADLINE, Kind.HELD, Kind.GRACE),
    *(Kind.REFUSED, Kind.MISSED, "welcome", "denied", "password-changed", "announcement"),
    *("paused", "resumed", "stalled", "rolled-back", "edited", "ended", "seat-at-risk"),
    *(Kind.TO_GM, "told", "corrected", "gm-welcome", "gm-plays"),
}
_NEWS = (Kind.PRESS, Kind.PRESS_SENT, Kind.GAZETTE, Kind.BULLETIN)
_MOST_RESERVED = 0.75  # of the budget, or a busy site would never send a receipt
_SHARED_OUT = {Priority.PROMPT: 1 / 2, Priority.SLOW: 1 / 4}  # of what the reports leave
_SHARE_OF_NO_GAME = 1 / 20  # likewise, for each priority of the mail that belongs to no game
_SHARE_FOR_AN_ADDRESS = 5  # at most, so that small games keep little from a large one


def priority(kind: str) -> Priority:
    if kind == Kind.BULLETIN:
        return Priority.SPARE
    if kind in _FIRST:
        return Priority.FIRST
    return Priority.PROMPT if kind in _PROMPT else Priority.SLOW


def next_batch(site: Site, tried: Collection[int]) -> list[Outgoing]:
    """Chooses which mails to send next, within the daily limit.

    Mails whose ids are in `tried` are skipped. If the limit holds back a receipt, each player's
    unsent receipts are erased, except the newest.
    """
    due = [m for m in site.store.outbox.waiting() if m.due <= site.now and m.id not in tried]
    batch = _affordable(site, due) if due and site.settings.limits.messages_a_day else due
    if _receipts(batch) != _receipts(due):
        due = _without_outdated_receipts(site, due)
        batch = _affordable(site, due)
    if len(batch) < len(due):
        note_trouble(site, Topic("budget_spent"))
    else:
        clear_alarm(site, Topic("budget_spent"))
    # The oldest mail goes first, but press, gazettes and bulletins go after all the rest.
    return sorted(batch, key=lambda mail: (mail.kind in _NEWS, mail.id))


class _Ledger(Struct):
    """Tracks how many more messages may be sent under the daily limit."""

    left: int
    reserved: int = 0
    shares: dict[tuple[str, Priority], int] = {}
    seats: dict[str, list[str]] = {}
    # These count the messages sent in the last 24 hours.
    by_game: Counter[tuple[str, Priority]] = field(default_factory=Counter)
    by_seat: Counter[tuple[str, str, Priority]] = field(default_factory=Counter)

    def spend(self, game: str, player: str, kind: str, count: int = 1) -> None:
        self.left -= count
        self.by_game[game, priority(kind)] += count
        self.by_seat[game, player, priority(kind)] += count

    def has_room_for(self, mail: Outgoing) -> bool:
        rank = priority(mail.kind)
        if rank == Priority.FIRST:
            return self.left > 0
        return self.left > self.reserved + self._kept_for_games(mail) + self._kept_for_seats(mail)

    def _kept_for_games(self, mail: Outgoing) -> int:
        """Returns how much of the daily limit this mail must leave unused.

        That much is reserved for other games, and for this game's more urgent mail.
        """
        rank = priority(mail.kind)
        # A mail that fits in its own game's share need leave nothing for the other shares.
        if self.by_game[mail.game, rank] < self.shares.get((mail.game, rank), 0):
            return 0
        return sum(
            max(share - self.by_game[game, other], 0)
            for (game, other), share in self.shares.items()
            if game != mail.game or other < rank
        )

    def _kept_for_seats(self, mail: Outgoing) -> int:
        """Returns how much of the daily limit is reserved for the game's other players."""
        rank = priority(mail.kind)
        # Nothing is reserved until this mail's player has had their share at this priority.
        if self.by_seat[mail.game, mail.player, rank] < _SHARE_FOR_AN_ADDRESS:
            return 0
        # One message is reserved for each player who has had none at this priority.
        return sum(not self.by_seat[mail.game, s, rank] for s in self.seats.get(mail.game, ()))


def _affordable(site: Site, due: list[Outgoing]) -> list[Outgoing]:
    ledger = _Ledger(site.settings.limits.messages_a_day)
    for game, player, kind, count in site.store.outbox.tally_sent(site.now - DAY):
        ledger.spend(game, player, kind, count)
    if any(mail.kind not in _FIRST for mail in due):
        _share_out(site, ledger, due)
    batch = []
    for mail in _in_fair_order(due, ledger):
        if ledger.has_room_for(mail):
            ledger.spend(mail.game, mail.player, mail.kind)
            batch.append(mail)
    return batch


def _share_out(site: Site, ledger: _Ledger, due: list[Outgoing]) -> None:
    budget, addresses, coming = site.settings.limits.messages_a_day, {}, 0
    for game in site.store.games.all():
        with suppress(DamagedRow, PbemError):  # a broken game has an alarm of its own
            if people := _people(site, game):
                ledger.seats[game.name] = [player.handle for player in people]
                addresses[game.name] = sum(len(player.addresses) for player in people)
                coming += addresses[game.name] * _turns_within_a_day(site, game)
    ledger.reserved = min(coming, int(budget * _MOST_RESERVED))
    first = sum(count for (_, rank), count in ledger.by_game.items() if rank == Priority.FIRST)
    spare = max(budget - ledger.reserved - first - sum(mail.kind in _FIRST for mail in due), 0)
    for rank, part in _SHARED_OUT.items():
        ledger.shares["", rank] = int(spare * _SHARE_OF_NO_GAME)
        for name, count in addresses.items():
            even = int(spare * part / len(addresses))
            ledger.shares[name, rank] = min(even, count * _SHARE_FOR_AN_ADDRESS)


def _people(site: Site, game: Game) -> list[Player]:
    if game.phase == "over":
        return []
    is_running = game.phase == "running"
    seated = living_players(site, game) if is_running else site.store.players.of(game.name)
    return [player for player in seated if player.addresses]


def _turns_within_a_day(site: Site, game: Game) -> int:
    deadline, turns = game.deadline, 0
    while deadline and not game.paused and deadline <= site.now + DAY and turns < 24:
        turns += 1
        deadline = settings_of(site, game).schedule.deadline_following(max(deadline, site.now))
    return turns


def _in_fair_order(due: list[Outgoing], ledger: _Ledger) -> list[Outgoing]:
    """Sorts mail by priority.

    Within a priority, the games take turns, and so do the players of each game.
    """
    by_seat, by_game = ledger.by_seat.copy(), ledger.by_game.copy()
    in_game, in_site = {}, {}
    for mail in due:
        seat = mail.game, mail.player, priority(mail.kind)
        in_game[mail.id] = by_seat[seat] = by_seat[seat] + 1
    for mail in sorted(due, key=lambda mail: in_game[mail.id]):
        game = mail.game, priority(mail.kind)
        in_site[mail.id] = by_game[game] = by_game[game] + 1
    last_report = 0
    for mail in due:
        if mail.kind == Kind.REPORT:
            last_report = max(last_report, in_site[mail.id])
        elif mail.kind == Kind.ALERT:  # which must not hold up the reports that it tells of
            in_site[mail.id] = last_report
    return sorted(due, key=lambda mail: (priority(mail.kind), in_site[mail.id]))


def _receipts(mails: list[Outgoing]) -> set[int]:
    return {mail.id for mail in mails if mail.kind == Kind.RECEIPT}


def _without_outdated_receipts(site: Site, mails: list[Outgoing]) -> list[Outgoing]:
    latest = {(m.game, m.player, m.recipient): m.id for m in mails if m.kind == Kind.RECEIPT}
    outdated = _receipts(mails) - set(latest.values())
    with site.transaction():
        for game in {mail.game for mail in mails if mail.id in outdated}:
            withdraw(site, game, lambda mail: mail.id in outdated)
    return [mail for mail in mails if mail.id not in outdated]
