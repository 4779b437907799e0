"""Supplies `pbem simulate` with random orders and with each commander's statistics."""

from pbem.core.dice import Dice, Stream
from pbem.core.grids.hexes import DIRECTIONS
from pbem.core.ruleset import Notices, Tally
from pbem.rulesets.boragonet.events import Boarded, Built, CityTaken, Destroyed, Drowned, Unsupplied
from pbem.rulesets.boragonet.rules import KINDS, TICKS, Rules
from pbem.rulesets.boragonet.state import State, Unit, cities_of
from pbem.rulesets.boragonet.view import View


def tally(state: State, notices: Notices) -> dict[str, Tally]:
    incidents: dict[str, list[str]] = {handle: [] for handle in state.commanders}
    built: dict[str, list[str]] = {handle: [] for handle in state.commanders}
    for notice in notices:
        match notice.event:
            case Built(unit=unit):
                built[unit.owner].append(unit.kind)
            case Unsupplied(commander=handle):
                incidents[handle].append("short of supply")
            case CityTaken(loser=handle) if handle:
                incidents[handle].append("city lost")
            case Destroyed(unit=unit) | Drowned(unit=unit):
                incidents[unit.owner].append("unit lost")
            case Boarded(unit=unit):
                incidents[unit.owner].append("brigade shipped")
    return {
        handle: Tally(
            levels={
                "cities": len(cities_of(state.cities, handle)),
                "units": len(commander.units),
                "level": state.rules.level(commander.tp),
                "rp": commander.rp,
            },
            incidents=tuple(dict.fromkeys(incidents[handle])),
            built=tuple(built[handle]),
            traits=(commander.alliance,),
        )
        for handle, commander in state.commanders.items()
    }


def random_orders(view: View, dice: Dice) -> str:
    stream, me = dice("random"), view.me
    lines = [_random_task(view, unit, stream) for unit in me.units if stream.chance(60)]
    ally = stream.choice(view.allies).handle
    for city in cities_of(view.cities, me.handle):
        build = f"BUILD {stream.choice(KINDS)} AT {city.name}"
        choices = [
            (build, 8),
            (f"{build} AS U{stream.die(99)}", 2),
            (f"CANCEL {city.name}", 2),
            (f"GIVE {city.name} TO {ally}", 1),
            (f"GIVE {stream.die(1000)} TO {ally}", 2),
            (f"RESEARCH {stream.die(200) * TICKS}", 2),
        ]
        lines.append(stream.weighted(choices))
    return "\n".join(lines)


def _random_task(view: View, unit: Unit, stream: Stream) -> str:
    near = ",".join(str(max(part + stream.die(7) - 4, 0)) for part in unit.at)
    directions = " ".join(stream.choice(DIRECTIONS) for _ in range(stream.die(5)))
    way = stream.choice([f"TO {near}", f"TO {stream.choice(view.cities).name}", directions])
    label, other = unit.label, stream.choice(view.me.units).label
    choices = [
        (f"MOVE {label} {way}", 6),
        (f"ADVANCE {label} {way}", 8),
        (f"ATTACK {label} {near}", 2),
        (f"GUARD {label}", 1),
        (f"HOLD {label}", 1),
        (f"BOARD {label} {other}", 3),
        (f"REINFORCE {other} FROM {label}", 2),
        (f"LAND {label} AT {near}", 20 if unit.aboard else 1),
        (f"DISBAND {label}", 1),
    ]
    return stream.weighted(choices)


def buildable(rules: Rules) -> tuple[str, ...]:
    return KINDS
