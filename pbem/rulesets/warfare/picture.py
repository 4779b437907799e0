"""Describes what to draw on the map. All of it is public except units' planned routes."""

from collections.abc import Iterable, Mapping

from pbem.core.events import seen_by_everyone
from pbem.core.picture import Layer, Mark, Move, Picture, Shape, Terrain, Tile
from pbem.core.public import PublicView
from pbem.core.ruleset import Notices
from pbem.rulesets.warfare.events import Fight
from pbem.rulesets.warfare.land import Chart, Land, Square
from pbem.rulesets.warfare.state import State
from pbem.rulesets.warfare.view import View

_TERRAINS = {
    "land": Terrain("land", "#e4ecd0", "none", "."),
    "lake": Terrain("lake", "#b5d6ee", "waves", "~"),
}
SHAPES: dict[str, Shape] = {
    "capital": "capital",
    "fort": "fort",
    "monument": "monument",
    "city": "town",
    "army": "army",
    "priest": "person",
}


def picture(view: View) -> Picture:
    fights = [event.at for event in view.events if isinstance(event, Fight)]
    routes = [
        [unit.at, *view.routes[unit.name].way]
        for unit in view.chart.units
        if unit.owner == view.player and unit.name in view.routes
    ]
    names = {handle: nation.name for handle, nation in view.nations.items()}
    return _draw(view.chart, view.turn, names, view.player, fights, routes)


def public_view(state: State, notices: Notices) -> PublicView:
    """Returns what observers see: the whole map, but no unit's planned route."""
    names = {handle: nation.name for handle, nation in state.nations.items()}
    events = seen_by_everyone(notices)
    fights = [event.at for event in events if isinstance(event, Fight)]
    drawn = _draw(state.chart, state.turn, names, fights=fights)
    return PublicView(turn=state.turn, names=names, events=events, picture=drawn)


def world_picture(state: State) -> Picture:
    names = {handle: nation.name for handle, nation in state.nations.items()}
    return _draw(state.chart, state.turn, names)


def _draw(
    chart: Chart,
    turn: int,
    names: Mapping[str, str],
    viewer: str = "",
    fights: Iterable[Square] = (),
    routes: Iterable[list[Square]] = (),
) -> Picture:
    # Centre the map on the viewer's capital, so that both neighbours are in sight.
    capitals = (c.at for c in chart.cities if c.owner == viewer and c.kind == "capital")
    left = next(((x - chart.width // 2) % chart.width for x, _ in capitals), 0)

    def put(at: Square) -> Square:
        return left + (at[0] - left) % chart.width, at[1]

    land = Land(chart)
    tiles = [Tile(put(at), "lake" if at in land.lakes else "land") for at in land.around]
    marks = [
        *(Mark(put(city.at), SHAPES[city.kind], city.owner) for city in chart.cities),
        *(Mark(put(unit.at), SHAPES[unit.kind], unit.owner, unit.name) for unit in chart.units),
        *(Mark(put(at), "battle") for at in fights),
    ]
    moves = [
        *(Move([put(u.came_from), put(u.at)], u.owner) for u in chart.units if u.came_from),
        *(Move([put(at) for at in route], viewer, planned=True) for route in routes),
    ]
    return Picture(
        title=f"The world after turn {turn}" if turn else "The world at the start",
        grid="squares",
        terrains=_TERRAINS,
        sides=names,
        layers=[Layer("", tiles, marks, moves)],
        viewer=viewer,
        wraps=chart.width,
        words={"town": "city", "person": "priest", "battle": "fight"},
    )
