"""Writes the orders for a bot's brigades, which defend its cities and capture others."""

from collections import Counter

from pbem.core.grids.hexes import Hex, distance
from pbem.rulesets.boragonet.bots.staff import Staff
from pbem.rulesets.boragonet.events import Moved
from pbem.rulesets.boragonet.state import NEUTRAL, City, Piece, Unit
from pbem.rulesets.boragonet.tasks import as_text

# Penalties that make a city a worse goal, counted as extra hexes to march.
_NEUTRAL_ALREADY_CLAIMED = 20
_ENEMY_HELD = 6
_EACH_DEFENDER_SENT = 3
_EACH_ATTACKER_TOO_MANY = 2
_ASSAULT_SIZE = 5

_SURROUND_RANGE = 6
_UPGRADE_RANGE = 2
_WORTH_UPGRADING = 2  # levels


def command_army(staff: Staff) -> None:
    threatened = {city.at for city in staff.threatened}
    for brigade in staff.free_brigades():
        if brigade.at in threatened:
            staff.order(brigade, f"GUARD {brigade.label}")
    _upgrade_brigades(staff)

    places: set[Hex] = set()
    own = staff.free_brigades()
    for brigade, city in _assign_cities(staff, [*own, *_allies_on_the_move(staff)]):
        place = _destination(staff, brigade, city, places)
        places.add(place)
        if staff.free.get(brigade.number) is brigade:
            goal = city.name if place == city.at else as_text(place)
            staff.order(brigade, f"ADVANCE {brigade.label} TO {goal}")


def _upgrade_brigades(staff: Staff) -> None:
    """Raises the tech level of old brigades by reinforcing them from newer ones nearby."""
    units = [brigade for brigade in staff.free_brigades() if isinstance(brigade, Unit)]
    safe = [unit for unit in units if unit.at not in staff.danger]
    for old in safe:
        givers = (
            new
            for new in safe
            if new.number in staff.free
            and new.kind == old.kind
            and new.tl - old.tl >= _WORTH_UPGRADING
            and distance(new.at, old.at) <= _UPGRADE_RANGE
            and staff.chart.land.joins(new.at, old.at)
        )
        whole = old.strength == staff.view.rules.maxima(old.kind, old.tl).strength
        if whole and (giver := next(givers, None)):
            staff.order(giver, f"REINFORCE {old.label} FROM {giver.label}")


def _allies_on_the_move(staff: Staff) -> list[Piece]:
    """Lists the allied brigades that are likely to be marching on cities."""
    view = staff.view
    moved = {(e.unit.owner, e.unit.number) for e in view.events if isinstance(e, Moved)}
    # A brigade that moved last turn is likely to go on. At the start, all are likely to move.
    return [
        unit
        for ally in view.allies
        for unit in ally.units
        if not unit.sails and unit.aboard is None and (unit.key in moved or view.turn == 0)
    ]


def _assign_cities(staff: Staff, brigades: list[Piece]) -> list[tuple[Piece, City]]:
    """Gives each brigade a city to take or defend."""
    goals = [*staff.targets, *staff.threatened]
    courses = [staff.chart.land.towards((city.at,)) for city in goals]
    options = []
    for brigade in brigades:
        marches = [
            (march, goal)
            for goal, course in enumerate(courses)
            if (march := course.distance(brigade.at)) is not None
        ]
        if marches:
            options.append((min(marches), brigade.at, marches, brigade))
    sent: Counter[int] = Counter()
    penalties = [_penalty(staff, city, 0) for city in goals]
    plan = []
    # The brigade closest to a goal chooses first. Allied bots all sort in this way, so they make
    # much the same plan.
    for _, _, marches, brigade in sorted(options, key=lambda option: option[:2]):
        _, goal = min((march + penalties[goal], goal) for march, goal in marches)
        sent[goal] += 1
        penalties[goal] = _penalty(staff, goals[goal], sent[goal])
        plan.append((brigade, goals[goal]))
    return plan


def _penalty(staff: Staff, city: City, sent: int) -> int:
    if city.owner == NEUTRAL:
        return _NEUTRAL_ALREADY_CLAIMED * sent
    if city in staff.threatened:
        defenders = sent + 1 if city.at in staff.friends else sent
        return _EACH_DEFENDER_SENT * defenders
    return _ENEMY_HELD + _EACH_ATTACKER_TOO_MANY * max(sent - _ASSAULT_SIZE, 0)


def _destination(staff: Staff, brigade: Piece, city: City, taken: set[Hex]) -> Hex:
    """Returns the hex that a brigade should head for: the city itself, or a free hex beside it."""
    # A friendly unit may already be in the city, or heading for it.
    filled = city.at in taken or city.at in staff.friends
    if not filled or distance(brigade.at, city.at) > _SURROUND_RANGE:
        return city.at
    ring = [
        at
        for at in staff.chart.land.beside(city.at)
        if at not in taken and (at == brigade.at or at not in staff.friends)
    ]
    return min(ring, key=lambda at: distance(at, brigade.at), default=city.at)
