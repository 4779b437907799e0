"""A game of Warfare between turns, and how it begins."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from pbem.core.dice import Dice, Stream
from pbem.core.ruleset import Seat
from pbem.rulesets.warfare.land import LETTERS, Chart, City, Land, Piece, Square, Unit, spelt
from pbem.rulesets.warfare.rules import Fund, Quality, Rules, Sector


class Ledger(Struct, forbid_unknown_fields=True):
    """A nation's secret figures."""

    unallocated: int
    warfare: int
    economy: int
    culture: int
    health: int
    nationalism: int

    def of(self, figure: Fund | Quality) -> int:
        value: int = getattr(self, figure)
        return value

    def add(self, figure: Fund | Quality, amount: int) -> None:
        setattr(self, figure, self.of(figure) + amount)


class Nation(Struct, forbid_unknown_fields=True):
    name: str
    ledger: Ledger
    goals: dict[str, Square] = {}  # of standing routes, by unit
    conquests: int = 0
    fell_to: str = ""


class State(Struct, forbid_unknown_fields=True):
    rules: Rules
    turn: int
    nations: dict[str, Nation]
    chart: Chart

    @property
    def living(self) -> dict[str, Nation]:
        return {handle: nation for handle, nation in self.nations.items() if not nation.fell_to}


def setup(rules: Rules, seats: Sequence[Seat], dice: Dice) -> State:
    sector = rules.sector
    land = Land(_flooded(sector, len(seats), dice("lakes")))
    for number, seat in enumerate(dice("seats").shuffled(seats)):
        capital = number * sector.width + sector.width // 2, sector.height // 2
        land.put(City(seat.handle, "capital", capital))
        land.put(Unit(seat.handle, "army", land.around[capital]["N"], "A1"))
    nations = {s.handle: Nation(s.name, Ledger(**structs.asdict(rules.start))) for s in seats}
    return State(rules, 0, nations, land.chart())


def _flooded(sector: Sector, sectors: int, stream: Stream) -> Chart:
    """Every sector gets the same lakes: none beside its capital, and none that cuts land off."""
    chart = Chart(sector.width * sectors, sector.height, ())
    capital = sector.width // 2, sector.height // 2
    squares = [(x, y) for x in range(sector.width) for y in range(sector.height)]
    for x, y in stream.shuffled(squares):
        if len(chart.lakes) == sector.lakes * sectors:
            break
        lakes = (*chart.lakes, *((x + n * sector.width, y) for n in range(sectors)))
        wetter = structs.replace(chart, lakes=tuple(sorted(lakes)))
        land = Land(wetter)
        dry = len(land.around) - len(lakes)
        if land.distance((x, y), capital) > 1 and len(list(land.steps_to(capital))) == dry:
            chart = wetter
    return chart


def faults(state: State) -> list[str]:
    chart, sector = state.chart, state.rules.sector
    if (chart.width, chart.height) != (sector.width * len(state.nations), sector.height):
        return ["The chart must be one sector high, and one wide for each nation."]
    found = list(_faults_on_map(state))
    if not state.living:
        found.append("Every nation has fallen; one must be left.")
    for handle in state.nations:
        found += _faults_of_nation(state, handle)
    return found


def _faults_on_map(state: State) -> Iterator[str]:
    chart, land = state.chart, Land(state.chart)
    pieces: list[Piece] = [*chart.cities, *chart.units]
    for at, things in Counter([*chart.lakes, *(piece.at for piece in pieces)]).items():
        if at not in land.around:
            yield f"{spelt(at)} is off the map."
        if things > 1:
            yield f"{spelt(at)} holds more than one lake, city or unit."
    for piece in pieces:
        if piece.owner not in state.living:
            yield f"The {piece.kind} at {spelt(piece.at)} belongs to no living nation."
    for unit in chart.units:
        if not re.fullmatch(f"{LETTERS[unit.kind]}[1-9][0-9]{{0,4}}", unit.name):
            yield f"The {unit.kind} at {spelt(unit.at)} needs a name like {LETTERS[unit.kind]}1."
        if unit.came_from and unit.came_from not in land.around:
            yield f"The {unit.kind} at {spelt(unit.at)} came from off the map."


def _faults_of_nation(state: State, handle: str) -> Iterator[str]:
    nation, land = state.nations[handle], Land(state.chart)
    ledger, highest = nation.ledger, state.rules.qualities.highest
    if min(*structs.astuple(ledger), nation.conquests) < 0:
        yield f"A figure of {handle} is below 0."
    if max(ledger.health, ledger.nationalism) > highest:
        yield f"The health or nationalism of {handle} is above {highest}."
    if nation.fell_to and nation.fell_to not in state.nations:
        yield f"{handle} fell to {nation.fell_to}, which is no nation."
    if not nation.fell_to and sum(city.kind == "capital" for city in land.cities(handle)) != 1:
        yield f"{handle} must have exactly one capital."
    names = [unit.name for unit in land.units(handle)]
    if len(set(names)) < len(names):
        yield f"Two units of {handle} share a name."
    for name, goal in nation.goals.items():
        if name not in names or goal not in land.around:
            yield f"The route of {name} of {handle} needs a unit, and a goal on the map."
