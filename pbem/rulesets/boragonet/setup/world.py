"""Seats the commanders and makes the starting world."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from pbem.core.dice import Dice, Stream
from pbem.core.errors import PbemError, did_you_mean, either
from pbem.core.grids.hexes import Hex, distance, neighbours
from pbem.core.ruleset import Seat, Wish
from pbem.rulesets.boragonet.chart import chart_of, connected_areas, disc
from pbem.rulesets.boragonet.rules import CITIES_EACH, TICKS, Alliance, Frontier, Kind, Rules, World
from pbem.rulesets.boragonet.setup.terrain import draw_water
from pbem.rulesets.boragonet.sight import file_sightings, look_around
from pbem.rulesets.boragonet.state import (
    LAND,
    WATER,
    City,
    Commander,
    Piece,
    State,
    cities_of,
    new_unit,
)
from pbem.rulesets.boragonet.turn import Turn

_MOST_DRAWS = 100
_MOST_SURVEYS = 20  # of a map that a GM has drawn


def seat(rules: Rules, taken: Sequence[Seat], wish: Wish) -> Seat:
    """Finds a free seat for a new player, who may have asked for a commander or an alliance."""
    if wish.sheet:
        raise PbemError("Boragonet has no faction sheets. Name a commander or an alliance instead.")
    seats = [
        Seat(name.lower(), name, team)
        for team, alliance in rules.world.alliances.items()
        for name in alliance.commanders
    ]
    handles = [seat.handle for seat in taken]
    free = [seat for seat in seats if seat.handle not in handles]
    if not free:
        raise PbemError(f"All {len(seats)} seats are taken. Start another game.")
    wanted = wish.faction.strip().lower()
    if fitting := [seat for seat in free if wanted in ("", seat.handle, seat.team)]:
        # Join the alliance with the fewest members.
        members = Counter(seat.team for seat in taken)
        return min(fitting, key=lambda seat: members[seat.team])
    known = [*rules.world.alliances, *(seat.handle for seat in seats)]
    choose = f" Choose {either(seat.handle for seat in free)}."
    if wanted in known:
        raise PbemError(f"'{wanted}' is taken.{choose}")
    hint = did_you_mean(wanted, known) or choose
    raise PbemError(f"Boragonet has no commander or alliance called '{wanted}'.{hint}")


def setup(rules: Rules, seats: Sequence[Seat], dice: Dice) -> State:
    water, cities = _draw_map(rules, dice)
    state = new_state(rules, seats, rules.world.size, water, cities)
    raise_usual_forces(state)
    return with_first_sightings(state, dice)


def new_state(
    rules: Rules, seats: Sequence[Seat], size: int, water: set[Hex], cities: list[City]
) -> State:
    """Makes the starting state, with the commanders and cities but no units yet."""
    span = range(size)
    terrain = tuple("".join(WATER if (x, y) in water else LAND for x in span) for y in span)
    state = State(rules, 0, terrain, cities, {})
    # A scenario may have given the cities owners. If not, allies share out their home cities.
    are_dealt = any(city.owner for city in cities)
    for team, alliance in rules.world.alliances.items():
        members = [seat for seat in seats if seat.team == team]
        if len(members) != len(alliance.commanders):
            raise PbemError("Boragonet needs three commanders in each alliance. Add bots.")
        for seat in members:
            commander = Commander(seat.handle, seat.name, seat.team, rp=rules.economy.starting_rp)
            state.commanders[seat.handle] = commander
        if not are_dealt:
            # From west to east, so that a commander's two cities tend to be near each other.
            homes = sorted((c for c in cities if c.name in alliance.home), key=lambda c: c.at)
            for place, city in enumerate(homes):
                city.owner = members[place // CITIES_EACH].handle
    return state


def raise_usual_forces(state: State) -> None:
    """Gives each commander the usual units: one infantry per city owned, and one armour."""
    land = chart_of(state.terrain, state.cities).land
    taken = {city.at for city in state.cities}
    for handle, commander in state.commanders.items():
        own = sorted(city.at for city in cities_of(state.cities, handle))
        for at in own:
            raise_unit(state.rules, commander, "infantry", at)
        # The armour needs free land beside the first city. Otherwise the commander goes without.
        if beside := next((at for at in land.beside(own[0]) if at not in taken), None):
            taken.add(beside)
            raise_unit(state.rules, commander, "armour", beside)


def raise_unit(rules: Rules, commander: Commander, kind: Kind, at: Hex) -> None:
    plan = Piece(number=commander.next_number, kind=kind, at=at)
    commander.units.append(new_unit(rules, commander, plan, rested=True))
    commander.next_number += 1


def with_first_sightings(state: State, dice: Dice) -> State:
    turn = Turn(state, {}, dice)
    turn.tick = TICKS
    look_around(turn)
    file_sightings(turn)
    return state


def survey(rules: Rules, size: int, water: set[Hex], dice: Dice) -> list[City]:
    """Places the standard cities on a map that the GM has drawn, or returns [] if it cannot."""
    if not water or size != rules.world.size:
        return []
    for draw in range(_MOST_SURVEYS):
        with suppress(_RedrawError):
            return _Surveyor(rules.world, water, dice("map", draw)).found_cities()
    return []


class _RedrawError(Exception):
    """Raised when a random map has no room for the cities. A new map is then made."""


def _draw_map(rules: Rules, dice: Dice) -> tuple[set[Hex], list[City]]:
    world = rules.world
    starts = [alliance.start for alliance in world.alliances.values()]
    for draw in range(_MOST_DRAWS):
        stream = dice("map", draw)
        water = draw_water(world.size, rules.settings.water_percent, starts, stream)
        try:
            return water, _Surveyor(world, water, stream).found_cities()
        except _RedrawError:
            continue
    raise PbemError(
        f"None of {_MOST_DRAWS} maps had room for the cities. Lower settings.water_percent, "
        "or undo changes to the world table."
    )


class _Surveyor:
    """Chooses where the cities stand on a map."""

    def __init__(self, world: World, water: set[Hex], stream: Stream) -> None:
        self._world = world
        self._stream = stream
        self._cities: list[City] = []
        self._crowded: set[Hex] = set()
        span = range(world.size)
        self._lands = connected_areas((x, y) for x in span for y in span if (x, y) not in water)
        sea = connected_areas(sorted(water))[0]
        self._coast = {near for at in sea for near in neighbours(at)} - water
        # Every start has a port on that sea, so whatever land touches it can be reached.
        self._reachable = {at for land in self._lands if land & self._coast for at in land}

    def found_cities(self) -> list[City]:
        world = self._world
        for alliance in world.alliances.values():
            self._settle_start(alliance)
        centre = (world.size // 2, world.size // 2)
        self._found(world.centre, disc(centre, world.centre_reach))
        for frontier in world.frontiers:
            self._settle_frontier(frontier, centre)
        return sorted(self._cities, key=lambda city: city.name)

    def _settle_start(self, alliance: Alliance) -> None:
        """Places an alliance's cities on one landmass, with a port on the largest sea."""
        world, start = self._world, alliance.start
        land = next((land for land in self._lands if start in land), set())
        near = [at for at in disc(start, world.outskirts_reach) if at in land]
        home = [at for at in near if distance(at, start) <= world.home_reach]
        # The armour needs dry ground beside its city.
        home = [at for at in home if self._has_room(at, land)]
        outskirts = [at for at in near if distance(at, start) > world.home_reach]
        if self._coast.isdisjoint(home):
            self._found(alliance.outskirts, outskirts, port=True)
            self._found(alliance.home, home)
        else:
            self._found(alliance.home, home, port=True)
            self._found(alliance.outskirts, outskirts)

    def _has_room(self, at: Hex, land: set[Hex]) -> bool:
        inside = all(0 < part < self._world.size - 1 for part in at)
        return inside and sum(near in land for near in neighbours(at)) >= 3

    def _settle_frontier(self, frontier: Frontier, centre: Hex) -> None:
        world = self._world
        one, other = (world.alliances[name].start for name in frontier.between)
        sites = [
            at
            for at in disc(one, world.frontier_reach)
            if abs(distance(at, one) - distance(at, other)) <= 1
            and distance(at, other) <= world.frontier_reach
            and distance(at, centre) > world.centre_reach
        ]
        self._found(frontier.cities, sites)

    def _found(self, names: Sequence[str], sites: Iterable[Hex], *, port: bool = False) -> None:
        free = [at for at in sites if at in self._reachable]
        for place, name in enumerate(names):
            free = [at for at in free if at not in self._crowded]
            fitting = [at for at in free if at in self._coast] if port and place == 0 else free
            if not fitting:
                raise _RedrawError
            at = self._stream.choice(fitting)
            self._cities.append(City(name, at))
            self._crowded.update(disc(at, self._world.city_spacing - 1))
