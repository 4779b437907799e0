"""Makes a new world with its factions, or adds a late player to a game that has started."""

from collections.abc import Collection, Mapping, Sequence
from math import isqrt

from msgspec import structs

from pbem.core.dice import Dice
from pbem.core.errors import PbemError
from pbem.core.grids import hexes
from pbem.core.ruleset import Seat
from pbem.rulesets.eggplant.factions.characters import new_character
from pbem.rulesets.eggplant.factions.creation import new_faction
from pbem.rulesets.eggplant.factions.naming import town_name
from pbem.rulesets.eggplant.map.sight import look_around
from pbem.rulesets.eggplant.places import Place, around, distance, is_underground, place_at
from pbem.rulesets.eggplant.rules import TOWN, Rules, World
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.setup import surface
from pbem.rulesets.eggplant.setup.features import populate
from pbem.rulesets.eggplant.setup.homes import Draft, lay_out_homes, lives_in_water, staples_of
from pbem.rulesets.eggplant.setup.starts import HOME_RADIUS, capital_sites, roads
from pbem.rulesets.eggplant.setup.underground import dig
from pbem.rulesets.eggplant.setup.written_places import read_places_to_win
from pbem.rulesets.eggplant.state import Faction, Region, State, Town
from pbem.rulesets.eggplant.turn import Turn

# Checked when a world is made, and not when the rules are read, so a stored game always opens.
MOST_REGIONS = 100_000
WIDEST_TOWN_SPACING = 100
MOST_GUARDS = 10_000


def setup(rules: Rules, seats: Sequence[Seat], dice: Dice) -> State:
    newcomers = [new_faction(rules, seat, dice("faction", seat.handle)) for seat in seats]
    state = generate(rules, newcomers, dice)
    read_places_to_win(state)
    look_around(Turn(state, {}, dice))
    return state


def generate(rules: Rules, newcomers: Sequence[tuple[Faction, str]], dice: Dice) -> State:
    """Generates a world, and settles the factions in it.

    Each newcomer is a pair: (faction, its leader's character class).
    """
    world = rules.world
    regions = rules.settings.regions or max(
        world.regions_per_faction * len(newcomers), world.fewest_regions
    )
    refuse_if_too_large(world, regions)
    on_top = regions * (100 - world.underground_percent) // 100
    width = isqrt(on_top) + 1
    height = on_top // width

    sites = capital_sites(
        dice("capitals"), width, height, len(newcomers), rules.settings.capital_spacing
    )
    draft = Draft(surface.make_surface(rules, dice, width, height))
    lay_out_homes(rules, dice("homes"), draft, sites, [faction for faction, _ in newcomers])
    surface.shape_waters(rules, draft.above, draft.fixed)
    surface.scatter(rules, dice("scatter"), draft.above, draft.fixed, dark=False)
    halls = list(draft.below)
    dig(rules, dice("caves"), draft, regions - width * height)
    surface.scatter(rules, dice("scatter"), draft.below, {*halls, *draft.caves}, dark=True)

    state = State(rules, width, height, _regions(rules, draft), {})
    for (faction, leader), site in zip(newcomers, sites, strict=True):
        below = rules.terrain[faction.home_terrain].dark
        settle(state, dice, faction, leader, place_at(site, underground=below))
    populate(state, dice, (at for _, _, way in roads(sites) for at in way))
    return state


def refuse_if_too_large(world: World, regions: int) -> None:
    if regions > MOST_REGIONS:
        raise PbemError(
            f"A world may have at most {MOST_REGIONS:,} regions, and this one would have "
            f"{regions:,}. Lower world.regions_per_faction or world.fewest_regions."
        )
    if world.town_spacing > WIDEST_TOWN_SPACING:
        raise PbemError(f"world.town_spacing may be at most {WIDEST_TOWN_SPACING}. Lower it.")
    for troops in (*world.garrisons.values(), world.ruin_guards):
        if sum(map(max, troops.values())) > MOST_GUARDS:
            raise PbemError(
                f"A town or ruin may start with at most {MOST_GUARDS:,} elements. "
                "Lower world.garrisons or world.ruin_guards."
            )


def _regions(rules: Rules, draft: Draft) -> dict[Place, Region]:
    regions = {
        place_at(at, underground=level is draft.below): Region(name, cave=at in draft.caves)
        for level in (draft.above, draft.below)
        for at, name in level.items()
    }
    return survey_coasts(rules, regions)


def survey_coasts(rules: Rules, regions: Mapping[Place, Region]) -> dict[Place, Region]:
    """Returns copies of the regions with `coast` and `tunnels` filled in."""
    media = {place: rules.terrain[region.terrain].medium for place, region in regions.items()}
    surveyed = {}
    for place, region in regions.items():
        beside = [media.get(there) for there in around(place)]
        # Rock walls are coast enough for a cavern.
        walled = is_underground(place) and media[place] == "water"
        coast = (
            walled or media[place] == "shore" or any(m not in (None, media[place]) for m in beside)
        )
        tunnels = tuple(d for d, m in zip(hexes.DIRECTIONS, beside, strict=True) if m)
        surveyed[place] = structs.replace(
            region, coast=coast, tunnels=tunnels if is_underground(place) else ()
        )
    return surveyed


def settle(state: State, dice: Dice, faction: Faction, leader: str, capital: Place) -> None:
    """Adds a faction to the state, with a capital and a leader of the class `leader`."""
    rules, stream = state.rules, dice("capital", faction.id)
    buildings = {TOWN: 1}
    # The capital gets a deposit of each starting rare resource, and a building to work it.
    for resource in faction.subjects(TraitName.STARTING_RARE_RESOURCE):
        buildings |= {name: 1 for name, b in rules.buildings.items() if b.deposit == resource}
        faction.knows.surveys[capital] = state.deposits[capital] = resource
    taken = [
        other.town.name
        for f in state.factions.values()
        if f.capital and (other := state.regions[f.capital]).town
    ]
    town = Town(town_name(rules, stream, taken), faction.race, state.turn)
    state.regions[capital] = structs.replace(
        state.regions[capital], owner=faction.id, town=town, buildings=buildings
    )
    faction.capital, faction.leader, faction.joined = capital, "C1", state.turn
    faction.characters["C1"] = new_character(rules, stream, faction, leader, "C1", capital)
    state.factions[faction.id] = faction


def join(old: State, seat: Seat, dice: Dice) -> State:
    """Returns a copy of the state with a late player's faction added."""
    state, rules = old.copy(), old.rules
    faction, leader = new_faction(rules, seat, dice("faction", seat.handle))
    home, wet = rules.terrain[faction.home_terrain], lives_in_water(rules, faction)
    keeps_to_coast = wet and faction.habitat == "amphibious"
    armies = (army for other in state.factions.values() for army in other.armies.values())
    occupied = {army.at for army in (*armies, *state.wild.values())}
    towns = [place for place, region in state.regions.items() if region.town and region.owner]
    free = [
        place
        for place, region in state.regions.items()
        if not (region.owner or region.town or region.ruin or place in occupied)
        and is_underground(place) == home.dark
        and (rules.terrain[region.terrain].medium == "water") == wet
        and (region.coast or not keeps_to_coast)
    ]

    # The best site is far from other players' towns, and has free land around it.
    def merit(place: Place) -> tuple[int, int]:
        room = min(
            (distance(place, town) for town in towns), default=rules.settings.capital_spacing
        )
        elbow = sum(there in open_land for there in around(place))
        return min(room, rules.settings.capital_spacing) + elbow, room

    open_land = set(free)
    capital = max(dice("latecomer", seat.handle).shuffled(free), key=merit, default="")
    if not capital or merit(capital)[1] <= HOME_RADIUS:
        raise PbemError(f"There is no free land for {seat.name}. Take over a seat instead.")
    state.regions[capital] = structs.replace(state.regions[capital], terrain=faction.home_terrain)
    if not home.dark:  # below, one kind of ground gives all four staples
        _lay_staples(state, faction, capital, open_land)
    state.regions = survey_coasts(rules, state.regions)
    settle(state, dice, faction, leader, capital)
    turn = Turn(state, {}, dice)
    look_around(turn, only=faction)
    return state


def _lay_staples(state: State, faction: Faction, capital: Place, free: Collection[Place]) -> None:
    """Puts terrain that yields basic goods near a late joiner's capital."""
    beside = [place for place in around(capital) if place in free]
    beyond = [place for near in beside for place in around(near) if place in free]
    spots = [place for place in dict.fromkeys([*beside, *beyond]) if place != capital]
    for place, terrain in zip(spots, dict.fromkeys(staples_of(state.rules, faction)), strict=False):
        state.regions[place] = structs.replace(state.regions[place], terrain=terrain)
