"""Step 5. Gives each army and character one action for the turn, after recruits have appeared."""

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.state import Agenda, Army, Character, Faction
from pbem.rulesets.eggplant.steps import agendas
from pbem.rulesets.eggplant.steps.organising import keep_or_fail
from pbem.rulesets.eggplant.steps.routing import Unit
from pbem.rulesets.eggplant.turn import Turn

_FOR_ARMIES = orders.Support | orders.Intent | orders.Attack | orders.Merge
_FOR_ANY_UNIT = orders.Move | orders.Halt | orders.Scout


def brief_units(turn: Turn) -> None:
    for faction in turn.factions:
        casts = [_steps_of(order)[0] for order in turn.given(faction.id, orders.ForUnit)]
        summoned = {cast.into for cast in casts if isinstance(cast, orders.Cast) and cast.into}
        briefed = _brief(turn, faction, not_yet=summoned - faction.armies.keys())
        for unit in agendas.units_under_orders(faction):
            if unit.id not in briefed:
                agendas.find_the_way_again(turn, faction, unit)
                agendas.take_next_steps(turn, faction, unit)


def brief_summoned_armies(turn: Turn) -> None:
    """Step 6. Gives orders to the armies that were just summoned by a ritual (CAST ... INTO)."""
    for faction in turn.factions:
        _brief(turn, faction, not_yet=set())


def _brief(turn: Turn, faction: Faction, not_yet: set[str]) -> set[str]:
    """Gives each of a faction's units its orders.

    Returns the ids of the units that got a new action, such as MOVE. Armies in `not_yet` are
    skipped, because their ritual has not summoned them yet.
    """
    briefed, misrouted = set(), set()
    for unit, action in _last_for_each(turn, faction, orders.Action, not_yet):
        if _is_under_way(unit, action):
            continue
        if reason := _assign(turn, faction, unit, action):
            turn.fail(faction.id, action, reason)
            misrouted.add(unit.id)
        else:
            briefed.add(unit.id)
    # Routes are set first, so that a new route cancels an old CLAIM or RAZE but not a new one.
    for unit, intent in _last_for_each(turn, faction, orders.Intent, not_yet):
        if unit.id in misrouted:  # its MOVE failed, so it would take the wrong region
            turn.fail(faction.id, intent, because("route_failed", army=unit.id))
        elif reason := _add_intent(turn, faction, unit, intent):
            turn.fail(faction.id, intent, reason)
    for unit in agendas.units_under_orders(faction):
        if unit.id in briefed:
            agendas.take_next_steps(turn, faction, unit)
    return briefed


def _last_for_each(
    turn: Turn, faction: Faction, kind: type[orders.ForUnit], not_yet: set[str]
) -> list[tuple[Unit, orders.ForUnit]]:
    last: dict[str, tuple[Unit, orders.ForUnit]] = {}
    for order in turn.take(faction, kind):
        if not order.who or order.who in not_yet:  # "" is the local authorities, who interrogate
            turn.waiting[faction.id].append(order)
            continue
        unit = lookup.unit_named(faction, order.who)
        if isinstance(unit, Reason):
            keep_or_fail(turn, faction, order, unit)
            continue
        if reason := why_not_for(unit, order):  # an invalid order must not replace a valid one
            turn.fail(faction.id, order, reason)
            continue
        if unit.id in last and last[unit.id][1] != order:
            turn.fail(
                faction.id, last[unit.id][1], because("replaced", unit=unit.id, by=order.gist)
            )
        last[unit.id] = unit, order
    return list(last.values())


def _steps_of(order: orders.ForUnit) -> list[orders.ForUnit]:
    return [*order.worded_steps()] if isinstance(order, orders.Sequence) else [order]


def why_not_for(unit: Unit, order: orders.ForUnit) -> Reason | None:
    for step in _steps_of(order):
        if isinstance(unit, Character) and isinstance(step, _FOR_ARMIES):
            return because("not_an_army", unit=unit.id)
        if isinstance(unit, Army) and not isinstance(step, _FOR_ARMIES | _FOR_ANY_UNIT):
            return because("not_a_character", unit=unit.id)
    return None


def _is_under_way(unit: Unit, action: orders.ForUnit) -> bool:
    """Whether `action` is a THEN sequence that the unit is already carrying out."""
    # A player may send the same order again. The unit should then carry on, not start over.
    is_sequence = isinstance(action, orders.Sequence)
    return is_sequence and unit.agenda is not None and unit.agenda.order == action.text


def _assign(turn: Turn, faction: Faction, unit: Unit, action: orders.ForUnit) -> Reason | None:
    steps = [step for step in _steps_of(action) if isinstance(step, orders.Step)]
    first = steps[0] if steps else action
    if isinstance(first, orders.Intent):  # as ever, it is done where the present route ends
        assert isinstance(unit, Army)
        unit.intent, unit.razing, unit.agenda = "", "", Agenda(action.text, then=steps)
    elif agendas.waits_for_school(turn, unit, first):
        agendas.stand_down(unit)
        unit.agenda = Agenda(action.text, then=steps)
    elif reason := agendas.begin(turn, faction, unit, first):
        return reason
    elif isinstance(action, orders.Sequence | orders.Attack | orders.Scout):
        unit.agenda = Agenda(action.text, agendas.as_task(turn, faction, steps[0]), steps[1:])
    else:
        unit.agenda = None
    return None


def _add_intent(turn: Turn, faction: Faction, army: Unit, intent: orders.ForUnit) -> Reason | None:
    """Adds a CLAIM or RAZE order to the end of the army's agenda.

    This is for an order that the player wrote on a separate line. If the agenda already ends in a
    CLAIM or RAZE, the new order replaces the old one.
    """
    assert isinstance(intent, orders.Claim | orders.Raze)
    if not (agenda := army.agenda):
        return agendas.begin(turn, faction, army, intent)
    last = agenda.then[-1] if agenda.then else agenda.task
    if isinstance(last, orders.LastStep):
        return because("nothing_can_follow", army=army.id, step=last.gist)
    if not isinstance(last, orders.Intent):
        agenda.then.append(intent)
    elif agenda.then:
        agenda.then[-1] = intent
    else:
        return agendas.begin(turn, faction, army, intent)
    return None
