"""Step 5. Adds the troops and characters whose cost was fully paid last turn."""

from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.events.economy import Hired, Recruited
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.factions.characters import new_character
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import Army, Faction, Work
from pbem.rulesets.eggplant.turn import Turn


def recruit_troops(turn: Turn) -> None:
    for faction in turn.factions:
        for work in [work for work in faction.queue if work.kind != "building" and work.ready]:
            if work.design:
                _muster(turn, faction, work, work.design)
            else:
                _hire(turn, faction, work)
            work.count, work.ready = work.count - work.ready, 0
        faction.queue = [work for work in faction.queue if work.count]


def _muster(turn: Turn, faction: Faction, work: Work, design: Design) -> None:
    army = faction.armies.get(work.unit) if work.unit else _idle_army(turn, faction, work, design)
    if army is None or army.at != work.at:  # there is nobody in town to join
        number = work.unit if work.unit and not army else lookup.unused_army_number(faction)
        army = turn.add_army(Army(faction.id, number, work.at))
    forces.add_troops(army, design, work.ready)
    turn.tell(Recruited(design.name, work.ready, work.at, army.id), faction.id)


def _idle_army(turn: Turn, faction: Faction, work: Work, design: Design) -> Army | None:
    """Finds an idle army in the recruits' town for them to join."""
    elements = turn.rules.troops.elements
    journeys = orders.Move | orders.Attack | orders.Scout | orders.Sequence
    marching = {order.who for order in turn.waiting[faction.id] if isinstance(order, journeys)}
    for army in turn.armies_at(work.at):
        is_fleet = any(elements[stack.design.element].ship for stack in army.stacks)
        staying = not (army.route or army.goal or army.agenda or {army.id, army.name} & marching)
        # Ships join only a fleet, and other troops join only an army without ships.
        if army.owner == faction.id and staying and is_fleet == elements[design.element].ship:
            return army
    return None


def _hire(turn: Turn, faction: Faction, work: Work) -> None:
    dice = turn.dice("hire", faction.id)
    character = new_character(turn.rules, dice, faction, work.what, work.unit, work.at)
    faction.characters[character.id] = character
    rolled = turn.rules.classes[work.what].rolled
    added = {skill: character.skills[skill] - base for skill, base in rolled.items()}
    turn.tell(Hired(character.id, character.name, work.what, work.at, added), faction.id)
