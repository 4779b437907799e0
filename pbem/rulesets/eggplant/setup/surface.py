"""Makes the surface's seas, mountains, woods and rivers from smooth random noise."""

from collections.abc import Collection, Iterator

from pbem.core.dice import Dice, Stream
from pbem.core.errors import PbemError
from pbem.core.grids import hexes
from pbem.core.grids.hexes import Hex
from pbem.rulesets.eggplant.rules import Rules

Terrains = dict[Hex, str]

# The terrains that are placed by name. Any other gets on the map by being `scattered`.
PLAINS, HILL, MOUNTAIN, FOREST, JUNGLE = "plains", "hill", "mountain", "forest", "jungle"
DESERT, TUNDRA, BEACH, RIVER = "desert", "tundra", "island/beach", "river"
COASTAL, SEA, OCEAN, LAKE = "coastal waters", "saltwater sea", "open ocean", "freshwater lake"
UNDERGROUND, CAVERN = "underground", "underwater cavern"

_LARGEST_LAKE = 6
_LONGEST_RIVER = 8


def _require_terrains(rules: Rules) -> None:
    drawn = (PLAINS, HILL, MOUNTAIN, FOREST, JUNGLE, DESERT, TUNDRA, BEACH, RIVER)
    for name in (*drawn, COASTAL, SEA, OCEAN, LAKE, UNDERGROUND, CAVERN):
        if name not in rules.terrain:
            raise PbemError(
                f"A generated world needs the terrain {name}. Switch it on, or draw a map."
            )


def make_surface(rules: Rules, dice: Dice, width: int, height: int) -> Terrains:
    _require_terrains(rules)
    world = rules.world
    elevation = _noise(dice("elevation"), width, height, scale=5)
    for x, y in elevation:  # the land falls away at the edges of the map
        elevation[x, y] -= 250 * max(3 - min(x, y, width - 1 - x, height - 1 - y), 0)
    lowest_first = sorted(elevation, key=elevation.__getitem__)
    sea_level = len(lowest_first) * world.water_percent // 100
    water, dry = lowest_first[:sea_level], lowest_first[sea_level:]

    terrains = dict.fromkeys(elevation, PLAINS)
    roughness = _noise(dice("roughness"), width, height, scale=3)
    rough_first = sorted(dry, key=lambda at: -2 * roughness[at] - elevation[at])
    mountains = len(dry) * world.mountain_percent // 100
    hills = mountains + len(dry) * world.hill_percent // 100
    terrains |= dict.fromkeys(rough_first[:mountains], MOUNTAIN)
    terrains |= dict.fromkeys(rough_first[mountains:hills], HILL)

    rain = _noise(dice("rain"), width, height, scale=4)
    wet_first = sorted(rough_first[hills:], key=lambda at: -rain[at])
    woods, deserts = (
        len(dry) * share // 100 for share in (world.wooded_percent, world.desert_percent)
    )
    for rank, at in enumerate(wet_first):
        north, south = at[1] * 4 < height, at[1] * 3 > height * 2
        if rank < woods:
            terrains[at] = JUNGLE if south else FOREST
        elif rank >= len(wet_first) - deserts:
            terrains[at] = TUNDRA if north else DESERT
    terrains |= dict.fromkeys(water, COASTAL)

    sources = dice("rivers").shuffled(rough_first[mountains:hills])
    for source in sources[: len(terrains) // world.regions_per_river + 1]:
        terrains |= dict.fromkeys(_downhill(source, elevation, terrains), RIVER)
    return terrains


def _noise(dice: Stream, width: int, height: int, scale: int) -> dict[Hex, int]:
    """Gives each hex a random number, with similar numbers for nearby hexes.

    A patch of high or low numbers is about `scale` hexes wide.
    """
    corners = [
        [dice.die(1000) for _ in range(height // scale + 2)] for _ in range(width // scale + 2)
    ]
    values = {}
    for x in range(width):
        i, across = divmod(x, scale)
        column = [
            a * (scale - across) + b * across
            for a, b in zip(corners[i], corners[i + 1], strict=True)
        ]
        for y in range(height):
            j, down = divmod(y, scale)
            smooth = column[j] * (scale - down) + column[j + 1] * down
            values[x, y] = smooth // scale**2 + dice.die(200)
    return values


def _downhill(source: Hex, elevation: dict[Hex, int], terrains: Terrains) -> list[Hex]:
    course = [source]
    while len(course) < _LONGEST_RIVER:
        onward = [at for at in hexes.neighbours(course[-1]) if at in elevation and at not in course]
        lowest = min(onward, key=elevation.__getitem__, default=None)
        if lowest is None or terrains[lowest] in (COASTAL, RIVER):
            break
        course.append(lowest)
    return course


def shape_waters(rules: Rules, terrains: Terrains, fixed: Collection[Hex]) -> None:
    """Turns water hexes in `terrains` into lake, sea or ocean, and adds beaches."""
    water = dict.fromkeys(
        at for at, name in terrains.items() if rules.terrain[name].medium == "water"
    )

    def ashore(at: Hex, sea: Collection[Hex]) -> bool:
        return any(near in terrains and near not in sea for near in hexes.neighbours(at))

    offshore = dict.fromkeys(at for at in water if not ashore(at, water))
    shaped = dict.fromkeys(offshore, SEA)
    shaped |= {at: OCEAN for at in offshore if not ashore(at, offshore)}
    for body in _bodies(water):
        if len(body) <= _LARGEST_LAKE:
            shaped |= dict.fromkeys(body, LAKE)
    for at, name in terrains.items():
        if at not in water and name != RIVER and sum(n in water for n in hexes.neighbours(at)) > 3:
            shaped[at] = BEACH
    terrains |= {at: name for at, name in shaped.items() if at not in fixed}


def _bodies(water: Collection[Hex]) -> Iterator[list[Hex]]:
    seen: set[Hex] = set()
    for start in water:
        if start not in seen:
            seen.add(start)
            body = [start]
            for at in body:
                joined = [n for n in hexes.neighbours(at) if n in water and n not in seen]
                seen.update(joined)
                body += joined
            yield body


def scatter(
    rules: Rules, dice: Stream, terrains: Terrains, fixed: Collection[Hex], *, dark: bool
) -> None:
    """Scatters rare terrains at random over one level of the map, changing `terrains` in place.

    `dark` is true for the underground.
    """
    present = {name: at for at, name in terrains.items()}  # one of each is spared
    free = dice.shuffled(at for at in terrains if at not in fixed and present[terrains[at]] != at)
    for name, terrain in rules.terrain.items():
        if terrain.dark == dark and (terrain.scattered or name not in present):
            wet = terrain.medium == "water"
            alike = [at for at in free if (rules.terrain[terrains[at]].medium == "water") == wet]
            # Each terrain gets at least one hex, if there is room.
            chosen = dict.fromkeys(alike[: max(len(alike) * terrain.scattered // 1000, 1)], name)
            terrains |= chosen
            free = [at for at in free if at not in chosen]
