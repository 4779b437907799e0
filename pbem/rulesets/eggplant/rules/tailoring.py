"""Applies the GM's changes to the rule tables: things switched off, and new names.

This happens as the tables are read, so no other code has to allow for it.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from msgspec import structs

from pbem.core.errors import did_you_mean
from pbem.rulesets.eggplant.rules.entries import Entry
from pbem.rulesets.eggplant.rules.magic_and_events import Ritual
from pbem.rulesets.eggplant.rules.renaming import renamed, reworded
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.rules.troops import AVERAGE, BASIC

# The whole of the rules, still being read. Their type is in the module that imports this one.
Draft = Any
Kind = TypeVar("Kind", bound=Entry)

# The game itself knows these by name.
_FIXED_NAMES = ("Town", "Fort", "Leader", "Sanctuary", "relics")
_ESSENTIAL_TROOPS = ("Medium Infantry", "Aquatic Warriors")

_change = structs.force_setattr


def _drop(
    table: dict[str, Kind], is_lost: Callable[[Kind], object] = lambda entry: False
) -> set[str]:
    """Deletes entries that are switched off or match `is_lost`, and returns their names."""
    gone = {name for name, entry in table.items() if not entry.enabled or is_lost(entry)}
    for name in gone:
        del table[name]
    return gone


def _strip(record: Any, field: str, gone: set[str]) -> None:
    """Removes the `gone` names from one field of a record.

    The field must hold a tuple or a dict.
    """
    held = getattr(record, field)
    if gone.isdisjoint(held):
        return
    if isinstance(held, dict):
        _change(record, field, {name: held[name] for name in held if name not in gone})
    else:
        _change(record, field, tuple(name for name in held if name not in gone))


def switch_off(rules: Draft) -> None:
    terrains, goods = _drop(rules.terrain), _drop(rules.resources)
    _strip(rules.market, "prices", goods)
    buildings, unworked = _switch_off_buildings(rules, terrains, goods)
    classes, qualities = _switch_off_characters(rules, buildings, goods)
    elements = _switch_off_troops(rules, buildings, goods)
    gone = {
        "goods": goods,
        "attributes": goods,
        "elements": elements,
        "buildings": buildings,
        "qualities": qualities,
    }

    def mentions_what_is_gone(entry: Any) -> bool:
        return any(not gone[table].isdisjoint(names) for table, names in entry.mentions())

    _drop(rules.events.kinds, mentions_what_is_gone)
    magic = rules.magic
    _strip(magic, "rituals", {n for n, r in magic.rituals.items() if mentions_what_is_gone(r)})
    if mentions_what_is_gone(magic.dispel):
        _change(magic, "dispel", Ritual(quality="", enabled=False))
    finds = rules.intrigue.ruins.finds
    _drop(finds, lambda find: goods.intersection(find.goods) or find.quality in qualities)
    if not finds:
        raise ValueError("Ruins have nothing left to find. Add one to intrigue.ruins.finds.")
    traits = _drop(rules.traits)
    if unworked and (starting := rules.traits.get(TraitName.STARTING_RARE_RESOURCE)):
        rare = starting.choices or [name for name, r in rules.resources.items() if r.rare]
        _change(starting, "choices", tuple(name for name in rare if name not in unworked))
        _change(starting, "enabled", bool(starting.choices))
        traits |= _drop(rules.traits)
    habitats = traits & {TraitName.AQUATIC_RACE, TraitName.AMPHIBIOUS_RACE}
    _drop(rules.factions, lambda premade: any(name in premade.sheet for name in habitats))
    for premade in rules.factions.values():
        _trim_sheet(premade, traits, terrains | goods | classes | unworked)


def _switch_off_buildings(
    rules: Draft, terrains: set[str], goods: set[str]
) -> tuple[set[str], set[str]]:
    """Removes the buildings that are switched off, or that need a removed terrain or good.

    Returns two sets of names: those buildings, and the deposits that nothing can now mine.
    """
    world, worked = rules.world, {building.deposit for building in rules.buildings.values()}
    _strip(world, "deposits", goods)
    for deposit in world.deposits.values():
        _strip(deposit, "terrains", terrains)
    for medium, homes in world.homes.items():
        world.homes[medium] = tuple(name for name in homes if name not in terrains)

    def is_lost(building: Any) -> bool:
        needs = [*building.resources, *building.resource_upkeep, building.produces]
        has_no_ground = building.terrains and terrains.issuperset(building.terrains)
        return bool(has_no_ground or goods.intersection([*needs, building.deposit]))

    # Capitals are Towns, so it stays in the table. Switched off, it cannot be built.
    others = {name: building for name, building in rules.buildings.items() if name != "Town"}
    gone = _drop(others, is_lost)
    _strip(rules, "buildings", gone)
    for building in rules.buildings.values():
        _strip(building, "terrains", terrains)
        _strip(building, "native_terrains", terrains)
        _strip(building, "resources", goods)
        if building.upgrade and goods.intersection(building.upgrade.resources):
            _change(building, "upgrade", None)
    unworked = worked - {building.deposit for building in rules.buildings.values()}
    _strip(world, "deposits", unworked)
    return gone, unworked


def _switch_off_characters(
    rules: Draft, buildings: set[str], goods: set[str]
) -> tuple[set[str], set[str]]:
    """Removes the character classes, qualities and abilities that cannot be used.

    Returns two sets of removed names. The first has the classes, and the second has the qualities
    and abilities.
    """
    classes = _drop(
        rules.classes, lambda kind: kind.building in buildings or goods.intersection(kind.resources)
    )
    _strip(rules.settings, "first_leaders", classes)
    if not rules.settings.first_leaders:
        raise ValueError("All of settings.first_leaders are switched off. Name another class.")
    qualities = _drop(rules.qualities, lambda quality: goods.intersection(quality.resource_upkeep))
    if (rules.intrigue.lessons.temple or "Sanctuary") in buildings:
        _change(rules.intrigue.lessons, "temple", "")
        innate = {
            name
            for kind in rules.classes.values()
            for name in (*kind.qualities, *kind.one_quality_of, *kind.rare_qualities)
        }
        qualities |= rules.abilities.keys() - innate
    _strip(rules, "abilities", qualities)
    for kind in rules.classes.values():
        for field in ("qualities", "one_quality_of", "rare_qualities"):
            _strip(kind, field, qualities)
    return classes, qualities


def _switch_off_troops(rules: Draft, buildings: set[str], goods: set[str]) -> set[str]:
    troops, world = rules.troops, rules.world

    def is_lost(entry: Any) -> bool:
        return entry.building in buildings or not goods.isdisjoint(entry.resources)

    gone = _drop(troops.elements, lambda e: is_lost(e) or goods.intersection(e.resource_upkeep))
    qualities, equipment = _drop(troops.qualities, is_lost), _drop(troops.equipment, is_lost)
    for name in (*_ESSENTIAL_TROOPS, AVERAGE, BASIC):
        if name in gone | qualities | equipment:
            raise ValueError(f"The game needs {name}. Change it instead of switching it off.")
    for premade in rules.factions.values():
        _trim_designs(premade, gone, qualities, equipment)
    _strip(world, "ruin_guards", gone)
    for medium, guards in world.garrisons.items():
        world.garrisons[medium] = {name: guards[name] for name in guards if name not in gone}
    return gone


def _trim_sheet(premade: Any, traits: set[str], subjects: set[str]) -> None:
    """Edits a premade faction's sheet, removing lines about things the GM switched off."""

    def is_lost(line: str) -> bool:
        named = re.findall(r"\((.*)\)", line) + re.findall(r"^(?:Leader|Terrain): *(.*)", line)
        return line.startswith(tuple(traits)) or not subjects.isdisjoint(named)

    lines = premade.sheet.splitlines(keepends=True)
    _change(premade, "sheet", "".join(line for line in lines if not is_lost(line.strip())))


def _trim_designs(
    premade: Any, elements: set[str], troops_gone: set[str], equipment_gone: set[str]
) -> None:
    _strip(premade, "designs", {n for n, d in premade.designs.items() if d.element in elements})
    for design in premade.designs.values():
        if design.troops in troops_gone:
            _change(design, "troops", AVERAGE)
        if design.equipment in equipment_gone:
            _change(design, "equipment", BASIC)


def rename(rules: Draft) -> None:
    held = [*rules.buildings, *rules.classes, *rules.troops.elements, *rules.resources]
    names = {old: new for old, new in rules.names.items() if old in held or new not in held}
    if not names:  # there are none, or these tables were stored with their new names
        return
    _check_names(names, held, [*held, *rules.terrain, *rules.abilities, *rules.qualities])
    for field, table in renamed_tables(rules, names).items():
        _change(rules, field, table)


def renamed_tables(rules: Draft, names: Mapping[str, str]) -> dict[str, Any]:
    """Returns copies of the rule tables, with things renamed. `names` maps old names to new."""
    tables = {
        field: renamed(table, names)
        for field, table in structs.asdict(rules).items()
        if field not in ("names", "words")
    }
    for premade in tables["factions"].values():
        _change(premade, "sheet", reworded(premade.sheet, names))
    for trait in tables["traits"].values():
        _change(trait, "effects", {reworded(e, names): n for e, n in trait.effects.items()})
    return tables


def _check_names(names: Mapping[str, str], held: list[str], in_use: Iterable[str]) -> None:
    taken = {name.casefold() for name in (*in_use, "food", "money", "wealth")}
    for old, new in names.items():
        if old in _FIXED_NAMES:
            raise ValueError(f"names: {old} cannot be renamed. Leave it out.")
        if old not in held:
            raise ValueError(
                f"names: '{old}' is no building, class, element or resource of this game."
                f"{did_you_mean(old, held)}"
            )
        if new.casefold() in taken or not re.fullmatch(r"[A-Za-z]+(?:[ -][A-Za-z]+)*", new):
            raise ValueError(f"names: give {old} a name of plain words that nothing else has.")
        taken.add(new.casefold())
