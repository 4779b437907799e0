"""Step 6. Casts rituals in random order. A ritual that cannot be cast costs nothing."""

from collections.abc import Mapping

from pbem.core.errors import closest
from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.armies import forces, raiders, travel
from pbem.rulesets.eggplant.events.magic import (
    DispelTried,
    EnchantmentEnded,
    MoraleMoved,
    RitualCast,
    TroopsJoined,
)
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.orders import Cast
from pbem.rulesets.eggplant.orders.matching import find, look_up
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rolls import quick_contest, target
from pbem.rulesets.eggplant.rules.magic_and_events import Ritual
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import MONSTERS, Army, Character, Faction, Stack
from pbem.rulesets.eggplant.steps.routing import bars_armies
from pbem.rulesets.eggplant.turn import Turn

DISPEL = "Dispel"


def cast_rituals(turn: Turn) -> None:
    for faction, caster, order in turn.acting_by_lot("ritual order", Cast):
        verb, _, rest = order.ritual.partition(" ")
        if verb.casefold() == DISPEL.casefold():
            reason = _dispel(turn, faction, caster, rest)
        else:
            reason = _cast(turn, faction, caster, order)
        if reason:
            turn.fail(faction.id, order, reason)


def _cast(turn: Turn, faction: Faction, caster: Character, order: Cast) -> Reason | None:
    rituals = turn.rules.castable
    name = look_up(order.ritual, [*rituals, DISPEL] if turn.rules.has_magic else [], "ritual")
    if isinstance(name, Reason):
        return name
    if name == DISPEL:
        return _dispel(turn, faction, caster, "")
    ritual = rituals[name]
    place = _target_place(turn, faction, caster, ritual, order.place)
    if isinstance(place, Reason):
        return place
    if reason := (
        _why_not_perform(turn, faction, caster, name, ritual)
        or _why_not_summon(turn, faction, caster, ritual, order.into)
        or _why_not_enchant(turn, name)
    ):
        return reason

    _pay(turn, faction, name, ritual)
    turn.tell(RitualCast(caster.id, caster.name, name, place), faction.id)
    if ritual.summons:
        army = faction.armies.get(order.into or caster.army)
        if order.into and not army:
            army = turn.add_army(Army(faction.id, order.into, caster.at))
        enlist(turn, faction, army, caster.at, _summoned(ritual))
    if ritual.sends:
        raiders.send(turn, MONSTERS, ritual.sends, place)
        turn.glimpsed[faction.id].append(place)
    if ritual.enchantment:
        faction.enchantments.append(name)
    _move_morale(turn, faction, name, ritual.morale)
    if owner := turn.state.factions.get(turn.regions[place].owner):
        _move_morale(turn, owner, name, ritual.their_morale)
    return None


def _move_morale(turn: Turn, faction: Faction, ritual: str, change: int) -> None:
    if change:
        turn.shift_morale(faction, change)
        turn.tell(MoraleMoved(ritual, faction.morale), faction.id)


def _target_place(
    turn: Turn, faction: Faction, caster: Character, ritual: Ritual, named: str
) -> Place | Reason:
    if not named:
        return because("ritual_needs_place") if ritual.is_aimed else caster.at
    place = lookup.place_named(turn, faction, named)
    if isinstance(place, Reason):
        return place
    if not ritual.is_aimed:
        return place if place == caster.at else because("ritual_is_local", place=caster.at)
    fits = not ritual.sends or raiders.troops_for(turn, ritual.sends, place)
    return place if fits else because("no_footing", place=place)


def _why_not_perform(
    turn: Turn, faction: Faction, caster: Character, name: str, ritual: Ritual
) -> Reason | None:
    if ritual.quality not in caster.qualities:
        return because("cannot_cast", character=caster.id, quality=ritual.quality, ritual=name)
    region = turn.regions[caster.at]
    if ritual.building and (region.owner != faction.id or ritual.building not in region.buildings):
        return because("ritual_needs_building", character=caster.id, building=ritual.building)
    if ritual.cost > faction.treasury:
        return because("ritual_needs_money", needed=ritual.cost, held=faction.treasury)
    for goods, needed in ritual.resources.items():
        if needed > (held := faction.stock.get(goods, 0)):
            return because("ritual_needs_goods", goods=goods, needed=needed, held=held)
    return None


def _summoned(ritual: Ritual) -> list[Stack]:
    return [Stack(Design(element, element), number) for element, number in ritual.summons.items()]


def _why_not_summon(
    turn: Turn, faction: Faction, caster: Character, ritual: Ritual, into: str
) -> Reason | None:
    if not ritual.summons:
        return because("summons_nothing") if into else None
    army = faction.armies.get(into or caster.army)
    if army and army.at != caster.at:
        return because("not_together", first=caster.id, second=army.id)
    company = army.stacks if army else []
    if not can_stand(turn, [*company, *_summoned(ritual)], caster.at):
        return because("no_footing", place=caster.at)
    region = turn.regions[caster.at]
    if region.town and bars_armies(turn, region.owner, faction.id, caster.at):
        return because("town_closed", place=caster.at, faction=region.owner)
    if ritual.unique:
        for army in turn.all_armies():
            for stack in army.stacks:
                if stack.design.element in ritual.summons:
                    return because("already_summoned", element=stack.design.element)
    return None


def can_stand(turn: Turn, stacks: list[Stack], place: Place) -> bool:
    region, gait = turn.regions[place], travel.army_gait(turn.rules, stacks)
    on_land = turn.rules.terrain[region.terrain].medium == "land"
    return gait.enters_land if on_land else gait.can_stop(region)


def enlist(
    turn: Turn, faction: Faction, army: Army | None, place: Place, stacks: list[Stack]
) -> None:
    """Adds summoned or volunteer troops to `army`. If `army` is None, they form a new army."""
    army = army or turn.add_army(Army(faction.id, lookup.unused_army_number(faction), place))
    for stack in stacks:
        forces.add_troops(army, stack.design, stack.count)
    turn.tell(TroopsJoined(army.id, place, {s.design.name: s.count for s in stacks}), faction.id)


def _keeper(turn: Turn, enchantment: str) -> Faction | None:
    return next((faction for faction in turn.factions if enchantment in faction.enchantments), None)


def _why_not_enchant(turn: Turn, name: str) -> Reason | None:
    keeper = _keeper(turn, name)
    return because("already_in_force", enchantment=name, faction=keeper.id) if keeper else None


def _pay(turn: Turn, faction: Faction, name: str, ritual: Ritual) -> None:
    turn.book(faction, because("ritual", ritual=name), -ritual.cost, spent(ritual.resources))


def spent(goods: Mapping[str, int]) -> dict[str, int]:
    return {name: -amount for name, amount in goods.items()}


def _dispel(turn: Turn, faction: Faction, caster: Character, named: str) -> Reason | None:
    """Carries out an attempt to dispel an enchantment, or returns why it cannot be made."""
    magic = turn.rules.magic
    name = find(named, magic.enchantments)
    if not name:
        return because("dispel_what", hint=closest(named, magic.enchantments))
    keeper = _keeper(turn, name)
    # Any character can end his own faction's enchantment, at no cost.
    if keeper is not faction:
        if not magic.dispel.enabled:
            return because("no_dispelling")
        if reason := _why_not_perform(turn, faction, caster, DISPEL, magic.dispel):
            return reason
        # Not a failed order: the order check cannot tell what others have in force.
        if keeper is None:
            turn.tell(DispelTried(caster.id, caster.name, name, None), faction.id)
            return None
        _pay(turn, faction, DISPEL, magic.dispel)
        dice = turn.dice("dispel", caster.key)
        contest = quick_contest(dice, target(caster.will), target(magic.enchantment_will))
        turn.tell(DispelTried(caster.id, caster.name, name, contest), faction.id)
        if contest.margin <= 0:
            return None
    keeper.enchantments.remove(name)
    turn.announce(EnchantmentEnded(name, keeper.id, faction.id))
    return None
