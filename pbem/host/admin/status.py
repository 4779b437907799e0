"""What the GM can look up: the status of the site and its games, and filed orders."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct, structs

from pbem.core.errors import PbemError
from pbem.host.admin.troubles import Trouble, open_troubles, trouble
from pbem.host.orders.on_file import orders_on_file
from pbem.host.orders.roster import missed_turns, silent_too_long
from pbem.host.outgoing.alerts import explain, has_alarm
from pbem.host.players.signup import pending_joins
from pbem.host.site.lookup import (
    find_game,
    find_player,
    local_deadline,
    local_if_to_come,
    require_started,
    settings_of,
)
from pbem.host.site.positions import position_of
from pbem.host.site.site import Site
from pbem.host.turns.bulletin import observers_of
from pbem.host.turns.clock_jumps import last_tick
from pbem.host.turns.deadline import set_aside_topic
from pbem.host.turns.set_aside import damage_topic
from pbem.store.database import DamagedRow
from pbem.store.games import Game


class PlayerStatus(Struct, frozen=True):
    player: str
    addresses: list[str]
    bot: bool
    out: bool
    has_orders: bool
    missed_turns: int = 0  # in a row
    away_from: datetime | None = None  # if the holiday is still to come
    away_until: datetime | None = None


class GameStatus(Struct, frozen=True):
    game: str
    ruleset: str
    phase: str
    turn: int  # the last that has run
    deadline: datetime | None
    paused: bool
    held: bool
    bots_to_seat: int
    winners: list[str]
    players: list[PlayerStatus]
    next_deadlines: list[datetime] = []  # three, beginning with `deadline`
    set_aside: bool = False
    troubles: list[Trouble] = []  # its own, and the whole site's
    waiting_list: list[str] = []
    pending_joins: list[str] = []
    observers: list[str] = []


class SiteStatus(Struct, frozen=True):
    failures: dict[str, str]
    last_tick: datetime | None
    waiting: int  # messages in the outbox
    offline: bool


def site_status(site: Site, games: Sequence[GameStatus] = ()) -> SiteStatus:
    """Returns the site's status, with its own troubles and those of the given `games`."""
    waiting = len(site.store.outbox.waiting())
    failures: dict[str, str] = {}
    troubles = [*open_troubles(site), *(found for game in games for found in game.troubles)]
    for found in dict.fromkeys(troubles):  # several may have one title
        failures[found.title] = f"{failures.get(found.title, '')} {found.text}".lstrip()
    return SiteStatus(failures, last_tick(site), waiting, not site.settings.smtp.host)


def game_statuses(site: Site, name: str | None = None) -> list[GameStatus]:
    """The status of the named game, or of every game."""
    names, troubles = site.store.games.names(), open_troubles(site)
    if name:
        typed = name.strip().lower()
        names = [typed if typed in names else find_game(site, name).name]
    return [_status_with_troubles(site, each, troubles) for each in names]


def _status_with_troubles(site: Site, name: str, troubles: list[Trouble]) -> GameStatus:
    """Returns a game's status, including the game's own troubles and the site-wide ones."""
    troubles = [found for found in troubles if found.game in ("", name)]
    if not any(found.code == damage_topic(name).code for found in troubles):
        try:
            return structs.replace(game_status(site, find_game(site, name)), troubles=troubles)
        except (PbemError, DamagedRow) as error:
            troubles.append(trouble(site, damage_topic(name), explain(site, error)))
    return GameStatus(
        game=name,
        ruleset="",
        phase="damaged",
        turn=0,
        deadline=None,
        paused=True,
        held=False,
        bots_to_seat=0,
        winners=[],
        players=[],
        set_aside=True,
        troubles=troubles,
    )


def game_status(site: Site, game: Game) -> GameStatus:
    outcome = None if game.phase == "forming" else position_of(site, game).entry.outcome
    out = outcome.out if outcome else ()
    senders = site.store.filings.senders(game.name, game.next_turn)
    absent = silent_too_long(site, game)
    missed = missed_turns(site, game) if game.phase == "running" else {}
    return GameStatus(
        game=game.name,
        ruleset=game.ruleset,
        phase=game.phase,
        turn=game.turn,
        deadline=local_deadline(site, game),
        next_deadlines=_next_deadlines(site, game),
        set_aside=has_alarm(site, set_aside_topic(game.name)),
        paused=game.paused,
        held=game.times_held > 0,
        bots_to_seat=0 if outcome else settings_of(site, game).bots,
        winners=list(outcome.winners) if outcome else [],
        waiting_list=site.store.waiting_lists.of(game.name),
        pending_joins=pending_joins(site, game),
        observers=observers_of(site, game),
        players=[
            PlayerStatus(
                player=player.handle,
                addresses=player.addresses,
                bot=bool(player.bot) or player.handle in absent,
                out=player.handle in out,
                has_orders=player.handle in senders,
                missed_turns=0 if player.handle in out else missed.get(player.handle, 0),
                away_from=local_if_to_come(site, game, player.away_until and player.away_from),
                away_until=local_if_to_come(site, game, player.away_until),
            )
            for player in site.store.players.of(game.name)
        ],
    )


def _next_deadlines(site: Site, game: Game) -> list[datetime]:
    if game.deadline is None or game.paused:
        return []
    return settings_of(site, game).schedule.three_deadlines_from(game.deadline)


def filed_orders(site: Site, game: Game, player: str, turn: int | None = None) -> list[str]:
    """Returns the orders that a player has on file for a coming turn, or used in a past turn."""
    handle = find_player(site, game, player).handle
    if turn is None or turn > game.turn:
        return orders_on_file(site, game, handle, turn or game.next_turn) or []
    require_started(game)
    ran = site.store.history.standing(game.name, turn)[0]
    repeating = ran.repeating.get(handle, [])
    return [f"@{line}" if f"@{line}" in repeating else line for line in ran.orders.get(handle, [])]
