"""Finds the inconsistencies in a state that a GM has edited."""

import re
from collections.abc import Collection, Iterable, Iterator

from pbem.core.errors import did_you_mean
from pbem.core.scenario import choices_for
from pbem.rulesets.eggplant.factions.lookup import is_coordinates
from pbem.rulesets.eggplant.orders import Move, Support
from pbem.rulesets.eggplant.orders.matching import is_unit
from pbem.rulesets.eggplant.places import DIRECTIONS
from pbem.rulesets.eggplant.rules import TOWN, Rules
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import WILD, Army, Character, Faction, Region, State, Work
from pbem.rulesets.eggplant.steps.briefing import why_not_for

_MOST_DEMAND = 5000  # far beyond what trade can reach
_IN_THE_TABLES = ("building", "deposit", "element", "event", "resource", "skill", "terrain")


def faults(state: State) -> list[str]:
    found = list(_unknown("deposits", "region", state.deposits, state.regions))
    found += _unknown("deposits", "deposit", state.deposits.values(), state.rules.world.deposits)
    living = [handle for handle, faction in state.factions.items() if not faction.destroyed]
    for place, region in state.regions.items():
        found += _region(state, f"Region {place}", region)
        found += _unknown(f"Region {place}", "living faction", [region.owner], living)
        if not is_coordinates(place):
            found.append(f"Region '{place}' must be named like 12,7 or 12,7u.")
    for handle, faction in state.factions.items():
        found += _faction(state, handle, faction)
    for key, army in state.wild.items():
        found += _unknown(f"Wild army {key}", "owner", [army.owner or "?"], WILD)
        found += _army(state, army, key == army.key)
    if state.domination:
        found += _unknown("domination", "faction", [state.domination.faction], state.factions)
    for prisoner in state.prisoners:
        sides = [prisoner.captor, prisoner.character.owner]
        found += _unknown(f"Prisoner {prisoner.character.key}", "living faction", sides, living)
        found += _unknown(
            f"Prisoner {prisoner.character.key}", "region", [prisoner.held_at], state.regions
        )
    for event in state.aimed:
        where = f"The event aimed at turn {event.turn}"
        found += _unknown(where, "event", [event.name], state.rules.events.kinds)
        found += _unknown(where, "faction", [event.player], state.factions)
        if event.turn <= state.turn:
            found.append(f"{where} can never strike, as that turn has run.")
    return found


def _unknown(where: str, what: str, names: Iterable[str], known: Collection[str]) -> Iterator[str]:
    for name in names:
        if name and name not in known:
            hint = choices_for(name, known) if what in _IN_THE_TABLES else did_you_mean(name, known)
            yield f"{where}: there is no {what} '{name}'.{hint}"


def _region(state: State, where: str, region: Region) -> Iterator[str]:
    yield from _unknown(where, "terrain", [region.terrain or "?"], state.rules.terrain)
    yield from _unknown(where, "building", region.buildings, state.rules.buildings)
    if (TOWN in region.buildings) != (region.town is not None):
        yield f"{where}: a town needs both `town` and a Town among its buildings."


def _faction(state: State, handle: str, faction: Faction) -> Iterator[str]:
    rules, where = state.rules, f"Faction {handle}"
    if faction.id != handle:
        yield f"{where}: its id must be '{handle}'."
    if min(faction.treasury, *faction.stock.values(), 0) < 0:
        yield f"{where}: its treasury and stock cannot be below 0."
    if not rules.morale.lowest <= faction.morale <= rules.morale.highest:
        yield f"{where}: morale runs from {rules.morale.lowest} to {rules.morale.highest}."
    shift = faction.level(TraitName.CORRUPTION_SHIFT)
    lowest, highest = rules.corruption.lowest + shift, rules.corruption.highest + shift
    if not lowest <= faction.corruption <= highest:
        yield f"{where}: its corruption runs from {lowest} to {highest}."
    towns = [at for at, region in state.regions.items() if region.town and region.owner == handle]
    if faction.capital not in (towns or [""]):
        yield f'{where}: its capital must be one of its towns, or "" if it has none.'
    yield from _unknown(where, "resource", faction.stock, rules.goods)
    yield from _unknown(where, "terrain", [faction.home_terrain or "?"], rules.terrain)
    yield from _unknown(where, "character", [faction.leader], faction.characters)
    yield from _unknown(where, "faction", [*faction.stances, *faction.teammates], state.factions)
    yield from _unknown(where, "enchantment", faction.enchantments, rules.magic.enchantments)
    yield from _knowledge(state, where, faction)
    yield from _dealings(state, where, faction)
    for design in faction.designs.values():
        yield from _design(rules, where, design)
    for number, army in faction.armies.items():
        yield from _army(
            state, army, army.key == f"{handle}.{number}" and is_unit(number or "?", "A")
        )
    for number, character in faction.characters.items():
        yield from _character(state, faction, number, character)
    for work in faction.queue:
        yield from _work(state, f"{where}, {work.id}", work)


def _dealings(state: State, where: str, faction: Faction) -> Iterator[str]:
    yield from _unknown(where, "faction", [*faction.peace_until, *faction.accounts], state.factions)
    yield from _unknown(where, "resource", faction.demand, state.rules.goods)
    if any(abs(steps) > _MOST_DEMAND for steps in faction.demand.values()):
        yield f"{where}: its demand runs from -{_MOST_DEMAND} to {_MOST_DEMAND}."
    for offer in faction.offers:
        label = f"{where}, offer {offer.number}"
        yield from _unknown(label, "rival", [offer.by or "?"], state.factions.keys() - {faction.id})
        if offer.to != faction.id:
            yield f"{label}: `to` must be '{faction.id}'."
        for lot in (offer.gives, offer.asks):
            yield from _unknown(label, "resource", lot.goods, state.rules.goods)
            yield from _unknown(label, "region", lot.land, state.regions)
            if min([lot.money, *lot.goods.values()]) < 0:
                yield f"{label}: no amount can be below 0."


def _knowledge(state: State, where: str, faction: Faction) -> Iterator[str]:
    knows = faction.knows
    yield from _unknown(where, "region", knows.regions, state.regions)
    if knows.regions.keys() != knows.last_seen.keys():
        yield f"{where}: knows.regions and knows.last_seen must list the same regions."
    for place, region in knows.regions.items():
        if region != state.regions.get(place):
            yield from _region(state, f"{where}, knows {place}", region)
            yield from _unknown(
                f"{where}, knows {place}", "faction", [region.owner], state.factions
            )
    yield from _unknown(where, "faction", (c.owner for c in knows.characters), state.factions)


def _design(rules: Rules, where: str, design: Design) -> Iterator[str]:
    yield from _unknown(where, "element", [design.element or "?"], rules.troops.elements)
    yield from _unknown(where, "quality", [design.troops or "?"], rules.troops.qualities)
    yield from _unknown(where, "equipment", [design.equipment or "?"], rules.troops.equipment)
    yield from _unknown(where, "feature", design.features, rules.troops.features)


def _is_route(places: Iterable[str]) -> bool:
    """Whether every place is written as coordinates, such as "12,7" or "12,7u"."""
    # Negative numbers are allowed, as a route may lead off the map.
    return all(re.fullmatch("-?[0-9]+,-?[0-9]+u?", place) for place in places)


def _lasting_orders(where: str, unit: Army | Character) -> Iterator[str]:
    if unit.goal and not _is_route([unit.goal]):
        yield f'{where}: `goal` must be a place such as 12,7, or "".'
    for step in (unit.agenda.task, *unit.agenda.then) if unit.agenda else ():
        if step and why_not_for(unit, step):
            yield f"{where}: its agenda holds {type(step).__name__}, which it cannot obey."
        if isinstance(step, Move | Support):
            ways = step.directions if isinstance(step, Move) else [step.direction or "?"]
            yield from _unknown(where, "direction", ways, DIRECTIONS)


def _army(state: State, army: Army, rightly_filed: bool) -> Iterator[str]:
    where = f"Army {army.key}"
    if not rightly_filed:
        yield f"{where}: its owner and id, such as A1, must match where it is listed."
    if not army.stacks or min(stack.count for stack in army.stacks) < 1:
        yield f"{where}: it needs at least one stack, and each stack at least one element."
    if not _is_route(army.route):
        yield f"{where}: its route must be a list of places such as 12,7."
    yield from _lasting_orders(where, army)
    yield from _unknown(where, "region", [army.at or "?"], state.regions)
    yield from _unknown(where, "building", [army.razing], state.rules.buildings)
    for stack in army.stacks:
        yield from _design(state.rules, where, stack.design)


def _character(state: State, faction: Faction, number: str, character: Character) -> Iterator[str]:
    rules, where = state.rules, f"Character {faction.id}.{number}"
    if character.key != f"{faction.id}.{number}" or not is_unit(number or "?", "C"):
        yield f"{where}: his owner and id, such as C1, must match where he is listed."
    if not _is_route(character.route):
        yield f"{where}: his route must be a list of places such as 12,7."
    yield from _lasting_orders(where, character)
    yield from _unknown(where, "region", [character.at or "?"], state.regions)
    yield from _unknown(where, "skill", character.skills, rules.characters.skills)
    yield from _unknown(where, "quality", character.qualities, [*rules.qualities, *rules.abilities])
    beside_him = [army.id for army in faction.armies.values() if army.at == character.at]
    yield from _unknown(where, "army in his region called", [character.army], beside_him)


def _work(state: State, where: str, work: Work) -> Iterator[str]:
    yield from _unknown(where, "region", [work.at or "?"], state.regions)
    if (work.kind == "troops") != (work.design is not None):
        yield f"{where}: troops need a design, and nothing else has one."
    elif work.design:
        yield from _design(state.rules, where, work.design)
    else:
        table = state.rules.buildings if work.kind == "building" else state.rules.classes
        yield from _unknown(where, work.kind, [work.what or "?"], table)
    if work.kind == "character" and not is_unit(work.unit or "?", "C"):
        yield f"{where}: a character needs a number such as C2 in `unit`."
    if work.kind == "troops" and work.unit and not is_unit(work.unit, "A"):
        yield f'{where}: troops need a number such as A2 in `unit`, or "".'
    yield from _unknown(where, "resource", work.resources, state.rules.goods)
    if not (0 <= work.ready <= work.count and 0 <= work.paid <= work.cost):
        yield f"{where}: `ready` runs from 0 to `count`, and `paid` from 0 to `cost`."
