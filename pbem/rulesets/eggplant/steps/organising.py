"""The orders NAME, PLAN, TRANSFER, MERGE, DISBAND, JOIN and LEAVE.

They are tried three times: before step 1, after recruits appear, and after armies move.
"""

from collections.abc import Mapping

from msgspec import structs

from pbem.core.events import Reason, because
from pbem.core.parsing.words import stem
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import forces, travel
from pbem.rulesets.eggplant.armies.casualties import at_sea
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.orders.matching import find, is_unit
from pbem.rulesets.eggplant.state import Army, Character, Faction, Stack
from pbem.rulesets.eggplant.turn import Handler, Turn

MOST_KEPT = 200

# Failures that a new town, recruits or a march may yet put right.
_TOO_EARLY = (
    "no_such_army",
    "no_such_character",
    "no_such_unit",
    "no_such_troops",
    "no_town_there",
    "apart",
    "would_drown",
)


def organise(turn: Turn, *, last_chance: bool = False) -> None:
    for faction in turn.factions:
        for order in turn.take(faction, *_HANDLERS):
            reason = carry_out(turn, faction, order)
            if reason and reason.code in _TOO_EARLY and not last_chance:
                turn.waiting[faction.id].append(order)
            elif reason:
                keep_or_fail(turn, faction, order, reason)


def carry_out(turn: Turn, faction: Faction, order: orders.ForUnit) -> Reason | None:
    return _HANDLERS[type(order)](turn, faction, order)


def keep_or_fail(turn: Turn, faction: Faction, order: orders.ForUnit, reason: Reason) -> None:
    """Keeps an order for later if its unit is still being recruited or hired.

    Any other order fails with `reason`. A faction may keep at most `MOST_KEPT` orders.
    """
    missing = reason.code in ("no_such_army", "no_such_character")
    unit = next(iter(reason.facts.values())) if missing else None
    if not (unit and isinstance(order, orders.UnitOrder) and unit in lookup.queued_units(faction)):
        turn.fail(faction.id, order, reason)
    elif len(faction.kept_orders) >= MOST_KEPT:
        turn.fail(faction.id, order, because("too_many_kept", most=MOST_KEPT))
    else:
        same = order.slot() or order.text
        faction.kept_orders = [o for o in faction.kept_orders if (o.slot() or o.text) != same]
        faction.kept_orders.append(order)


def rename(turn: Turn, faction: Faction, order: orders.Rename) -> Reason | None:
    if order.name[0].isdigit() or any(is_unit(order.name.upper(), letter) for letter in "AC"):
        return because("name_like_a_number", name=order.name)
    unit = lookup.unit_named(faction, order.who)
    if isinstance(unit, Reason):
        by_number = unit.code != "no_such_unit"
        return unit if by_number else _rename_town(turn, faction, order)
    namesake = lookup.unit_called(faction, order.name)
    if namesake and namesake is not unit:
        return because("name_in_use", name=order.name)
    unit.name = order.name
    if isinstance(unit, Army):
        faction.army_names[stem(unit.name)] = unit.id
    return None


def _rename_town(turn: Turn, faction: Faction, order: orders.Rename) -> Reason | None:
    place = lookup.own_town_named(turn, faction, order.who)
    if isinstance(place, Reason):
        return place
    towns = {at: region.town for at, region in turn.land[faction.id].items() if region.town}
    if find(order.name, (town.name for at, town in towns.items() if at != place)):
        return because("name_in_use", name=order.name)
    turn.change(place, town=structs.replace(towns[place], name=order.name))
    return None


def set_plan(turn: Turn, faction: Faction, order: orders.SetPlan) -> Reason | None:
    army = lookup.army_named(faction, order.who)
    if isinstance(army, Reason):
        return army
    army.plan = order.plan
    return None


def transfer(turn: Turn, faction: Faction, order: orders.Transfer) -> Reason | None:
    source = lookup.army_named(faction, order.who)
    if isinstance(source, Reason):
        return source
    if order.to == source.id:
        return because("same_unit")
    target = faction.armies.get(order.to)
    if target and target.at != source.at:
        return because("apart", first=source.id, second=target.id)
    picked = forces.pick_troops(source, order.design, order.count)
    if isinstance(picked, Reason):
        return picked
    left = forces.without(source.stacks, picked)
    if _sinks(turn, source, left) or _sinks(
        turn, source, picked + (target.stacks if target else [])
    ):
        return because("would_drown")

    _hand_over(turn, source, target or turn.add_army(Army(faction.id, order.to, source.at)), picked)
    return _why_fewer(order.count, picked)


def merge(turn: Turn, faction: Faction, order: orders.Merge) -> Reason | None:
    source, target = lookup.army_named(faction, order.who), lookup.army_named(faction, order.into)
    if isinstance(source, Reason):
        return source
    if isinstance(target, Reason):
        return target
    if source is target:
        return because("same_unit")
    if source.at != target.at:
        return because("apart", first=source.id, second=target.id)
    _hand_over(turn, source, target, source.stacks)
    return None


def _hand_over(turn: Turn, source: Army, target: Army, picked: list[Stack]) -> None:
    """Moves the `picked` troops from `source` to `target`, and removes `source` if it is empty."""
    if source.key in turn.paths:  # the troops still count as having marched or landed
        turn.paths.setdefault(target.key, list(turn.paths[source.key]))
    for stack in picked:
        forces.add_troops(target, stack.design, stack.count)
    source.stacks = forces.without(source.stacks, picked)
    if not source.stacks:
        for character in turn.riders(source):
            character.army = target.id
        turn.remove_army(source)


def disband(turn: Turn, faction: Faction, order: orders.Disband) -> Reason | None:
    unit = lookup.unit_named(faction, order.who)
    if isinstance(unit, Reason):
        return unit
    if isinstance(unit, Character):
        if unit.id == faction.leader:
            return because("keep_leader")
        turn.remove_character(unit)
        return None
    picked = forces.pick_troops(unit, order.design, order.count) if order.design else unit.stacks
    if isinstance(picked, Reason):
        return picked
    left = forces.without(unit.stacks, picked)
    strands_riders = not left and turn.riders(unit) and not _swims_here(turn, faction, unit)
    if strands_riders or _sinks(turn, unit, left):
        return because("would_drown")
    unit.stacks = left
    if not left:
        turn.remove_army(unit)
    return _why_fewer(order.count, picked)


def join(turn: Turn, faction: Faction, order: orders.Join) -> Reason | None:
    character = lookup.character_named(faction, order.who)
    army = lookup.army_named(faction, order.army)
    if isinstance(character, Reason):
        return character
    if isinstance(army, Reason):
        return army
    if character.at != army.at:
        return because("apart", first=character.id, second=army.id)
    character.army = army.id
    if character.route or character.goal:
        character.drop_orders()
    return None


def leave(turn: Turn, faction: Faction, order: orders.Leave) -> Reason | None:
    character = lookup.character_named(faction, order.who)
    if isinstance(character, Reason):
        return character
    if not _swims_here(turn, faction, character):
        return because("would_drown")
    character.army = ""
    return None


def _swims_here(turn: Turn, faction: Faction, unit: Army | Character) -> bool:
    return faction.habitat != "land" or not at_sea(turn, unit.at)


def _sinks(turn: Turn, army: Army, stacks: list[Stack]) -> bool:
    return at_sea(turn, army.at) and travel.spare_room(turn.rules, stacks) < 0


def _why_fewer(wanted: int | None, picked: list[Stack]) -> Reason | None:
    found = sum(stack.count for stack in picked)
    if wanted is None or found == wanted:
        return None
    return because("only_so_many", amount=found, what=picked[0].design.name)


_HANDLERS: Mapping[type[orders.ForUnit], Handler] = {
    orders.Rename: rename,
    orders.SetPlan: set_plan,
    orders.Transfer: transfer,
    orders.Merge: merge,
    orders.Disband: disband,
    orders.Join: join,
    orders.Leave: leave,
}
