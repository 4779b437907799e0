"""Forecasts the turn in which each item in a faction's queue will be finished."""

from collections import Counter
from collections.abc import Collection, Iterator

from msgspec import structs

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.events.economy import Booked, WorkLost
from pbem.rulesets.eggplant.orders import Cancel
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import Faction, Work
from pbem.rulesets.eggplant.turn import Turn
from pbem.rulesets.eggplant.view import View


class Works:
    def __init__(self, view: View, me: Faction, rehearsed: Turn) -> None:
        self._me = me
        failed = {id(order) for order, _ in rehearsed.failures}
        cancelled = {o.work for o in rehearsed.given(me.id, Cancel) if id(o) not in failed}
        old = {work.id: work for work in view.faction.queue if work.id not in cancelled}
        self._works = {work.id: structs.replace(work) for work in me.queue} | old
        self._works = dict(sorted(self._works.items(), key=lambda item: int(item[0][1:])))
        self._first: dict[str, int] = {}  # the turn in which its first troops appear
        self._last: dict[str, int] = {}
        self._rough: set[str] = set()  # those whose turn depends on rolls
        self._guessed: Counter[str] = Counter()  # goods that only average rolls have brought
        self._last_turn = 0
        self.note(rehearsed, ())

    def note(self, turn: Turn, uncertain: Collection[Place]) -> None:
        """Records which items of the queue were paid for in one forecast turn."""
        self._last_turn = turn.number
        for event in (notice.event for notice in turn.notices):
            if isinstance(event, WorkLost):
                self._works.pop(event.work, None)
            elif isinstance(event, Booked) and event.cause.code == "gathered":
                self._guessed.update(event.goods)
        left = {work.id: work.count for work in self._me.queue}
        for number, work in self._works.items():
            if left.get(number, 0) < work.count:
                self._first.setdefault(number, turn.number)
            if number not in left:
                self._last.setdefault(number, turn.number)
        scarce = {name for name, n in self._guessed.items() if self._me.stock.get(name, 0) < n}
        is_rough = False  # one such item makes those below it rough, as they share its limits
        for work in self._me.queue:
            is_short = work.held_up is not None and work.held_up.code == "short_of_money"
            # The owner of an `uncertain` place is only a guess.
            is_rough |= is_short or work.at in uncertain or not scarce.isdisjoint(work.resources)
            if is_rough:
                self._rough.add(work.id)

    def awaits_goods(self) -> bool:
        """Whether any queued item is waiting for a resource that the faction expects to gather."""
        return any(self._guessed[_lacking(work)] for work in self._me.queue)

    def lines(self) -> Iterator[Reason]:
        waiting = {work.id: work for work in self._me.queue}
        for number, work in self._works.items():
            name = f"{work.count} {work.what}" if work.design else work.what
            if number in waiting:
                held_up = waiting[number].held_up
                is_slow = not held_up or held_up.code in ("over_limit", "one_character_a_turn")
                yield because(
                    "ahead_work_waits",
                    work=number,
                    what=name,
                    place=work.at,
                    slow=is_slow,
                    lacks=_lacking(waiting[number]),
                    turn=self._last_turn,
                )
            else:
                yield because(
                    "ahead_work",
                    work=number,
                    what=name,
                    place=work.at,
                    first=self._first[number],
                    turn=self._last[number],
                    rough=number in self._rough,
                )


def _lacking(work: Work) -> str:
    """Names the resource, building, deposit or "money" that a queued item waits for, or ""."""
    if not work.held_up:
        return ""
    if work.held_up.code == "short_of_money":
        return "money"
    facts = work.held_up.facts
    return str(facts.get("what") or facts.get("building") or facts.get("deposit") or "")
