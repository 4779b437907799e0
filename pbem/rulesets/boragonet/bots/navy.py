"""Writes the orders for a bot's squadrons, which ferry brigades and raid ports."""

from collections.abc import Iterator

from pbem.core.grids.hexes import Hex, distance
from pbem.rulesets.boragonet.bots.staff import Staff
from pbem.rulesets.boragonet.chart import disc
from pbem.rulesets.boragonet.state import NEUTRAL, City, Piece, Unit
from pbem.rulesets.boragonet.tasks import as_text

_BOARDING_RANGE = 4
_SHORTEST_FERRY = 5  # a brigade that is nearer than this to a target walks
_LONGEST_MARCH_INLAND = 7
# Penalties, counted as extra hexes to sail:
_HEX_ASHORE = 2
_OWNED = 20  # for a city that is not neutral


def command_navy(staff: Staff, *, disbands: bool) -> None:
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
        # If the ship has nowhere to go, save supply: disband its cargo, or the ship if it is empty.
        idle = cargo or ship
        if disbands and isinstance(idle, Unit) and {idle.number, ship.number} <= staff.free.keys():
            staff.order(idle, f"DISBAND {idle.label}")


def _passenger(staff: Staff, ship: Piece) -> Piece | None:
    if ship.at in staff.danger or staff.me.cargo(ship):
        return None
    quay = staff.chart.land.towards(staff.chart.land.beside(ship.at))
    for brigade in staff.free_brigades():
        if distance(brigade.at, ship.at) > _BOARDING_RANGE or brigade.at in staff.danger:
            continue
        walk = quay.distance(brigade.at)
        if walk is not None and walk <= _BOARDING_RANGE and _is_worth_shipping(staff, brigade):
            return brigade
    return None


def _is_worth_shipping(staff: Staff, brigade: Piece) -> bool:
    marches = (staff.march(brigade.at, city.at) for city in staff.targets)
    return all(march is None or march >= _SHORTEST_FERRY for march in marches)


def _invade(staff: Staff, ship: Piece, cargo: Unit) -> None:
    if landing := min(_landings(staff, ship), default=None):
        _, berth, beach = landing
        staff.order(ship, f"MOVE {ship.label} TO {as_text(berth)}")
        staff.order(cargo, f"LAND {cargo.label} AT {as_text(beach)}")


def _landings(staff: Staff, ship: Piece) -> Iterator[tuple[int, Hex, Hex]]:
    """Yields each way for the ship to land troops near a target city.

    Each is (effort, hex for the ship, hex for the troops). Less effort is better.
    """
    chart = staff.chart
    voyage = chart.sea.towards((ship.at,))
    taken = (staff.enemies | staff.friends.keys()) - {ship.at}
    for city in staff.targets:
        neutral = city.owner == NEUTRAL
        for beach in disc(city.at, _LONGEST_MARCH_INLAND if neutral else 1):
            if beach in taken or beach == ship.at or not chart.land.joins(city.at, beach):
                continue
            # Add penalties for the march inland, and for a city that has an owner.
            ashore = _HEX_ASHORE * distance(beach, city.at) + (0 if neutral else _OWNED)
            for berth in chart.around[beach]:
                length = voyage.distance(berth) if berth in chart.water else None
                if length is not None and berth not in taken:
                    yield length + ashore, berth, beach


def _raid(staff: Staff, ship: Piece, raided: list[City]) -> None:
    if staff.is_garrison(ship.at):
        staff.order(ship, f"GUARD {ship.label}")
        return
    sea = staff.chart.sea
    ports = [city for city in staff.targets if sea.joins(ship.at, city.at)]
    if not ports:
        return

    def effort(city: City) -> int:
        voyage = sea.towards((city.at,)).distance(ship.at) or 0
        return voyage if city.owner == NEUTRAL else voyage + _OWNED

    port = min(ports, key=lambda city: (city.at in staff.enemies or city in raided, effort(city)))
    raided.append(port)
    staff.order(ship, f"ADVANCE {ship.label} TO {port.name}")
