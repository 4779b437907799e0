"""Holds a turn's data while the turn is resolved, and checks orders by running trial turns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec import structs

from pbem.core.dice import Dice
from pbem.core.events import EVERYONE, Event, Notice, OrderFailed, Reason
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Problem, State

Kind = TypeVar("Kind", bound=Order)


class Adjudication(Generic[State]):
    """A turn being resolved: its state, orders and dice, and the events sent so far."""

    def __init__(self, state: State, orders: Mapping[str, Sequence[Order]], dice: Dice) -> None:
        self.state = state
        self.orders = orders
        self.dice = dice
        self.notices: list[Notice[Any]] = []
        self.failures: list[tuple[Order, Reason]] = []

    def given(self, player: str, *kinds: type[Kind]) -> list[Kind]:
        """Returns the player's orders whose class is among `kinds`, in the order written."""
        return [order for order in self.orders.get(player, ()) if isinstance(order, kinds)]

    def tell(self, event: Event, *players: str) -> None:
        """Sends an event that only `players` will see."""
        self.notices.append(Notice(players, event))

    def announce(self, event: Event) -> None:
        """Sends an event that everyone sees."""
        self.notices.append(Notice(EVERYONE, event))

    def fail(self, player: str, order: Order, reason: Reason) -> None:
        """Records that an order failed, and tells the player why."""
        self.failures.append((order, reason))
        self.tell(OrderFailed(order.text, reason), player)


Turn = TypeVar("Turn", bound=Adjudication[Any])


def rehearse(
    begin: Callable[[Mapping[str, Sequence[Order]], Dice], Turn],
    steps: Iterable[Callable[[Turn], None]],
    player: str,
    orders: Sequence[Order],
) -> list[Problem]:
    """Runs a trial turn with only one player's orders, and returns their problems.

    `begin` sets up the trial turn. It must use only what the player can see, or a secret could
    leak.
    """
    return play_alone(begin, steps, player, orders)[1]


def play_alone(
    begin: Callable[[Mapping[str, Sequence[Order]], Dice], Turn],
    steps: Iterable[Callable[[Turn], None]],
    player: str,
    orders: Sequence[Order],
) -> tuple[Turn, list[Problem]]:
    """Runs a trial turn with only one player's orders. Returns the turn and the problems found."""
    copies = [structs.replace(order) for order in orders]  # so that equal lines can be told apart
    index = {id(order): number for number, order in enumerate(copies)}
    turn = begin({player: copies}, Dice(b"rehearsal"))
    for step in steps:
        step(turn)
    problems = [
        Problem(index[id(order)], why) for order, why in turn.failures if id(order) in index
    ]
    return turn, sorted(problems, key=lambda problem: problem.index)
