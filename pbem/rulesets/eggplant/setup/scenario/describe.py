"""Turns a starting world into a scenario that makes the same world again, whatever the seed."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import structs

from pbem.core.ruleset import Seat
from pbem.core.scenario import ROCK, Level, draw_level, legend_for
from pbem.rulesets.eggplant.factions.creation import premade_handles
from pbem.rulesets.eggplant.places import Place, hex_of, is_underground, map_order
from pbem.rulesets.eggplant.rules import TOWN, Rules
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.setup.scenario import records
from pbem.rulesets.eggplant.state import (
    GARRISON,
    MONSTERS,
    Character,
    Faction,
    Region,
    Stack,
    State,
)

_ROCK_GLYPH = "#"


def describe(glyphs: Mapping[str, str], state: State, seats: Sequence[Seat]) -> records.Scenario:
    """Describes a starting state as a Scenario record.

    `glyphs` gives each terrain's usual symbol on a text map.
    """
    regions = {place: state.regions[place] for place in sorted(state.regions, key=map_order)}
    return records.Scenario(
        "eggplant",
        at_war=any("enemy" in faction.stances.values() for faction in state.factions.values()),
        map=_map(state, regions, glyphs),
        factions=tuple(_faction(state, regions, seat) for seat in seats),
        events=tuple(records.Event(e.turn, e.name, e.player, e.text) for e in state.aimed),
    )


def _map(state: State, regions: Mapping[Place, Region], glyphs: Mapping[str, str]) -> records.Map:
    above: Level = {hex_of(p): r.terrain for p, r in regions.items() if not is_underground(p)}
    below: Level = {hex_of(p): r.terrain for p, r in regions.items() if is_underground(p)}
    legend = legend_for([*state.rules.terrain, ROCK], {**glyphs, ROCK: _ROCK_GLYPH})
    capitals = {faction.capital for faction in state.factions.values()}
    guards = {(army.owner, army.at): _troops(army.stacks) for army in state.wild.values()}
    towns = (
        records.Town(
            at,
            region.town.name,
            region.town.race,
            region.owner,
            _buildings(region),
            None if region.owner else guards.get((GARRISON, at), {}),
        )
        for at, region in regions.items()
        if region.town and at not in capitals
    )
    ruins = (at for at, region in regions.items() if region.ruin)
    return records.Map(
        legend,
        surface=draw_level(above, state.width, state.height, legend),
        underground=draw_level(below, state.width, state.height, legend) if below else "",
        caves=tuple(at for at, region in regions.items() if region.cave and not is_underground(at)),
        towns=tuple(towns),
        ruins=tuple(records.Ruin(at, guards.get((MONSTERS, at), {})) for at in ruins),
        deposits={at: state.deposits[at] for at in regions if at in state.deposits},
    )


def _troops(stacks: Iterable[Stack]) -> records.Troops:
    return {stack.design.name: stack.count for stack in stacks}


def _buildings(region: Region) -> tuple[str, ...]:
    return tuple(name for name in region.buildings if name != TOWN)


def _faction(state: State, regions: Mapping[Place, Region], seat: Seat) -> records.Faction:
    rules, faction = state.rules, state.factions[seat.handle]
    premades = dict(zip(premade_handles(rules), rules.factions, strict=True))
    is_premade = seat.sheet in rules.factions
    capital = regions[faction.capital].town
    own = {
        at: region
        for at, region in regions.items()
        if region.owner == faction.id and (at == faction.capital or not region.town)
    }
    leader, *others = (_character(faction, each) for each in faction.characters.values())
    return records.Faction(
        seat.handle,
        name=seat.name,
        premade=seat.sheet if is_premade and premades.get(seat.handle) != seat.sheet else "",
        sheet="" if is_premade else seat.sheet,
        team=seat.team,
        start=faction.capital,
        capital=capital.name if capital else "",
        terrain=faction.home_terrain,
        rare_resources=tuple(faction.subjects(TraitName.STARTING_RARE_RESOURCE)),
        money=faction.treasury,
        goods=faction.stock,
        land=tuple(at for at, region in own.items() if not region.buildings),
        buildings={_place(faction, at): _buildings(r) for at, r in own.items() if _buildings(r)},
        leader=leader,
        characters=tuple(others),
        armies=tuple(
            records.Army(_troops(army.stacks), _place(faction, army.at), army.name)
            for army in faction.armies.values()
        ),
    )


def _place(faction: Faction, at: Place) -> str:
    """Returns a place as a scenario writes it: its coordinates, or the word "capital"."""
    # If the GM later moves the capital, everything placed at "capital" moves with it.
    return records.CAPITAL if at == faction.capital else at


def _character(faction: Faction, character: Character) -> records.Character:
    at, qualities = _place(faction, character.at), tuple(character.qualities)
    return records.Character(character.kind, character.name, at, character.skills, qualities)


def as_written(rules: Rules) -> Rules:
    """Returns a copy of the rules with the GM's renaming undone."""
    written = rules.with_shipped_names()
    # Keep the table of the GM's new names, as in the file that the GM wrote.
    structs.force_setattr(written, "names", rules.names)
    return written
