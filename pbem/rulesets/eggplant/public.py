"""Builds the public view, which is what observers see.

Observers get no real map, because no region is known to every player.
"""

from collections import Counter
from collections.abc import Sequence

from pbem.core.events import Event, seen_by_everyone
from pbem.core.picture import Layer, Mark, Picture, Shape, Terrain, Tile
from pbem.core.public import PublicView
from pbem.core.ruleset import Notices
from pbem.rulesets.eggplant.events.land import TownFell
from pbem.rulesets.eggplant.state import State

_COLUMNS = 2
_TERRAINS = {
    "standing": Terrain("standing", "#dbe5a9", "grass", "."),
    "destroyed": Terrain("destroyed", "#bbaea3", "rocks", "x"),
}


def public_view(state: State, notices: Notices) -> PublicView:
    names = {faction.id: faction.name for faction in state.factions.values()}
    destroyed = {faction.id for faction in state.factions.values() if faction.destroyed}
    events = seen_by_everyone(notices)
    drawn = _draw(state.turn, names, destroyed, events)
    return PublicView(turn=state.turn, names=names, events=events, picture=drawn)


def _draw(
    turn: int, names: dict[str, str], destroyed: set[str], events: Sequence[Event]
) -> Picture:
    falls = [event for event in events if isinstance(event, TownFell)]
    towns: dict[Shape, Counter[str]] = {
        "town": Counter(fall.to for fall in falls if not fall.razed),
        "ruin": Counter(fall.to for fall in falls if fall.razed),
        "battle": Counter(fall.former_owner for fall in falls),
    }
    tiles, marks = [], []
    for number, (handle, name) in enumerate(names.items()):
        at = number % _COLUMNS, number // _COLUMNS
        tiles.append(
            Tile(at, "destroyed" if handle in destroyed else "standing", handle, label=name)
        )
        marks += [
            Mark(at, shape, handle, str(n[handle])) for shape, n in towns.items() if n[handle]
        ]
    return Picture(
        title=f"The factions after turn {turn}" if turn else "The factions at the start",
        grid="cards",
        terrains=_TERRAINS,
        sides=names,
        layers=[Layer("", tiles, marks)],
        words={"town": "town taken", "ruin": "town razed", "battle": "town lost"},
    )
