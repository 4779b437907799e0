"""Builds a scenario's map: the surface, the underground, the caves and the capitals' places."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from msgspec import structs

from pbem.core.dice import Stream
from pbem.core.scenario import ROCK, Key, Level, Mistake, known, read_level, size_of
from pbem.rulesets.eggplant.factions.prerequisites import can_live
from pbem.rulesets.eggplant.places import (
    Place,
    around,
    distance,
    hex_of,
    is_underground,
    other_level,
    place_at,
)
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.setup.scenario.records import Map
from pbem.rulesets.eggplant.setup.world import survey_coasts
from pbem.rulesets.eggplant.setup.written_places import read_place
from pbem.rulesets.eggplant.state import Faction, Region, State

_TRIED = 100  # places compared for a start that is left to the seed


def empty_world(rules: Rules, drawn: Map, dice: Stream) -> State:
    """Makes a state with the scenario's terrain and caves, but no factions yet."""
    terrains = [*rules.terrain, ROCK]
    above = read_level(drawn, "surface", terrains)
    below = read_level(drawn, "underground", terrains) if drawn.underground.strip() else {}
    _check_levels(above, below)
    regions = {
        place_at(at, underground=level is below): Region(name)
        for level in (above, below)
        for at, name in level.items()
        if name != ROCK
    }
    state = State(rules, *size_of(above), survey_coasts(rules, regions), {})
    for mouth in (
        _mouths(state, dice) if drawn.caves is None else _listed_mouths(state, drawn.caves)
    ):
        for place in (mouth, other_level(mouth)):
            state.regions[place] = structs.replace(state.regions[place], cave=True)
    return state


def _check_levels(above: Level, below: Level) -> None:
    for (x, y), name in above.items():
        if name == ROCK:
            text = f"Row {y}, column {x} of the surface is rock. Give it a terrain."
            raise Mistake(("map", "surface"), text, y)
    if below and below.keys() != above.keys():
        width, height = size_of(above)
        raise Mistake(
            ("map", "underground"),
            f"The underground must be {width} wide and {height} high, like the surface. Fill it "
            f'out with a character that the legend calls "{ROCK}".',
        )


def _listed_mouths(state: State, caves: Sequence[str]) -> Iterator[Place]:
    for number, written in enumerate(caves):
        key = ("map", "caves", number)
        at = hex_of(read_place(state, key, written))
        yield read_place(state, key, place_at(at, underground=True))


def _mouths(state: State, dice: Stream) -> Iterator[Place]:
    """Picks an entrance for each cave system, under dry land where possible."""
    left = dict.fromkeys(filter(is_underground, state.regions))
    while left:
        system = [left.popitem()[0]]
        for place in system:
            joined = [there for there in around(place) if there in left]
            system += joined
            for there in joined:
                del left[there]
        above = {place: state.regions[other_level(place)].terrain for place in system}
        dry = [p for p in system if state.rules.terrain[above[p]].medium != "water"]
        yield dice.choice(dry or system)


def own_start(state: State, key: Key, written: str, faction: Faction) -> Place:
    place = read_place(state, key, written)
    if not _can_settle(state, faction, place):
        raise Mistake(
            key,
            f"{faction.name} cannot live at {place}, which is {state.regions[place].terrain}. "
            "Move the start, or change the map.",
        )
    return place


def _can_settle(state: State, faction: Faction, place: Place) -> bool:
    return can_live(faction.habitat, state.rules.terrain[state.regions[place].terrain])


class StartFinder:
    """Chooses starting places for the factions that the scenario has not placed."""

    def __init__(
        self, state: State, dice: Stream, offered: Sequence[Place], taken: Collection[Place]
    ) -> None:
        self._state = state
        self._offered = dict.fromkeys(p for p in dice.shuffled(offered) if p not in taken)
        self._free = dict.fromkeys(p for p in dice.shuffled(state.regions) if p not in taken)

    def take(self, faction: Faction, capitals: Collection[Place]) -> Place:
        """Chooses a starting place where the faction can live, and marks the place as taken."""
        below = self._state.rules.terrain[faction.home_terrain].dark
        # The scenario's `map.starts` are tried first.
        sites = (
            self._suitable(faction, self._offered)[:1]
            or self._suitable(faction, (p for p in self._free if is_underground(p) == below))
            or self._suitable(faction, self._free)
        )
        if not sites:
            text = f"The map has no free place where {faction.name} can live. Add one."
            raise Mistake(("map",), text)
        place = max(sites, key=lambda site: self._merit(faction, site, capitals))
        self._offered.pop(place, None)
        del self._free[place]
        for site in sites:  # the next faction looks at other places first
            if site in self._free:
                self._free[site] = self._free.pop(site)
        return place

    def _suitable(self, faction: Faction, places: Iterable[Place]) -> list[Place]:
        return list(islice((p for p in places if _can_settle(self._state, faction, p)), _TRIED))

    def _merit(self, faction: Faction, place: Place, capitals: Collection[Place]) -> int:
        state = self._state
        room = min([state.rules.settings.capital_spacing, *(distance(place, c) for c in capitals)])
        beside = [there for there in around(place) if there in state.regions]
        at_home = state.regions[place].terrain == faction.home_terrain
        return 2 * room + sum(_can_settle(state, faction, p) for p in beside) + at_home


def building_names(rules: Rules, key: Key, written: Sequence[str]) -> dict[str, int]:
    names = (known((*key, n), "building", name, rules.buildings) for n, name in enumerate(written))
    return dict.fromkeys(names, 1)
