"""Works out an army's strength and upkeep, adds and removes troops, and finds troop designs."""

from collections import Counter
from collections.abc import Iterable

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.orders.matching import find, look_up
from pbem.rulesets.eggplant.rules import Rules, troops
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.rules.troops import NIGHT, NOCTURNAL, Design
from pbem.rulesets.eggplant.state import Army, Faction, SeenArmy, SeenTroops, Stack


def strength(rules: Rules, stacks: Iterable[Stack]) -> int:
    return sum(troops.troop_strength(rules.troops, s.design) * s.count for s in stacks)


def strength_by_owner(rules: Rules, armies: Iterable[Army]) -> Counter[str]:
    strengths: Counter[str] = Counter()
    for army in armies:
        strengths[army.owner] += strength(rules, army.stacks)
    return strengths


def upkeep(rules: Rules, stacks: Iterable[Stack]) -> int:
    return sum(troops.upkeep(rules.troops, s.design) * s.count for s in stacks)


def as_seen(rules: Rules, army: Army) -> SeenArmy:
    seen = tuple(SeenTroops(s.design.name, s.design.element, s.count) for s in army.stacks)
    ts = strength(rules, army.stacks)
    return SeenArmy(army.owner, army.id, army.at, ts, seen, army.name)


def add_troops(army: Army, design: Design, count: int) -> None:
    for stack in army.stacks:
        if stack.design == design:
            stack.count += count
            return
    army.stacks.append(Stack(design, count))


def remove_troops(army: Army, stack: Stack, count: int) -> None:
    stack.count -= count
    army.stacks = [kept for kept in army.stacks if kept.count]


def pick_troops(army: Army, name: str, count: int | None) -> list[Stack] | Reason:
    """Picks up to `count` troops from the army, and returns them as new stacks.

    `name` says which kind to pick, such as "Pikemen". The army is not changed.
    """
    designs = [stack.design for stack in army.stacks]
    found = look_up(name, [*(d.name for d in designs), *(d.element for d in designs)], "")
    if isinstance(found, Reason):
        return because("no_such_troops", army=army.id, name=name, hint=found.facts["hint"])
    # The name may be a design, or a basic type such as Pikemen.
    by_name = [stack for stack in army.stacks if stack.design.name == found]
    stacks = by_name or [stack for stack in army.stacks if stack.design.element == found]
    left = sum(stack.count for stack in stacks) if count is None else count
    picked = []
    for stack in stacks:
        if taken := min(stack.count, left):
            picked.append(Stack(stack.design, taken))
            left -= taken
    return picked


def without(stacks: Iterable[Stack], gone: Iterable[Stack]) -> list[Stack]:
    fewer = {stack.design: stack.count for stack in gone}
    left = [Stack(stack.design, stack.count - fewer.get(stack.design, 0)) for stack in stacks]
    return [stack for stack in left if stack.count]


def racial_design(
    faction: Faction, name: str, element: str, race: str = "", **grades: str
) -> Design:
    """Makes a troop design. Its race is the faction's own, unless `race` names another."""
    features = {NIGHT: TraitName.NIGHT_VISION, NOCTURNAL: TraitName.NOCTURNAL_RACE}
    return Design(
        name,
        element,
        troops=grades.get("troops", troops.AVERAGE),
        equipment=grades.get("equipment", troops.BASIC),
        features=tuple(feature for feature, trait in features.items() if faction.level(trait)),
        race=race or faction.race,
    )


def open_elements(rules: Rules, faction: Faction) -> list[str]:
    return [
        name
        for name, element in rules.troops.elements.items()
        if faction.habitat in element.raised_by and faction.may_buy(element)
    ]


def split_race(rules: Rules, faction: Faction, name: str) -> tuple[str, str]:
    """Splits a name such as "dwarves Pikemen" into ("dwarves", "Pikemen")."""
    if not faction.other_races:
        return faction.race, name
    words, elements = name.split(), rules.troops.elements
    races = faction.races
    for length in range(len(words) - 1, 0, -1) if not find(name, elements) else ():
        if race := find(" ".join(words[:length]), faction.races):
            races, name = [race, *races], " ".join(words[length:])
            break
    element = elements.get(find(name, elements) or "")
    # If no race was named, pick the first that can raise these troops.
    return next((r for r in races if element and element.is_for([r])), races[0]), name


def element_named(rules: Rules, faction: Faction, name: str) -> str | Reason:
    element = look_up(name, rules.troops.elements, "kind of troops")
    if isinstance(element, Reason) or element in open_elements(rules, faction):
        return element
    return because("cannot_raise", element=element)


def design_named(rules: Rules, faction: Faction, name: str) -> Design | Reason:
    """Looks up one of the faction's troop designs, or a basic type such as Pikemen."""
    race, rest = split_race(rules, faction, name)
    wanted = name if find(name, faction.designs) else rest
    found = look_up(wanted, [*faction.designs, *rules.troops.elements], "kind of troops")
    if isinstance(found, Reason):
        return found
    if found in faction.designs:
        return faction.designs[found]
    element = element_named(rules, faction, found)
    if isinstance(element, Reason):
        return element
    called = element if race == faction.race else f"{race.title()} {element}"
    return racial_design(faction, called, element, race=race)
