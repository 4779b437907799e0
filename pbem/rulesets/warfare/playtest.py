"""Makes random orders and collects each nation's statistics, for `pbem simulate`."""

from pbem.core.dice import Dice
from pbem.core.events import seen_by
from pbem.core.ruleset import Notices, Tally
from pbem.rulesets.warfare import figures
from pbem.rulesets.warfare.events import Besieged, Built, Shaken
from pbem.rulesets.warfare.land import DIRECTIONS, Land, as_text
from pbem.rulesets.warfare.rules import PAID_FROM, Rules
from pbem.rulesets.warfare.state import State
from pbem.rulesets.warfare.view import View

_INCIDENTS: dict[type, str] = {Besieged: "siege", Shaken: "city lost"}


def random_orders(view: View, dice: Dice) -> str:
    stream, land = dice("orders"), Land(view.chart)
    cities = [city.at for city in land.cities(view.player)]
    squares, compass = list(land.around), list(DIRECTIONS)
    sites = {"army": view.muster_sites, "priest": view.muster_sites, "city": view.city_sites}
    lines = []
    for _ in range(stream.die(3)):
        thing = stream.choice(list(PAID_FROM))
        at = as_text(stream.choice(sites.get(thing, cities) or squares))
        other = (
            f"RAISE {stream.choice(('health', 'nationalism'))}",
            f"GIVE {stream.die(3)} TO {stream.choice(list(view.nations))}",
            f"UNFORTIFY {as_text(stream.choice(cities or squares))} {stream.choice(compass)}",
            f"ATTACK {as_text(stream.choice(cities or squares))} {stream.choice(compass)}",
        )
        allocate = f"ALLOCATE {stream.die(12)} TO {PAID_FROM[thing]}"
        lines += [allocate, f"BUILD {thing} AT {at}", stream.choice(other)]
    for unit in land.units(view.player):
        enemies = [contact.direction for contact in view.contacts if contact.own == unit.at]
        blow = "ATTACK" if unit.kind == "army" else "PREACH"
        options = (
            f"MOVE {unit.name} {stream.choice(compass)}",
            f"MOVE {unit.name} TO {as_text(stream.choice(squares))}",
            f"{blow} {unit.name} {stream.choice(enemies or compass)}",
            f"HALT {unit.name}",
            "",
        )
        lines.append(stream.choice(options))
    return "\n".join(filter(None, lines))


def tally(state: State, notices: Notices) -> dict[str, Tally]:
    land, tallies = Land(state.chart), {}
    for handle, nation in state.nations.items():
        cities, events = land.cities(handle), seen_by(notices, handle)
        levels = {
            "cities": len(cities),
            "units": len(land.units(handle)),
            "income": figures.income(state.rules, cities),
            "military power": figures.powers(state.rules, nation.ledger, cities).military,
        }
        incidents = tuple(_INCIDENTS[type(e)] for e in events if type(e) in _INCIDENTS)
        built = tuple(event.thing for event in events if isinstance(event, Built))
        tallies[handle] = Tally(levels, incidents, built)
    return tallies


def buildable(rules: Rules) -> list[str]:
    return list(PAID_FROM)
