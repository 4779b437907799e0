"""Step 3. Factions pay upkeep, or lose what they cannot pay for."""

from collections.abc import Mapping
from fractions import Fraction

from pbem.core.events import because
from pbem.rulesets.eggplant.armies import casualties, forces
from pbem.rulesets.eggplant.events.economy import Deserted, FellIntoRuin, QualityLost
from pbem.rulesets.eggplant.factions import economy
from pbem.rulesets.eggplant.map import ownership
from pbem.rulesets.eggplant.rules import MONEY, troops
from pbem.rulesets.eggplant.state import Army, Faction, Stack
from pbem.rulesets.eggplant.turn import Turn


def pay_in_money(turn: Turn, faction: Faction) -> None:
    rules = turn.rules
    famine = rules.economy.famine_upkeep if faction.id in turn.starving else 1
    percent = 100 - turn.upkeep_saved.get(faction.id, 0)

    def due() -> int:
        armies = economy.army_upkeep(rules, faction) * famine
        return (armies + economy.building_upkeep(rules, turn.land[faction.id])) * percent // 100

    bill = due()
    if bill > faction.treasury:
        # The shortfall in terms of the upkeep in the tables, before famine and Administration.
        _disband(turn, faction, Fraction((bill - faction.treasury) * 100, percent * famine))
        for place, region in list(turn.land[faction.id].items()):
            for name in region.buildings:
                if rules.buildings[name].upkeep and due() > faction.treasury:
                    ownership.destroy_buildings(turn, place, [name])
                    turn.tell(FellIntoRuin(name, place, MONEY), faction.id)
        bill = min(due(), faction.treasury)
    turn.book(faction, because("upkeep"), -bill)


def _disband(turn: Turn, faction: Faction, shortfall: Fraction) -> None:
    """Disbands troops to cut the faction's upkeep by `shortfall`."""
    rules = turn.rules.troops

    def burden(stack: Stack) -> tuple[Fraction, int]:
        upkeep = troops.upkeep(rules, stack.design)
        return Fraction(upkeep, max(troops.money_cost(rules, stack.design), 1)), upkeep

    stacks = [(army, stack) for army in faction.armies.values() for stack in army.stacks]
    leaving: list[tuple[Army, Stack, int]] = []
    # The troops with the highest ratio of upkeep to price go first.
    for army, stack in sorted(stacks, key=lambda pair: burden(pair[1]), reverse=True):
        each = troops.upkeep(rules, stack.design)
        if shortfall > 0 and each:
            count = min(stack.count, -(-shortfall // each))
            leaving.append((army, stack, count))
            shortfall -= count * each
    # The last troops chosen may save more than is needed. The spare money keeps some of the rest.
    for army, stack, count in reversed(leaving):
        each = troops.upkeep(rules, stack.design)
        kept = min(count, max(-shortfall // each, 0))
        shortfall += kept * each
        _desert(turn, army, stack, count - kept, MONEY)
    for army in {army.id: army for army, _, _ in leaving}.values():
        casualties.after_losses(turn, army)


def _desert(turn: Turn, army: Army, stack: Stack, count: int, lacking: str) -> None:
    if count:
        forces.remove_troops(army, stack, count)
        turn.tell(Deserted(army.id, stack.design.name, count, lacking), army.owner)


def pay_in_kind(turn: Turn, faction: Faction) -> None:
    """Pays the part of a faction's upkeep that costs goods rather than money.

    If the goods run out, the faction loses whatever went unpaid: troops, a building, or a
    character's special quality.
    """
    rules = turn.rules
    for army in list(faction.armies.values()):
        _feed_troops(turn, faction, army)
    for place, region in list(turn.land[faction.id].items()):
        for name in region.buildings:
            if lacking := _pay(turn, faction, name, rules.buildings[name].resource_upkeep, 1)[1]:
                ownership.destroy_buildings(turn, place, [name])
                turn.tell(FellIntoRuin(name, place, lacking), faction.id)
    for character in faction.characters.values():
        for name in [name for name in character.qualities if name in rules.qualities]:
            if lacking := _pay(turn, faction, name, rules.qualities[name].resource_upkeep, 1)[1]:
                character.qualities.remove(name)
                turn.tell(QualityLost(character.id, name, lacking), faction.id)


def _feed_troops(turn: Turn, faction: Faction, army: Army) -> None:
    deserted = False
    for stack in list(army.stacks):
        each = troops.resource_upkeep(turn.rules.troops, stack.design)
        paid_for, lacking = _pay(turn, faction, stack.design.name, each, stack.count)
        if lacking:
            _desert(turn, army, stack, stack.count - paid_for, lacking)
            deserted = True
    if deserted:
        casualties.after_losses(turn, army)


def _pay(
    turn: Turn, faction: Faction, what: str, each: Mapping[str, int], count: int
) -> tuple[int, str]:
    """Pays upkeep in goods for `count` items, or for as many as the faction can afford.

    Returns how many it paid for, and the good that ran out ("" if none did).
    """
    if not each:
        return count, ""
    lacking = ""
    for name, amount in each.items():
        if amount * count > faction.stock.get(name, 0):
            count, lacking = faction.stock.get(name, 0) // amount, name
    paid = {name: -amount * count for name, amount in each.items()}
    turn.book(faction, because("upkeep_of", what=what), goods=paid)
    return count, lacking
