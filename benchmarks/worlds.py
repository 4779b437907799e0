"""Eggplant games in mid-course, on real sites. Every faction is a person with orders on file."""

from collections.abc import Callable, Iterable
from itertools import cycle
from pathlib import Path

from msgspec import structs

from pbem.core.dice import Dice
from pbem.core.parsing.lines import read_block
from pbem.core.ruleset import Seat, Wish
from pbem.host.admin.init import init_site
from pbem.host.history.json_tree import differences, tree_of
from pbem.host.orders.on_file import orders_on_file
from pbem.host.players.new_game import new_game, start_game
from pbem.host.players.seats import seat_player
from pbem.host.site.lookup import find_game, game_rules
from pbem.host.site.passwords import hash_password
from pbem.host.site.positions import amended_position, new_position, position_of, record
from pbem.host.site.settings import game_file
from pbem.host.site.site import Site, open_site
from pbem.host.turns.run import open_next_turn, run_turn, save_and_report
from pbem.loading.rulesets import load_rules, parser_for
from pbem.playtest.match import take_seats
from pbem.rulesets.eggplant import RULESET
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.bots import LEVELS
from pbem.rulesets.eggplant.factions.characters import new_character
from pbem.rulesets.eggplant.orders.matching import first_unused
from pbem.rulesets.eggplant.state import Army, Stack, State
from pbem.store.filings import Filing
from pbem.store.games import Game
from tests.support.site import GM, HOST, address_of, password_of

GAME = "g"
REGIONS_EACH, UNITS_EACH = 100, 25
# So that the world keeps its size, nobody is knocked out and the game does not end.
_ENDLESS = "last_turn = 999\ncapitals_safe_until = 999\nturns_without_town = 999\n"
_TURNS_WITH_NEW_UNITS = 3
_PURSE_FOR_AN_ARMY = 200_000


def start_site(folder: Path, factions: int) -> None:
    """Makes a site whose game has just started."""
    init_site(folder, HOST, GM)
    with open_site(folder) as site, site.transaction():
        game = new_game(site, GAME, RULESET.name, seed=1, regions=factions * REGIONS_EACH)
        with game_file(folder, GAME).open("a") as file:
            file.write(_ENDLESS)
            if hasattr(load_rules(RULESET).settings, "domination_turns"):  # not in release 1.0.0
                file.write("domination_turns = 0\n")
        site.game_settings.clear()
        for seat in take_seats(*game_rules(site, GAME), [Wish()] * factions):
            _seat_person(site, game, seat, hash_password(password_of(seat.handle)))
        start_game(site, GAME)


def _seat_person(site: Site, game: Game, seat: Seat, password_hash: str) -> None:
    player = seat_player(site, game, seat)
    player.addresses, player.password_hash = [address_of(seat.handle)], password_hash
    site.store.players.save(player)


def _count_as_sent(site: Site) -> None:
    for mail in site.store.outbox.waiting():
        site.store.outbox.settle(mail, "sent")


def grow(folder: Path, last_turn: int) -> None:
    """Plays to `last_turn`. Bots keep about ten units each, so more are added near the end."""
    with open_site(folder) as site, site.transaction():
        while (turn := find_game(site, GAME).turn) < last_turn:
            if turn == last_turn - _TURNS_WITH_NEW_UNITS:
                edit(site, _top_up)
            file_bots_orders(site)
            run_turn(site, GAME)
        edit(site, _top_up)
        file_bots_orders(site)
        _count_as_sent(site)


def edit(site: Site, change: Callable[[State], None]) -> None:
    """Records a change of state as `pbem edit` does, so that the game can still be verified."""
    game = find_game(site, GAME)
    before = position_of(site, game).state
    state = before.copy()
    change(state)
    assert not RULESET.faults(state), RULESET.faults(state)
    position = amended_position(site, game, "edit", state)
    position.entry.changes = list(differences(tree_of(before), tree_of(state)))
    record(site, position)


def _top_up(state: State) -> None:
    """Gives each faction more characters and armies like its own, spread over its land."""
    rules = state.rules
    missing = UNITS_EACH * len(state.factions) - count_units(state)
    for faction in state.factions.values():
        dice = Dice(b"top up", state.turn)(faction.id)
        land = [at for at, region in state.regions.items() if region.owner == faction.id]
        element = forces.open_elements(rules, faction)[0]
        designs = [stack.design for army in faction.armies.values() for stack in army.stacks]
        designs = list(dict.fromkeys(designs)) or [forces.racial_design(faction, element, element)]
        while missing > 0 and len(faction.armies) + len(faction.characters) < UNITS_EACH:
            at, missing = dice.choice(land or list(state.regions)), missing - 1
            if len(faction.armies) < len(faction.characters):
                number = first_unused("A", faction.armies, (work.unit for work in faction.queue))
                stacks = [Stack(design, dice.die()) for design in dice.shuffled(designs)[:2]]
                faction.armies[number] = Army(faction.id, number, at, stacks)
                faction.treasury += _PURSE_FOR_AN_ARMY
            else:
                kind = dice.choice(list(rules.classes))
                number = first_unused("C", faction.characters, (w.unit for w in faction.queue))
                faction.characters[number] = new_character(rules, dice, faction, kind, number, at)


def count_units(state: State) -> int:
    """Counts the players' armies and characters, but not monsters or garrisons."""
    return sum(len(f.armies) + len(f.characters) for f in state.factions.values())


def file_bots_orders(site: Site) -> None:
    game = find_game(site, GAME)
    position = position_of(site, game)
    bots = [RULESET.bots[name] for name in LEVELS["easy"]]  # the same in every release
    for player, bot in zip(site.store.players.of(GAME), cycle(bots)):
        text = bot(position.view(player.handle), Dice(game.seed, "bot", game.turn, player.handle))
        lines = read_block(parser_for(RULESET), text).lines
        file_orders(site, player.handle, [line.text for line in lines])


def file_orders(site: Site, handle: str, lines: Iterable[str]) -> None:
    filing = Filing(
        game=GAME,
        turn=find_game(site, GAME).next_turn,
        player=handle,
        amends=False,
        lines=list(lines),
        mistakes=0,
        written=site.now,
        arrived=site.now,
    )
    site.store.filings.add(filing)


def orders_by_player(folder: Path) -> dict[str, list[str]]:
    with open_site(folder, write=False) as site:
        game = find_game(site, GAME)
        return {
            player.handle: orders_on_file(site, game, player.handle, game.next_turn) or []
            for player in site.store.players.of(GAME)
        }


def multiply(folder: Path, games: int) -> list[str]:
    """Copies the first game until the site has `games` of them. Returns all their names."""
    names = [f"{GAME}{number}" for number in range(2, games + 1)]
    with open_site(folder) as site, site.transaction():
        first = find_game(site, GAME)
        snapshot = position_of(site, first).snapshot
        for name in names:
            game = structs.replace(new_game(site, name, RULESET.name), turn=first.turn)
            for player in site.store.players.of(GAME):
                # A salt of its own for each seat, or one check of a password would serve for all.
                _seat_person(site, game, player.seat, hash_password(password_of(player.handle)))
            position = new_position(site, game, "setup", snapshot.state, snapshot.notices)
            open_next_turn(site, game, position)
            save_and_report(site, game, position, [])
    return [GAME, *names]


def turn_back(folder: Path, earlier: Path) -> None:
    """Gives a game the world of the `earlier` site, keeping its own turn number and record."""
    with open_site(earlier, write=False) as site:
        state = position_of(site, find_game(site, GAME)).state
    with open_site(folder) as site, site.transaction():
        game = find_game(site, GAME)
        for faction in state.factions.values():
            seen = faction.knows.last_seen
            faction.knows.last_seen = {at: seen[at] + game.turn - state.turn for at in seen}
        state.turn = game.turn
        record(site, amended_position(site, game, "edit", state))
        for handle, lines in orders_by_player(earlier).items():
            file_orders(site, handle, lines)


def describe(folder: Path) -> str:
    with open_site(folder, write=False) as site:
        state = position_of(site, find_game(site, GAME)).state
    living = [faction for faction in state.factions.values() if not faction.destroyed]
    known = sum(len(faction.knows.regions) for faction in living) // len(living)
    return (
        f"turn {state.turn}: {len(living)} factions, {len(state.regions):,} regions ({known} known "
        f"to each), {count_units(state):,} armies and characters, "
        f"{sum(map(len, orders_by_player(folder).values())):,} orders"
    )
