"""Gives a faction the wealth, land, buildings, characters and armies that a scenario lists."""

from msgspec import structs

from pbem.core.dice import Stream
from pbem.core.scenario import Key, Mistake, known
from pbem.core.text import tidy
from pbem.rulesets.eggplant.armies.forces import racial_design
from pbem.rulesets.eggplant.armies.travel import army_gait
from pbem.rulesets.eggplant.factions.characters import new_character
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import TOWN, Rules
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.setup.scenario import records
from pbem.rulesets.eggplant.setup.scenario.land import building_names
from pbem.rulesets.eggplant.setup.written_places import read_place
from pbem.rulesets.eggplant.state import Army, Faction, Stack, State


def fix_choices(rules: Rules, key: Key, listed: records.Faction, faction: Faction) -> None:
    """Sets a faction's home terrain and rare resources, if the scenario gives them."""
    if listed.terrain:
        faction.home_terrain = known((*key, "terrain"), "terrain", listed.terrain, rules.terrain)
    if listed.rare_resources is not None:
        trait = TraitName.STARTING_RARE_RESOURCE
        for name in faction.subjects(trait):
            del faction.traits[f"{trait} ({name})"]
        rare = [name for name, resource in rules.resources.items() if resource.rare]
        for written in listed.rare_resources:
            name = known((*key, "rare_resources"), "rare resource", written, rare)
            faction.traits[f"{trait} ({name})"] = 1


class Outfitter:
    """Gives one faction the wealth, land, characters and armies that a scenario lists.

    The faction must already have its capital.
    """

    def __init__(self, state: State, faction: Faction, dice: Stream, *, has_map: bool) -> None:
        self._state = state
        self._rules = state.rules
        self._faction = faction
        self._dice = dice
        self._has_map = has_map

    def equip(self, key: Key, listed: records.Faction) -> None:
        faction, regions = self._faction, self._state.regions
        capital = regions[faction.capital]
        if listed.capital and capital.town:
            town = structs.replace(capital.town, name=tidy(listed.capital))
            regions[faction.capital] = structs.replace(capital, town=town)
        if listed.money is not None:
            faction.treasury = listed.money
        for name, amount in listed.goods.items():
            faction.stock[known((*key, "goods", name), "resource", name, self._rules.goods)] = (
                amount
            )
        for number, written in enumerate(listed.land):
            self._claim((*key, "land", number), written)
        for written, names in listed.buildings.items():
            self._build((*key, "buildings", written), written, names)
        if listed.leader:
            self._add_character((*key, "leader"), listed.leader, faction.leader)
        for number, character in enumerate(listed.characters):
            self._add_character((*key, "characters", number), character, f"C{number + 2}")
        for number, army in enumerate(listed.armies):
            self._add_army((*key, "armies", number), army, f"A{number + 1}")

    def _place(self, key: Key, written: str) -> Place:
        if records.is_capital(written):
            return self._faction.capital
        if not self._has_map:
            raise Mistake(key, f'With no [map], the only place is "{records.CAPITAL}". Use that.')
        return read_place(self._state, key, written)

    def _claim(self, key: Key, written: str) -> Place:
        place = self._place(key, written)
        region = self._state.regions[place]
        if region.owner != self._faction.id and (region.owner or region.town):
            holder = region.owner or "a neutral town"
            raise Mistake(key, f"{place} belongs to {holder}. Give it to one of them only.")
        self._state.regions[place] = structs.replace(region, owner=self._faction.id)
        return place

    def _build(self, key: Key, written: str, names: tuple[str, ...]) -> None:
        place = self._claim(key, written)
        region = self._state.regions[place]
        added = building_names(self._rules, key, names)
        for name in added:
            if not region.town and (name == TOWN or self._rules.buildings[name].in_town):
                text = f"A {name} needs a town, and {place} has none. List one in map.towns."
                raise Mistake(key, text)
        self._state.regions[place] = structs.replace(region, buildings=region.buildings | added)

    def _add_character(self, key: Key, listed: records.Character, number: str) -> None:
        """Adds one of the scenario's characters, or updates the faction's existing leader."""
        rules, faction = self._rules, self._faction
        at = self._place((*key, "at"), listed.at)
        # The leader already exists, so he alone may be listed without a class.
        if listed.kind:
            kind = known((*key, "class"), "class", listed.kind, rules.classes)
            faction.characters[number] = new_character(rules, self._dice, faction, kind, number, at)
        elif number != faction.leader:
            raise Mistake(key, 'A character needs a class. Add one, such as class = "Warlord".')
        character = faction.characters[number]
        character.at, character.name = at, tidy(listed.name) or character.name
        for name, level in listed.skills.items():
            skill = known((*key, "skills", name), "skill", name, rules.characters.skills)
            character.skills[skill] = level
        if listed.qualities is not None:
            names = [*rules.qualities, *rules.abilities]
            character.qualities = [
                known((*key, "qualities"), "quality", name, names) for name in listed.qualities
            ]

    def _add_army(self, key: Key, listed: records.Army, number: str) -> None:
        rules, faction = self._rules, self._faction
        stacks, names = [], [*faction.designs, *rules.troops.elements]
        for written, count in listed.troops.items():
            name = known((*key, "troops", written), "element or design", written, names)
            design = faction.designs.get(name) or racial_design(faction, name, name)
            stacks.append(Stack(design, count))
        at = self._place((*key, "at"), listed.at)
        if not army_gait(rules, stacks).can_stop(self._state.regions[at]):
            text = f"This army cannot stay afloat at {at}. Move it ashore, or give it more ships."
            raise Mistake((*key, "at"), text)
        faction.armies[number] = Army(faction.id, number, at, stacks, tidy(listed.name))
