"""Steps 1, 3 and 6: updates each nation's points, health, nationalism and power (house rules)."""

from pbem.core.errors import closest
from pbem.core.events import because
from pbem.rulesets.warfare import events, figures
from pbem.rulesets.warfare.land import Land, Piece
from pbem.rulesets.warfare.orders import Allocate, Give, Raise
from pbem.rulesets.warfare.rules import Quality
from pbem.rulesets.warfare.turn import Turn


def share_out_points(turn: Turn) -> None:
    """Carries out each nation's ALLOCATE, RAISE and GIVE orders, in the order written."""
    for handle in turn.state.living:
        raised: list[Quality] = []
        for order in turn.orders.get(handle, ()):
            match order:
                case Allocate():
                    _allocate(turn, handle, order)
                case Raise():
                    _raise(turn, handle, order, raised)
                case Give():
                    _give(turn, handle, order)


def _take_points(turn: Turn, handle: str, order: Allocate | Give) -> int:
    """Takes unallocated points for an order, and returns how many were taken."""
    ledger = turn.state.nations[handle].ledger
    asked = order.points or max(ledger.unallocated, 1)
    points = min(asked, ledger.unallocated)
    if points < asked:
        turn.fail(handle, order, because("cut_to_points", done=points))
    ledger.unallocated -= points
    return points


def _allocate(turn: Turn, handle: str, order: Allocate) -> None:
    if points := _take_points(turn, handle, order):
        turn.state.nations[handle].ledger.add(order.fund, points)
        turn.tell(events.Allocated(points, order.fund), handle)


def _raise(turn: Turn, handle: str, order: Raise, raised: list[Quality]) -> None:
    rules, ledger, quality = turn.rules.qualities, turn.state.nations[handle].ledger, order.quality
    if quality in raised:
        turn.fail(handle, order, because("raised_already", quality=quality))
    elif ledger.of(quality) >= rules.highest:
        turn.fail(handle, order, because("at_highest", quality=quality, highest=rules.highest))
    elif ledger.unallocated < rules.price:
        why = because("cannot_pay", price=rules.price, fund="unallocated", left=ledger.unallocated)
        turn.fail(handle, order, why)
    else:
        raised.append(quality)
        ledger.unallocated -= rules.price
        ledger.add(quality, 1)
        turn.tell(events.Raised(quality, ledger.of(quality)), handle)


def _give(turn: Turn, handle: str, order: Give) -> None:
    others = [other for other in turn.state.living if other != handle]
    if order.friend not in others:
        why = because("no_such_nation", name=order.friend, hint=closest(order.friend, others))
        turn.fail(handle, order, why)
    elif points := _take_points(turn, handle, order):
        turn.gifts[order.friend] += points
        turn.tell(events.Gift(handle, order.friend, points), handle, order.friend)


def fix_powers(turn: Turn) -> None:
    """Works out each nation's military and cultural power, to be used in all this turn's fights."""
    for handle, nation in turn.state.living.items():
        turn.powers[handle] = figures.powers(turn.rules, nation.ledger, turn.land.cities(handle))


def besiegers(land: Land, handle: str) -> list[Piece]:
    capitals = [city for city in land.cities(handle) if city.kind == "capital"]
    near = [piece for capital in capitals for piece in land.beside(capital.at)]
    return [piece for piece in near if piece.kind == "army" and piece.owner != handle]


def lower_qualities(turn: Turn) -> None:
    rules = turn.rules.qualities
    for handle, nation in turn.state.living.items():
        ledger = nation.ledger
        if cities := turn.cities_lost[handle]:
            ledger.nationalism = max(ledger.nationalism - cities * rules.lost_per_city, 0)
            turn.tell(events.Shaken(cities, ledger.nationalism), handle)
        if armies := len(besiegers(turn.land, handle)):
            ledger.health = max(ledger.health - armies * rules.lost_per_besieger, 0)
            turn.tell(events.Besieged(armies, ledger.health), handle)


def collect_income(turn: Turn) -> None:
    for handle, nation in turn.state.living.items():
        points = figures.income(turn.rules, turn.land.cities(handle))
        nation.ledger.unallocated += points + turn.gifts[handle]
        turn.tell(events.Income(points, turn.gifts[handle]), handle)
