"""The Turn class, which holds the state and helper methods that a turn's steps share."""

from collections import Counter

from pbem.core.adjudication import Adjudication
from pbem.core.dice import Dice
from pbem.core.errors import closest
from pbem.core.events import Reason, because
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Orders
from pbem.rulesets.empires.orders import Attack
from pbem.rulesets.empires.rules import HOME
from pbem.rulesets.empires.state import State, theatres


class Turn(Adjudication[State]):
    def __init__(self, state: State, orders: Orders, dice: Dice) -> None:
        super().__init__(state, orders, dice)
        self.rules = state.rules
        self.board = state.board
        self.gifts: Counter[str] = Counter()  # gold on its way, by receiver
        self.attacks: dict[str, list[Attack]] = {}
        self.aid: dict[tuple[str, str], str] = {}  # the friend, by giver and theatre
        self._granted: Counter[tuple[str, type[Order]]] = Counter()

    def granted(self, power: str, kind: type[Order]) -> int:
        """Returns how much a power has done so far this turn with one kind of order.

        For example, `granted(power, Move)` is the number of units that the power has moved.
        """
        return self._granted[power, kind]

    def cut(self, power: str, order: Order, asked: int | None, *limits: tuple[int, Reason]) -> int:
        """Returns how much of the `asked` amount is allowed, and adds that to `granted`.

        Each limit is (amount, reason). If the order asks for too much, the player is told the
        reason for the lowest limit.
        """
        most, why = min(limits, key=lambda limit: limit[0])
        # `asked` is None if the player wrote ALL. That gets the lowest limit, or fails if it is 0.
        asked = asked or max(most, 1)
        if most < asked:
            self.fail(power, order, Reason(why.code, why.facts | {"done": most}))
        self._granted[power, type(order)] += min(asked, most)
        return min(asked, most)

    def check_place(self, power: str, order: Order, place: str) -> bool:
        """Returns whether the place exists. If it does not, the order is reported as failed."""
        if place not in self.board:
            why = because("no_such_place", name=place, hint=closest(place, self.board))
            self.fail(power, order, why)
        return place in self.board

    def check_theatre(self, power: str, order: Order, place: str) -> bool:
        """Returns whether the place is a theatre. If not, the order is reported as failed."""
        if place == HOME:
            self.fail(power, order, because("no_war_at_home"))
            return False
        return self.check_place(power, order, place)

    def check_rival(self, power: str, order: Order, name: str, *also: str) -> bool:
        """Checks that `name` is a rival power or one of `also`. If not, it fails the order."""
        rivals = [other for other in (*self.state.powers, *also) if other != power]
        if name == power:
            self.fail(power, order, because("yourself"))
        elif name not in rivals:
            self.fail(power, order, because("no_such_power", name=name, hint=closest(name, rivals)))
        return name in rivals

    def is_kind(self, place: str, kind: str) -> bool:
        return place in theatres(self.board) and self.rules.theatres[place].kind == kind
