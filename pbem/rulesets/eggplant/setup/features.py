"""Places the neutral towns, guarded ruins and hidden deposits of a new world."""

from collections.abc import Collection, Iterable

from msgspec import structs

from pbem.core.dice import Dice, Stream
from pbem.core.grids import hexes
from pbem.core.grids.hexes import Hex
from pbem.rulesets.eggplant.factions.naming import town_name
from pbem.rulesets.eggplant.places import Place, hex_of, is_underground, place_at
from pbem.rulesets.eggplant.rules import TOWN, Troops
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.setup.homes import lives_in_water
from pbem.rulesets.eggplant.setup.starts import HOME_RADIUS
from pbem.rulesets.eggplant.state import GARRISON, MONSTERS, Army, Faction, Stack, State, Town

GOLD = "gold"
PARTS = ("towns", "ruins", "deposits")


def populate(
    state: State, dice: Dice, roads: Iterable[Hex], parts: Collection[str] = PARTS
) -> None:
    """Places neutral towns, ruins and deposits at random, away from whatever is already there."""
    capitals = [faction.capital for faction in state.factions.values()]
    crowded = {at for place in capitals for at in hexes.within(hex_of(place), HOME_RADIUS)}
    crowded.update(hex_of(p) for p, r in state.regions.items() if r.owner or r.town or r.ruin)
    crowded.update(hex_of(a.at) for f in state.factions.values() for a in f.armies.values())
    open_country = [p for p in dice("sites").shuffled(state.regions) if hex_of(p) not in crowded]
    dry = [place for place in open_country if not is_water(state, place)]
    if "towns" in parts:
        _found_towns(state, dice, dry, crowded)
    if "ruins" in parts:
        # No ruin is put on the roads that link the capitals.
        _leave_ruins(state, dice, dry, set(roads))
    if "deposits" in parts:
        _bury_deposits(state, dice("deposits"), capitals, open_country)


def _found_towns(state: State, dice: Dice, dry: list[Place], crowded: set[Hex]) -> None:
    """Places the neutral towns: one near each faction, and the rest anywhere on dry land."""
    world = state.rules.world
    sites = [
        site
        for faction in state.factions.values()
        for site in _site_near_home(state, dice("sites"), faction, crowded)
    ]
    wanted = max(len(state.regions) // world.regions_per_town, len(sites))
    names = {region.town.name for region in state.regions.values() if region.town}
    for place in sites:
        _add_town(state, dice("towns"), place, names)
    for place in dry:
        if len(sites) < wanted and hex_of(place) not in crowded:
            crowded.update(hexes.within(hex_of(place), world.town_spacing - 1))
            _add_town(state, dice("towns"), place, names)
            sites.append(place)


def _leave_ruins(state: State, dice: Dice, dry: list[Place], on_roads: set[Hex]) -> None:
    world = state.rules.world
    lonely = [p for p in reversed(dry) if not state.regions[p].town and hex_of(p) not in on_roads]
    for place in lonely[: len(state.regions) // world.regions_per_ruin]:
        state.regions[place] = structs.replace(state.regions[place], ruin=True)
        add_guards(state, dice("ruins"), MONSTERS, place, world.ruin_guards, "")


def is_water(state: State, place: Place) -> bool:
    return state.rules.terrain[state.regions[place].terrain].medium == "water"


def _site_near_home(state: State, dice: Stream, faction: Faction, crowded: set[Hex]) -> list[Place]:
    near = hexes.within(hex_of(faction.capital), HOME_RADIUS + 1)
    ring = [at for at in near if at not in crowded]
    places = [place_at(at) for at in dice.shuffled(ring) if place_at(at) in state.regions]
    medium = "land" if lives_in_water(state.rules, faction) else "water"
    for place in places:
        if state.rules.terrain[state.regions[place].terrain].medium != medium:
            crowded.update(hexes.within(hex_of(place), state.rules.world.town_spacing - 1))
            return [place]
    return []


def _add_town(state: State, dice: Stream, place: Place, names: set[str]) -> None:
    world, wet = state.rules.world, is_water(state, place)
    town = Town(
        town_name(state.rules, dice, names), dice.choice(world.water_races if wet else world.races)
    )
    names.add(town.name)
    state.regions[place] = structs.replace(state.regions[place], town=town, buildings={TOWN: 1})
    garrison = world.garrisons.get("water" if wet else "land", {})
    add_guards(state, dice, GARRISON, place, garrison, town.race)


def add_guards(
    state: State, dice: Stream, owner: str, place: Place, troops: Troops, race: str
) -> None:
    stacks = [
        Stack(Design(name, name, race=race), fewest - 1 + dice.die(max(most - fewest, 0) + 1))
        for name, (fewest, most) in troops.items()
    ]
    if stacks:
        army = Army(owner, wild_army_id(state, owner, place), place, stacks)
        state.wild[army.key] = army


def wild_army_id(state: State, owner: str, place: Place) -> str:
    """Returns an unused id for an army that no player owns."""
    # The id is made from the place. A serial number would give away how many such armies exist.
    name = place
    while f"{owner}.{name}" in state.wild:
        name += "+"
    return name


def _bury_deposits(
    state: State, dice: Stream, capitals: list[Place], open_country: list[Place]
) -> None:
    """Places the hidden deposits of a new world."""
    deposits = state.rules.world.deposits
    # To keep the starts equal, each home gets one gold deposit and no other.
    for capital in capitals:
        below = is_underground(capital)
        home = [
            place_at(at, underground=below) for at in hexes.within(hex_of(capital), HOME_RADIUS)
        ]
        veins = [
            place
            for place in home
            if GOLD in deposits
            and place in state.regions
            and state.regions[place].terrain in deposits[GOLD].terrains
            and place != capital
        ]
        if veins:
            state.deposits[dice.choice(veins)] = GOLD
    for place in dice.shuffled(open_country)[
        : len(state.regions) // state.rules.world.regions_per_deposit
    ]:
        terrain = state.regions[place].terrain
        kinds = [(name, d.weight) for name, d in deposits.items() if terrain in d.terrains]
        if kinds:
            state.deposits[place] = dice.weighted(kinds)
