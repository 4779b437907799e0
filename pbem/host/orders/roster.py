"""Works out whose orders a turn waits for, and which seats a bot plays."""

from collections.abc import Iterable

from pbem.host.site.locks import locked_turn, orders_are_locked
from pbem.host.site.lookup import game_rules, living_players, settings_of
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.loading.rulesets import find_ruleset
from pbem.store.games import Game, Player


def awaited_players(site: Site, game: Game) -> list[Player]:
    """Lists the players whose orders the next turn waits for."""
    if orders_are_locked(site, game):
        return []
    bots = stand_ins(site, game)
    return [player for player in living_players(site, game) if player.handle not in bots]


def awaited_by_mail(site: Site, game: Game) -> list[Player]:
    """The players who are expected to mail orders before the deadline."""
    if orders_are_locked(site, game):
        return []
    # One whose holiday has not begun may still write, and no bot would play an early turn for them.
    times = (site.now, game.deadline or site.now)
    # Players who have missed many turns are included, since a reminder may bring them back.
    return [p for p in living_players(site, game) if p.addresses and not all(map(p.is_away, times))]


def without_orders(site: Site, game: Game, players: Iterable[Player]) -> list[Player]:
    """Filters `players` down to those who have filed no orders for the next turn."""
    senders = site.store.filings.senders(game.name, game.next_turn)
    return [player for player in players if player.handle not in senders]


def all_have_filed(site: Site, game: Game) -> bool:
    """Whether every player that we wait for has filed orders."""
    awaited = awaited_by_mail(site, game)
    silent = {player.handle for player in without_orders(site, game, awaited)}
    if len(silent) == len(awaited):
        return False  # nobody has filed, or nobody is awaited
    if silent and (not game.turn or silent & site.store.filings.senders(game.name, game.turn)):
        return False  # this spares `silent_too_long`, which is slow: it loads the ruleset
    # Do not wait for a player who has missed too many turns, since a bot plays for them.
    return not silent or silent <= silent_too_long(site, game)


def silent_too_long(site: Site, game: Game) -> set[str]:
    """The handles of players who have missed so many turns in a row that a bot plays for them."""
    allowed = settings_of(site, game).hosting.bot_after_missed
    if allowed is None:
        allowed = find_ruleset(game.ruleset).missed_turns_before_bot
    if not allowed or game.turn < allowed:
        return set()
    heard = site.store.filings.senders_between(game.name, game.next_turn - allowed, game.next_turn)
    return {
        player.handle
        for player in site.store.players.of(game.name)
        if player.handle not in heard and game.turn - player.excused >= allowed
    }


def missed_turns(site: Site, game: Game) -> dict[str, int]:
    """How many turns in a row each human player has missed, counting back from the latest turn."""
    # The count is never stored, so it stays right after a rollback.
    people = [player for player in site.store.players.of(game.name) if player.addresses]
    missed = {player.handle: 0 for player in people}
    for turn in range(game.turn, 0, -1):
        senders = site.store.filings.senders(game.name, turn) if people else set()
        # The count stops at a turn that had orders or was excused, as for a holiday.
        people = [p for p in people if p.handle not in senders and turn > p.excused]
        for player in people:
            missed[player.handle] += 1
    return missed


def stand_ins(site: Site, game: Game) -> dict[str, str]:
    """Returns {handle: kind of bot} for the seats that a bot may play in the next turn.

    A listed bot plays only if no orders are filed for its seat.
    """
    if locked := locked_turn(site, game, game.next_turn):
        return locked.bots
    absent = silent_too_long(site, game)
    return {
        player.handle: player.bot or _caretaker(site, game)
        for player in living_players(site, game)
        if player.bot or player.is_away(site.now) or player.handle in absent
    }


def _caretaker(site: Site, game: Game) -> str:
    ruleset, rules = game_rules(site, game.name)
    return ruleset.bot_roles(rules).caretaker


def note_absences(site: Site, game: Game, position: Position) -> None:
    """Adds notes about absence, such as "a bot played for you", to a turn's reports.

    It also marks players on holiday as excused for this turn.
    """
    entry, absent = position.entry, silent_too_long(site, game)
    is_locked = orders_are_locked(site, game)
    for player in site.store.players.of(game.name):
        if is_away := player.is_away(site.now):
            player.excused = max(player.excused, game.turn)
            site.store.players.save(player)
        goes_on = not entry.outcome.over and player.handle not in entry.outcome.out
        facts = {
            "bot_played": player.handle in entry.bots,
            "bot_will_play": goes_on and player.handle in absent and not is_away,
            "paused": goes_on and game.paused,
            "locked": goes_on and is_locked,
        }
        if player.addresses and any(facts.values()):
            page = site.templates().render("host/absence-notes.txt", turn=game.next_turn, **facts)
            entry.notes.setdefault(player.handle, []).extend(page.strip().splitlines())
