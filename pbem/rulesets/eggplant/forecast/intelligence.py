"""Builds a battle's two sides and its battlefield from what a player has seen."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from msgspec import structs

from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.battle.lineup import Held, Officer
from pbem.rulesets.eggplant.battle.question import Party
from pbem.rulesets.eggplant.factions.characters import as_officer
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import FORT, Rules
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.rules.troops import AVERAGE, BASIC, Design
from pbem.rulesets.eggplant.state import WILD, Army, Faction, LastSeen, Region, SeenArmy, Stack
from pbem.rulesets.eggplant.steps.sieges import town_defence
from pbem.rulesets.eggplant.view import View

# A rival's skills are secret, so one who is seen with an army is taken to be this good.
GUESSED_SKILL = 12
_GUESSED_COMMANDER = Officer(
    "Commander", dict.fromkeys(("Strategy", "Leadership"), GUESSED_SKILL), fortitude=10
)


def sightings(view: View) -> list[LastSeen]:
    """Each foreign army that the faction sees or remembers, as it was last seen."""
    return [*(LastSeen(army, view.turn) for army in view.knows.armies), *view.knows.out_of_sight]


def last_seen_in(view: View) -> dict[Place, list[LastSeen]]:
    """Maps each region to the foreign armies that were last seen there and may still be there."""
    found: dict[Place, list[LastSeen]] = defaultdict(list)
    for seen in sightings(view):
        if not seen.has_left:
            found[seen.army.at].append(seen)
    return found


def label(army: SeenArmy) -> str:
    return army.owner if army.owner in WILD else army.key


def guess_stacks(rules: Rules, army: SeenArmy, race: str = "") -> list[Stack]:
    """Guesses a foreign army's troop quality and equipment from its strength.

    Returns the army's stacks with those guesses filled in.
    """

    def graded(troops: str, equipment: str) -> list[Stack]:
        return [
            Stack(Design(seen.name, seen.element, troops, equipment, race=race), seen.count)
            for seen in army.troops
        ]

    plain = graded(AVERAGE, BASIC)
    if forces.strength(rules, plain) == army.ts:
        return plain
    guesses = (graded(*both) for both in product(rules.troops.qualities, rules.troops.equipment))
    return min(guesses, key=lambda stacks: abs(forces.strength(rules, stacks) - army.ts))


def enlist_seen(party: Party, view: View, army: SeenArmy) -> None:
    race = next((rival.race for rival in view.rivals if rival.id == army.owner), "")
    party.race = party.race or race
    party.monsters |= army.owner in WILD
    for stack in guess_stacks(view.rules, army, race):
        party.add_troops(stack.design, stack.count)
    is_led = any((c.owner, c.army) == (army.owner, army.id) for c in view.knows.characters)
    if is_led and not party.officers:
        party.officers.append(_GUESSED_COMMANDER)


def enlist_own(party: Party, faction: Faction, armies: Iterable[Army]) -> None:
    """Adds the faction's armies, and the characters with them, to one side of a battle."""
    party.race, party.racial_enemies = faction.race, faction.subjects(TraitName.RACIAL_ENEMY)
    # Troops that were typed in before the army have no race of their own yet.
    party.stacks = {
        structs.replace(design, race=faction.race) if design.race == party.name else design: count
        for design, count in party.stacks.items()
    }
    for army in armies:
        riders = [c for c in faction.characters.values() if c.army == army.id]
        best = max((c.skills.get("Strategy", 0) for c in riders), default=0)
        leads = not party.stacks or all(best > o.skills.get("Strategy", 0) for o in party.officers)
        # Unless the player typed a plan, use that of the army with the best strategist.
        if leads and not party.plan_words:
            party.plan = army.plan
        for stack in army.stacks:
            party.add_troops(stack.design, stack.count)
        party.officers += [as_officer(rider, faction) for rider in riders]


def walls_of(rules: Rules, region: Region) -> tuple[Held, int | None]:
    """Returns the region's kind of defences and their bonus, such as ("town", 4)."""
    if not region.town:
        return "field", None
    return "fort" if FORT in region.buildings else "town", town_defence(rules, region)
