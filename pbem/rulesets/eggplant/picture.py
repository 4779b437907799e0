"""The world as a map: what one faction knows of it, or all of it for the GM."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from string import ascii_lowercase

from msgspec import Struct

from pbem.core.grids.hexes import DIRECTIONS
from pbem.core.picture import Layer, Mark, Motif, Move, Picture, Shape, Terrain, Tile
from pbem.rulesets.eggplant.events.land import Moved
from pbem.rulesets.eggplant.events.war import ArmySighted, BattleFought, BattleSeen
from pbem.rulesets.eggplant.places import Place, hex_of, is_underground
from pbem.rulesets.eggplant.rules import FORT, Medium, Rules
from pbem.rulesets.eggplant.state import Region, State
from pbem.rulesets.eggplant.view import View

_TERRAINS = (
    Terrain("plains", "#dbe5a9", "grass", "."),
    Terrain("hill", "#dcc78f", "hills", "n"),
    Terrain("forest", "#94c283", "trees", "y"),
    Terrain("jungle", "#62b088", "palms", "j"),
    Terrain("swamp", "#a3b39a", "reeds", "w"),
    Terrain("mountain", "#bbaea3", "peaks", "^"),
    Terrain("desert", "#f3dfa2", "dunes", ":"),
    Terrain("tundra", "#eaf0f1", "snow", "'"),
    Terrain("underground", "#b9a9b6", "rocks", "u"),
    Terrain("island/beach", "#f5ebcd", "dots", "i"),
    Terrain("river", "#b4dcd6", "ripples", "/"),
    Terrain("coastal waters", "#a9d3ec", "waves", "-"),
    Terrain("saltwater sea", "#84b9e0", "waves", "~"),
    Terrain("open ocean", "#6a9fd0", "none", "="),
    Terrain("freshwater lake", "#9fcdf2", "ripples", "l"),
    Terrain("reef", "#8ed0d2", "coral", "%"),
    Terrain("tropical lagoon", "#a8e6dc", "palms", "g"),
    Terrain("hydrothermal vents", "#9aa5cf", "flames", "v"),
    Terrain("underwater cavern", "#8a9fba", "arches", "0"),
)
GLYPHS = {terrain.name: terrain.glyph for terrain in _TERRAINS}
# Terrains that a GM has added to the tables take these in turn, so that no two look alike.
_EXOTIC_COLOURS: Mapping[Medium, Sequence[str]] = {
    "land": ("#d9bfdc", "#f0b9a0", "#c9d67e", "#e8a9c0", "#c2c2c2", "#e6cf6e"),
    "shore": ("#cfd3e8", "#d3e8cf", "#e8d8cf"),
    "water": ("#aab4ea", "#7fc8c4", "#b49fe0"),
}
_EXOTIC_MOTIFS: Sequence[Motif] = ("crystals", "mushrooms", "flames", "rocks", "dots")
_WORDS: Mapping[Shape, str] = {
    "person": "character",
    "cave": "cave mouth",
}
_BATTLES = (BattleFought, BattleSeen)


class _Piece(Struct):
    at: Place
    shape: Shape
    owner: str = ""
    label: str = ""


class _Trail(Struct):
    path: Sequence[Place]
    owner: str
    planned: bool = False


def picture(view: View) -> Picture:
    me, knows = view.faction, view.knows
    names = {me.id: me.name} | {rival.id: rival.name for rival in view.rivals}
    pieces = [
        *_sites(knows.regions, {me.capital}),
        *(_Piece(a.at, "army", me.id, a.id) for a in me.armies.values()),
        *(_Piece(c.at, "person", me.id, c.id) for c in me.characters.values() if not c.army),
        *(_Piece(a.at, "army", a.owner) for a in knows.armies),
        *(_Piece(c.at, "person", c.owner) for c in knows.characters if not c.army),
        *(_Piece(e.at, "battle") for e in view.events if isinstance(e, _BATTLES)),
    ]
    trails = [
        *(_Trail(event.path, me.id) for event in view.events if isinstance(event, Moved)),
        *(
            _Trail(e.path, e.army.owner)
            for e in view.events
            if isinstance(e, ArmySighted) and e.path[1:]
        ),
        *(_Trail([a.at, *a.route], me.id, True) for a in me.armies.values() if a.route),
        *(_Trail([c.at, *c.route], me.id, True) for c in me.characters.values() if c.route),
    ]
    remembered = {at for at, turn in knows.last_seen.items() if turn < view.turn}
    return Picture(
        title="Map",
        grid="hexes",
        terrains=_terrains(view.rules),
        sides=names,
        layers=_layers(knows.regions, remembered, pieces, trails),
        viewer=me.id,
        words=_WORDS,
    )


def world_picture(state: State) -> Picture:
    factions = state.factions.values()
    pieces = [
        *_sites(state.regions, {faction.capital for faction in factions}),
        *(_Piece(a.at, "army", f.id) for f in factions for a in f.armies.values()),
        *(_Piece(c.at, "person", f.id) for f in factions for c in f.characters.values()),
        *(_Piece(army.at, "army") for army in state.wild.values()),
    ]
    return Picture(
        title="Map",
        grid="hexes",
        terrains=_terrains(state.rules),
        sides={faction.id: faction.name for faction in factions},
        layers=_layers(state.regions, set(), pieces, ()),
        words=_WORDS,
    )


@lru_cache(16)
def _terrains(rules: Rules) -> dict[str, Terrain]:
    looks = {terrain.name: terrain for terrain in _TERRAINS if terrain.name in rules.terrain}
    for number, name in enumerate(name for name in rules.terrain if name not in GLYPHS):
        colours = _EXOTIC_COLOURS[rules.terrain[name].medium]
        motif = _EXOTIC_MOTIFS[number % len(_EXOTIC_MOTIFS)]
        taken = {look.glyph for look in looks.values()}
        glyph = next(
            (c for c in name + ascii_lowercase if c.isalnum() and c not in taken), name[:1]
        )
        looks[name] = Terrain(name, colours[number % len(colours)], motif, glyph)
    for name, terrain in rules.terrain.items():
        look = looks.pop(name)  # and put back last, so that the legend has the table's order
        colour, motif = terrain.colour or look.colour, terrain.motif or look.motif
        looks[name] = Terrain(name, colour, motif, look.glyph)
    return looks


def _sites(regions: Mapping[Place, Region], capitals: set[Place]) -> Iterator[_Piece]:
    for at, region in regions.items():
        if region.town:
            shape: Shape = "fort" if FORT in region.buildings else "town"
            yield _Piece(at, "capital" if at in capitals else shape, region.owner, region.town.name)
        elif region.buildings:
            yield _Piece(at, "building", region.owner)
        if region.ruin:
            yield _Piece(at, "ruin")
        if region.cave:
            yield _Piece(at, "cave")


@cache
def _rock_besides(tunnels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(way for way in DIRECTIONS if way not in tunnels)


def _layers(
    regions: Mapping[Place, Region],
    remembered: set[Place],
    pieces: Iterable[_Piece],
    trails: Iterable[_Trail],
) -> list[Layer]:
    """Builds the map's two layers, and returns them as [surface, underground]."""
    tiles: list[list[Tile]] = [[], []]
    marks: list[list[Mark]] = [[], []]
    moves: list[list[Move]] = [[], []]
    for at, region in regions.items():
        below = is_underground(at)
        rock = _rock_besides(region.tunnels) if below else ()
        tile = Tile(hex_of(at), region.terrain, region.owner, at in remembered, walls=rock)
        tiles[below].append(tile)
    for piece in pieces:
        mark = Mark(hex_of(piece.at), piece.shape, piece.owner, piece.label)
        marks[is_underground(piece.at)].append(mark)
    for trail in trails:
        for below, stretch in groupby(trail.path, is_underground):
            moves[below].append(Move(list(map(hex_of, stretch)), trail.owner, trail.planned))
    return list(map(Layer, ("Surface", "Underground"), tiles, marks, moves, ("", "u")))
