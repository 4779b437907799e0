"""Finds the warnings for a receipt by rehearsing the turn with one player's orders.

It uses only the player's view, so it cannot leak a secret. It follows the real turn's steps, but
skips or replaces those that it cannot run.
"""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import msgpack, structs

from pbem.core.adjudication import play_alone
from pbem.core.dice import Dice
from pbem.core.events import Reason, because
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Orders, Problem
from pbem.rulesets.eggplant.factions import economy, harvest
from pbem.rulesets.eggplant.orders import Join, Merge, Sell, Transfer
from pbem.rulesets.eggplant.resolve import STEPS
from pbem.rulesets.eggplant.state import WILD, Army, Character, Faction, Prisoner, State
from pbem.rulesets.eggplant.turn import Turn
from pbem.rulesets.eggplant.view import View

INCOME = 2  # the step's number


def check(view: View, given: Sequence[Order]) -> list[Problem]:
    if view.faction.destroyed:
        return []
    return rehearsal(view, given)[1]


def rehearsal(view: View, given: Sequence[Order]) -> tuple[Turn, list[Problem]]:
    steps: list[Callable[[Turn], None]] = []
    for step in STEPS:
        if step.number == INCOME:
            steps.append(partial(expect_income, view))
        if run := step.run if step.rehearsed else step.stand_in:
            steps.append(run)
    steps.append(partial(_adjust_warnings, view))
    return play_alone(partial(_begin, view), steps, view.faction.id, given)


def _begin(view: View, orders: Orders, dice: Dice) -> Turn:
    turn, me = Turn(imagine(view), orders, dice), view.faction.id
    # The player knows only the name of most rivals, so the steps need not visit them.
    turn.factions = [faction for faction in turn.factions if faction.id == me or faction.characters]
    return turn


def expect_income(view: View, turn: Turn) -> None:
    """Adds one turn's income and harvest to the player's faction, assuming average rolls."""
    me = turn.state.factions[view.faction.id]
    attributes = economy.attributes(turn.rules, me, turn.land[me.id])
    me.treasury += economy.income(turn.rules, attributes.wealth)
    turn.book(me, because("gathered"), goods=harvest.expected(attributes, turn.number - view.turn))


def _adjust_warnings(view: View, turn: Turn) -> None:
    me = turn.state.factions[view.faction.id]
    _warn_of_ended_journeys(turn, me, view)
    _warn_of_held_up_work(turn, me)
    _allow_for_meetings(turn, me)
    _allow_for_good_rolls(turn, view)


def imagine(view: View) -> State:
    """Builds the game state as the player knows it, using only the player's view."""
    me = msgpack.decode(msgpack.encode(view.faction), type=Faction)
    me.knows = view.knows.copy()
    factions = {me.id: me}
    for rival in view.rivals:
        factions[rival.id] = Faction(
            rival.id,
            rival.name,
            rival.race,
            stances={me.id: rival.their_stance},
            destroyed=rival.destroyed,
        )
    for seen in view.knows.characters:
        character = Character(seen.owner, seen.id, seen.name, seen.kind, seen.at, "", 0, 0)
        factions[seen.owner].characters[seen.id] = character
    prisoners = [
        Prisoner(Character(c.owner, c.id, c.name, c.kind, c.held_at, "", 0, 0), c.captor, c.held_at)
        for c in view.captives
    ]
    wild = [Army(seen.owner, seen.id, seen.at) for seen in view.knows.armies if seen.owner in WILD]
    fallen = {rival.id for rival in view.rivals if rival.destroyed}
    regions = {
        place: structs.replace(region, owner="") if region.owner in fallen else region
        for place, region in view.knows.regions.items()
    }
    return State(
        view.rules,
        view.width,
        view.height,
        regions,
        factions,
        wild={army.key: army for army in wild},
        prisoners=prisoners,
        turn=view.turn,
        domination=view.domination,
    )


def _warn_of_ended_journeys(turn: Turn, me: Faction, view: View) -> None:
    """Warns if a character's order would fail, and would also cancel the journey he is on."""
    failed = {id(order) for order, _ in turn.failures}
    for character in view.faction.characters.values():
        order = turn.actions.get(character.key)
        if order and character.route and id(order) in failed:
            turn.fail(
                me.id, order, because("ends_journey", unit=character.id, to=character.route[-1])
            )


def _warn_of_held_up_work(turn: Turn, me: Faction) -> None:
    for work in me.queue:
        if work.held_up and (order := turn.ordered_by.get((me.id, work.id))):
            turn.fail(me.id, order, work.held_up)


def _allow_for_meetings(turn: Turn, me: Faction) -> None:
    """Drops "units are apart" warnings when either unit is moving, since they may meet."""
    units: list[Army | Character] = [*me.armies.values(), *me.characters.values()]
    moving = {unit.id for unit in units if unit.route}
    moving |= {c.id for c in me.characters.values() if c.army in moving}
    failures, turn.failures = turn.failures, []
    for order, reason in failures:
        if reason.code != "apart" or moving.isdisjoint(reason.facts.values()):
            turn.failures.append((order, reason))
        elif isinstance(order, Join | Merge | Transfer):
            # A forecast will try the order again after movement.
            turn.waiting[me.id].append(order)


def _allow_for_good_rolls(turn: Turn, view: View) -> None:
    """Removes the warnings about missing goods that a good harvest could supply."""
    attributes = view.forecast.attributes
    average = harvest.expected(attributes, 1)
    luck = {name: most - average[name] for name, most in harvest.best(attributes).items()}

    def may_be_enough(order: Order, reason: Reason) -> bool:
        amount = int(reason.facts.get("amount", 0))
        if reason.code == "short_of_resource":
            return amount <= luck.get(str(reason.facts["what"]), 0)
        if isinstance(order, Sell) and reason.code in ("only_so_many", "none_in_store"):
            return (order.amount or 1) - amount <= luck.get(str(reason.facts["what"]), 0)
        return False

    turn.failures = [failure for failure in turn.failures if not may_be_enough(*failure)]
