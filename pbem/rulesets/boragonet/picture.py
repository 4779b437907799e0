"""Describes the map to be drawn, for a commander, for observers or for the GM."""

from collections.abc import Iterable, Mapping, Sequence

from pbem.core.events import seen_by_everyone
from pbem.core.picture import Layer, Mark, Move, Picture, Shape, Terrain, Tile
from pbem.core.public import PublicView
from pbem.core.ruleset import Notices
from pbem.rulesets.boragonet.chart import chart_of
from pbem.rulesets.boragonet.digest import current
from pbem.rulesets.boragonet.events import Destroyed, Moved
from pbem.rulesets.boragonet.rules import Kind, Rules
from pbem.rulesets.boragonet.state import LAND, WATER, City, State, Travel
from pbem.rulesets.boragonet.view import View

_TERRAINS = {
    LAND: Terrain("land", "#dfe6bf", "none", LAND),
    WATER: Terrain("water", "#a5cbe6", "waves", WATER),
}
SHAPES: Mapping[Kind, Shape] = {"infantry": "army", "armour": "armour", "squadron": "fleet"}
_WORDS: Mapping[Shape, str] = {
    "town": "city",
    "army": "infantry",
    "fleet": "squadron",
    "battle": "unit lost",
}


def picture(view: View) -> Picture:
    """Builds the `Picture` from which a commander's map is drawn."""
    me = view.me
    # The commander counts as a separate side, to differ in colour from allies.
    side = view.alliance_of | {me.handle: me.handle}
    marks = _city_marks(view.cities, side)
    marks += [
        Mark(
            unit.at,
            SHAPES[unit.kind],
            side[unit.owner],
            unit.label if unit.owner == me.handle else "",
        )
        for unit in view.friends
        if unit.aboard is None
    ]
    marks += [Mark(s.at, SHAPES[s.kind], side[s.owner]) for s in current(view.sightings)]
    wrecks = {event.unit.at for event in view.events if isinstance(event, Destroyed)}
    marks += [Mark(at, "battle") for at in sorted(wrecks)]

    moves = [
        Move(event.trail, me.handle)
        for event in view.events
        if isinstance(event, Moved) and event.unit.owner == me.handle
    ]
    chart = chart_of(view.terrain, view.cities)
    for unit in me.units:
        if isinstance(unit.task, Travel):
            course = chart.medium(unit.sails).towards((unit.task.goal,))
            path = [unit.at, *(unit.task.path or course.route(unit.at))]
            moves.append(Move(path, me.handle, planned=True))

    layer = Layer("", _tiles(view.terrain, view.cities, side), marks, moves)
    return _draw(view.rules, view.turn, layer, {me.handle: me.name}, me.handle)


def public_view(state: State, notices: Notices) -> PublicView:
    """Returns what observers see: the land and the owner of each city, but no units."""
    side = {handle: commander.alliance for handle, commander in state.commanders.items()}
    layer = Layer("", _tiles(state.terrain, state.cities, side), _city_marks(state.cities, side))
    return PublicView(
        turn=state.turn,
        names={handle: commander.name for handle, commander in state.commanders.items()},
        events=seen_by_everyone(notices),
        picture=_draw(state.rules, state.turn, layer, {}, ""),
    )


def world_picture(state: State) -> Picture:
    side = {handle: commander.alliance for handle, commander in state.commanders.items()}
    marks = _city_marks(state.cities, side)
    marks += [
        Mark(unit.at, SHAPES[unit.kind], commander.alliance)
        for commander in state.commanders.values()
        for unit in commander.units
        if unit.aboard is None
    ]
    tiles = _tiles(state.terrain, state.cities, side)
    return _draw(state.rules, state.turn, Layer("", tiles, marks), {}, "")


def _city_marks(cities: Iterable[City], side: Mapping[str, str]) -> list[Mark]:
    return [Mark(city.at, "town", side.get(city.owner, ""), city.name) for city in cities]


def _tiles(terrain: Sequence[str], cities: Iterable[City], side: Mapping[str, str]) -> list[Tile]:
    owners = {city.at: side.get(city.owner, "") for city in cities}
    return [
        Tile((x, y), mark, owners.get((x, y), ""))
        for y, row in enumerate(terrain)
        for x, mark in enumerate(row)
    ]


def _draw(rules: Rules, turn: int, layer: Layer, own: dict[str, str], viewer: str) -> Picture:
    return Picture(
        title=f"Europe after turn {turn}" if turn else "Europe at the start",
        grid="hexes",
        terrains=_TERRAINS,
        sides={name: name.capitalize() for name in rules.world.alliances} | own,
        layers=[layer],
        viewer=viewer,
        words=_WORDS,
    )
