"""The map as a picture. It is public, but for a nation's own routes."""

from collections.abc import Iterable, Mapping

from pbem.core.picture import Layer, Mark, Move, Picture, Shape, Terrain, Tile
from pbem.rulesets.warfare.events import Fight
from pbem.rulesets.warfare.land import Chart, Land
from pbem.rulesets.warfare.state import State
from pbem.rulesets.warfare.view import View

_TERRAINS = {
    "land": Terrain("land", "#e4ecd0", "none", "."),
    "lake": Terrain("lake", "#b5d6ee", "waves", "~"),
}
_SHAPES: dict[str, Shape] = {
    "capital": "capital",
    "fort": "fort",
    "monument": "monument",
    "city": "town",
    "army": "army",
    "priest": "person",
}


def picture(view: View) -> Picture:
    fights = [Mark(event.at, "battle") for event in view.events if isinstance(event, Fight)]
    routes = [
        Move([unit.at, *view.routes[unit.name].way], unit.owner, planned=True)
        for unit in view.chart.units
        if unit.owner == view.player and unit.name in view.routes
    ]
    names = {handle: nation.name for handle, nation in view.nations.items()}
    return _drawn(view.chart, view.turn, names, view.player, fights, routes)


def world_picture(state: State) -> Picture:
    names = {handle: nation.name for handle, nation in state.nations.items()}
    return _drawn(state.chart, state.turn, names)


def _drawn(
    chart: Chart,
    turn: int,
    names: Mapping[str, str],
    viewer: str = "",
    fights: Iterable[Mark] = (),
    routes: Iterable[Move] = (),
) -> Picture:
    land = Land(chart)
    tiles = [Tile(at, "lake" if at in land.lakes else "land") for at in land.around]
    marks = [
        *(Mark(city.at, _SHAPES[city.kind], city.owner) for city in chart.cities),
        *(Mark(unit.at, _SHAPES[unit.kind], unit.owner, unit.name) for unit in chart.units),
        *fights,
    ]
    moves = [Move([unit.came_from, unit.at], unit.owner) for unit in chart.units if unit.came_from]
    return Picture(
        title=f"The world after turn {turn}" if turn else "The world at the start",
        grid="squares",
        terrains=_TERRAINS,
        sides=names,
        layers=[Layer("", tiles, marks, [*moves, *routes])],
        viewer=viewer,
        words={"town": "city", "person": "priest", "battle": "fight"},
    )
