"""How a bot uses squadrons: to ferry brigades where that is quicker, and to raid open ports."""

from pbem.core.hexes import Hex, distance
from pbem.rulesets.boragonet.bot.staff import Staff
from pbem.rulesets.boragonet.state import NEUTRAL, City, Piece, Unit
from pbem.rulesets.boragonet.tasks import written

_BOARDING_RANGE = 4
_SHORTEST_FERRY = 5  # a brigade with a shorter march ahead of it had better walk
_BEACH_RANGE = 2
_OWNED = 6  # hexes that a neutral city is worth going further for


def command_navy(staff: Staff) -> None:
    raided: list[City] = []
    for ship in [piece for piece in staff.free.values() if piece.sails]:
        cargo = staff.me.cargo(ship)
        if cargo and cargo.number in staff.free:
            _invade(staff, ship, cargo)
        elif passenger := _passenger(staff, ship):
            staff.order(ship, f"GUARD {ship.label}")
            staff.order(passenger, f"BOARD {passenger.label} {ship.label}")
        else:
            _raid(staff, ship, raided)


def _passenger(staff: Staff, ship: Piece) -> Piece | None:
    if ship.at in staff.danger or staff.me.cargo(ship):
        return None
    for brigade in staff.free_brigades():
        if distance(brigade.at, ship.at) > _BOARDING_RANGE or not isinstance(brigade, Unit):
            continue
        quay = staff.chart.land.towards(staff.chart.land.beside(ship.at)).distance(brigade.at)
        marches = (staff.march(brigade.at, city.at) for city in staff.targets)
        far = all(march is None or march >= _SHORTEST_FERRY for march in marches)
        if quay is not None and quay <= _BOARDING_RANGE and far and brigade.at not in staff.danger:
            return brigade
    return None


def _invade(staff: Staff, ship: Piece, cargo: Unit) -> None:
    """Sails for the best beach by a city that is not the alliance's."""
    chart = staff.chart
    voyage = chart.sea.towards((ship.at,))
    landings: list[tuple[int, Hex, Hex]] = []
    for city in staff.targets:
        for beach in (city.at, *chart.land.beside(city.at)):
            if beach in staff.enemies or beach in staff.friends:
                continue
            for berth in chart.around[beach]:
                open_water = berth in chart.water and berth not in staff.enemies
                if open_water and (berth == ship.at or berth not in staff.friends):
                    length = voyage.distance(berth)
                    if length is not None:
                        extra = _BEACH_RANGE * (beach != city.at) + _OWNED * (city.owner != NEUTRAL)
                        landings.append((length + extra, berth, beach))
    if landings:
        _, berth, beach = min(landings)
        staff.order(ship, f"MOVE {ship.label} TO {written(berth)}")
        staff.order(cargo, f"LAND {cargo.label} AT {written(beach)}")
    else:
        staff.order(cargo, f"DISBAND {cargo.label}")


def _raid(staff: Staff, ship: Piece, raided: list[City]) -> None:
    if staff.is_garrison(ship.at):
        staff.order(ship, f"GUARD {ship.label}")
        return
    sea = staff.chart.sea
    ports = [city for city in staff.targets if sea.joins(ship.at, city.at)]
    if not ports:
        staff.order(
            ship, f"DISBAND {ship.label}" if isinstance(ship, Unit) else f"HOLD {ship.label}"
        )
        return
    port = min(
        ports,
        key=lambda city: (
            city.at in staff.enemies or city in raided,
            (sea.towards((city.at,)).distance(ship.at) or 0) + _OWNED * (city.owner != NEUTRAL),
        ),
    )
    raided.append(port)
    staff.order(ship, f"ADVANCE {ship.label} TO {port.name}")
