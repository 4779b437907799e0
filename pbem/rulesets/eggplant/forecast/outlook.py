"""Forecasts what a faction's orders will do over the next few turns.

It runs the real turn's steps on the world as the player knows it. It assumes that:
- everybody else stands still, and the player gives no new orders;
- rolls are average, and the likelier side wins each battle;
- unseen land is easy to cross.
"""

from collections.abc import Iterator, Sequence

from pbem.core.events import Reason, because
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Forecast
from pbem.rulesets.eggplant.check import expect_income, rehearsal
from pbem.rulesets.eggplant.events.economy import Booked
from pbem.rulesets.eggplant.forecast.encounters import Encounters
from pbem.rulesets.eggplant.forecast.journeys import Journeys, units_of
from pbem.rulesets.eggplant.forecast.works import Works
from pbem.rulesets.eggplant.resolve import STEPS
from pbem.rulesets.eggplant.state import Faction, Stance
from pbem.rulesets.eggplant.steps import (
    agendas,
    briefing,
    closing,
    conquest,
    movement,
    opening,
    organising,
)
from pbem.rulesets.eggplant.turn import Turn
from pbem.rulesets.eggplant.view import View

MOST_TURNS = 12
# The rehearsed steps from upkeep to the briefing of units, and those in which characters act.
_UP_TO_BRIEFING = [step.run for step in STEPS if step.rehearsed and 3 <= step.number <= 5]
_ACTIONS = [step.run for step in STEPS if step.rehearsed and 6 <= step.number <= 8]


def forecast(view: View, given: Sequence[Order]) -> Forecast:
    if view.faction.destroyed:
        return Forecast([], [])
    turn, problems = rehearsal(view, given)
    return Forecast(problems, _Future(view, turn).outlook())


class _Future:
    def __init__(self, view: View, rehearsed: Turn) -> None:
        self.view, self.turn = view, rehearsed
        self.me = rehearsed.state.factions[view.faction.id]
        self.encounters = Encounters(view, self.me)
        self.journeys = Journeys(self.me)
        self.works = Works(view, self.me, rehearsed)
        self.failures: list[Reason] = []
        rehearsed.failures = []  # the receipt warns of these already

    def outlook(self) -> list[Reason]:
        money = self._money()
        # The rehearsal has made this turn's declarations, but they do not hold until the next.
        declared = self._set_stances(self.turn.stances_in_force)
        self._march()
        self._set_stances(declared)
        before = None
        while self.turn.number < self.view.turn + MOST_TURNS and self._has_more_to_do():
            now = _progress(self.me)
            if now == before and not self.works.awaits_goods():
                break
            before = now
            self._begin_next_turn()
            self._march()
        return [*money, *self.journeys.lines(), *self.failures, *self.works.lines()]

    def _set_stances(self, stances: dict[str, dict[str, Stance]]) -> dict[str, dict[str, Stance]]:
        """Replaces the factions' stances with `stances`, and returns the old ones."""
        factions = self.turn.state.factions
        before = {handle: factions[handle].stances for handle in stances}
        for handle, own in stances.items():
            factions[handle].stances = own
        return before

    def _money(self) -> list[Reason]:
        """Returns the forecast's lines about the treasury, and about sales that depend on luck."""
        booked = [n.event for n in self.turn.notices if isinstance(n.event, Booked)]
        left = dict(self.view.faction.stock)
        sales = []
        for entry in (entry for entry in booked if entry.cause.code != "gathered"):
            for name, amount in entry.goods.items():
                left[name] = left.get(name, 0) + amount
                # Too little is in store, so the sale depends on this turn's rolls.
                if entry.cause.code == "sale" and left[name] < 0:
                    sales.append(
                        because("ahead_sale", what=name, amount=-amount, money=entry.money)
                    )
        stewards = {"Finance", "Administration"}
        is_rolled_for = any(
            c.at == self.view.faction.capital and not stewards.isdisjoint(c.skills)
            for c in self.me.characters.values()
        )
        treasury = because(
            "ahead_treasury", money=self.me.treasury, rough=bool(sales), at_least=is_rolled_for
        )
        return [treasury, *sales]

    def _has_more_to_do(self) -> bool:
        me = self.me
        is_busy = any(u.route or u.goal or u.agenda for u in units_of(me))
        has_intent = any(army.intent for army in me.armies.values())
        return bool(is_busy or has_intent or me.queue or me.kept_orders or self.turn.wars_to_come)

    def _begin_next_turn(self) -> None:
        """Starts the forecast's next turn, and plays it up to movement. No new orders are given."""
        closing.expire_effects(self.turn, self.me)
        turn = self.turn = Turn(self.turn.state, {}, self.turn.dice)
        turn.factions = [self.me]
        opening.begin_turn(turn)
        # Money matters only while there is something to pay for or an order to obey.
        if self.me.queue or turn.waiting[self.me.id]:
            expect_income(self.view, turn)
            for step in _UP_TO_BRIEFING:
                step(turn)
        else:
            briefing.brief_units(turn)
        if turn.actions:
            for step in _ACTIONS:
                step(turn)
        self.works.note(turn, self.encounters.uncertain)

    def _march(self) -> None:
        """Plays the rest of the turn: movement, battles and claims (steps 9 to 11)."""
        turn = self.turn
        turn.factions, turn.notices = [self.me], []
        self.encounters.add_what_lies_ahead(turn)
        movement.move_other_troops(turn)  # as nobody else moves, step 9 need not go first
        agendas.arrive(turn)
        organising.organise(turn, last_chance=True)
        conquest.provoke_garrisons(turn)
        battles = self.encounters.fight(turn)
        conquest.claim_and_raze(turn)
        agendas.close_agendas(turn)
        self.journeys.note(turn, battles, self.encounters.unseen)
        self.failures += _foreseeable_failures(turn)


def _foreseeable_failures(turn: Turn) -> Iterator[Reason]:
    """Yields a forecast line for each order that fails because of where its units are."""
    for order, why in turn.failures:
        text, number, facts = order.text, turn.number, why.facts
        if why.code == "apart":
            units = f"{facts['first']} and {facts['second']}"
            yield because("ahead_apart", order=text, turn=number, units=units)
        elif why.code in ("no_way", "no_route"):
            yield because("ahead_no_way", order=text, turn=number, place=facts["place"])


def _progress(faction: Faction) -> object:
    """Returns a snapshot of the faction's units and queue, to tell whether a turn changed them."""
    units = [
        (unit.id, unit.at, len(unit.agenda.then) if unit.agenda else None)
        for unit in units_of(faction)
    ]
    return units, [(w.id, w.count, w.ready, w.paid, dict(w.supplied)) for w in faction.queue]
