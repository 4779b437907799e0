"""Seats the nations and makes the starting map."""

from collections.abc import Sequence

from msgspec import structs

from pbem.core.dice import Dice, Stream
from pbem.core.ruleset import Seat, Wish
from pbem.core.seating import seat_from_list
from pbem.rulesets.warfare.land import Chart, City, Land, Unit
from pbem.rulesets.warfare.rules import Rules, Sector
from pbem.rulesets.warfare.state import Ledger, Nation, State


def seat(rules: Rules, taken: Sequence[Seat], wish: Wish) -> Seat:
    return seat_from_list(rules.nations, taken, wish)


def setup(rules: Rules, seats: Sequence[Seat], dice: Dice) -> State:
    sector = rules.sector
    land = Land(_map_with_lakes(sector, len(seats), dice("lakes")))
    for number, seat in enumerate(dice("seats").shuffled(seats)):
        capital = number * sector.width + sector.width // 2, sector.height // 2
        land.put(City(seat.handle, "capital", capital))
        land.put(Unit(seat.handle, "army", land.around[capital]["N"], "A1"))
    return new_state(rules, seats, land)


def new_state(rules: Rules, seats: Sequence[Seat], land: Land) -> State:
    nations = {s.handle: Nation(s.name, Ledger(**structs.asdict(rules.start))) for s in seats}
    return State(rules, 0, nations, land.chart())


def _map_with_lakes(sector: Sector, sectors: int, stream: Stream) -> Chart:
    """Makes an empty map with lakes. The same sector is repeated from west to east."""
    chart = Chart(sector.width * sectors, sector.height, ())
    capital = sector.width // 2, sector.height // 2
    squares = [(x, y) for x in range(sector.width) for y in range(sector.height)]
    for x, y in stream.shuffled(squares):
        if len(chart.lakes) == sector.lakes * sectors:
            break
        lakes = (*chart.lakes, *((x + n * sector.width, y) for n in range(sectors)))
        flooded = structs.replace(chart, lakes=tuple(sorted(lakes)))
        land = Land(flooded)
        dry = len(land.around) - len(lakes)
        # No lake may lie beside a capital or cut off any land.
        if land.distance((x, y), capital) > 1 and len(list(land.steps_to(capital))) == dry:
            chart = flooded
    return chart
