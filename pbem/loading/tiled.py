"""Reads and writes the maps of Tiled, the map editor. Each level of a map is one tile layer.

A map may come from a stranger, so the files that it refers to are never opened.
Compressed data is unpacked only up to the map's size.
"""

import json
import struct
import zlib
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from pbem.core.errors import PbemError
from pbem.core.scenario import MOST_PLACES, ROCK, Level, draw_level, legend_for
from pbem.loading.toml_files import Data, read_text

LARGEST_TILED_MAP = 4_000_000  # bytes
LEVELS = ("surface", "underground")
_TILE_NUMBER = 0x0FFF_FFFF  # the other bits say how a tile is flipped
_GZIP_OR_ZLIB = 47
_HEXAGONS = {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd"}


class TileSet(NamedTuple):
    """Describes an image file that holds a row of tiles, one for each terrain."""

    file: str
    terrains: Sequence[str]
    width: int  # of one tile
    height: int
    hexes: bool


def read_tiled(path: Path) -> Data:
    """Reads a Tiled map (.tmx or .tmj), and returns it in the form of a scenario's [map] table."""
    text = read_text(path, LARGEST_TILED_MAP).strip()
    try:
        return _levels(json.loads(text) if text.startswith("{") else _from_xml(text))
    except PbemError as error:
        raise PbemError(f"{path}: {error}") from None
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        SyntaxError,
        TypeError,
        ValueError,
        struct.error,
        zlib.error,
    ):
        raise PbemError(f"{path} is not a whole Tiled map. Save it again from Tiled.") from None


def _from_xml(text: str) -> Data:
    """Parses a .tmx (XML) map into the same data that a .tmj (JSON) map would give."""
    if "<!ENTITY" in text:
        raise ValueError("Tiled writes no entities")
    root = ElementTree.fromstring(text)
    tilesets = [
        {**tileset.attrib, "tiles": [tile.attrib for tile in tileset.iter("tile")]}
        for tileset in root.iter("tileset")
    ]
    layers = [
        {**layer.attrib, **data.attrib, "type": "tilelayer", "data": _xml_tiles(data)}
        for layer in root.iter("layer")
        for data in layer.iter("data")
    ]
    return {**root.attrib, "tilesets": tilesets, "layers": layers}


def _xml_tiles(data: ElementTree.Element) -> Any:
    if data.get("encoding") == "base64":
        return data.text
    if data.get("encoding") == "csv":
        return (data.text or "").replace(",", " ").split()
    return [tile.get("gid", 0) for tile in data.iter("tile")]


def _levels(tiled: Data) -> Data:
    width, height = int(tiled["width"]), int(tiled["height"])
    if int(tiled.get("infinite", 0)):
        raise PbemError("It is an infinite map. Untick Infinite in Map > Map Properties.")
    if min(width, height) < 1 or width * height > MOST_PLACES:
        raise PbemError(f"A level has from 1 to {MOST_PLACES:,} places. Use Map > Resize Map.")
    if tiled["orientation"] != "orthogonal" and not _HEXAGONS.items() <= tiled.items():
        raise PbemError(
            "Its grid is not the game's. In Map > Map Properties, choose Hexagonal, with "
            "Stagger Axis X and Stagger Index Odd."
        )
    terrains, levels = _terrains(tiled["tilesets"]), dict[str, Level]()
    for layer in _tile_layers(tiled["layers"]):
        name = layer.get("name", "").strip().lower()
        if name not in LEVELS or name in levels:
            raise PbemError(
                f"It has a tile layer called '{name[:40]}'. Keep one called Surface, and at most "
                "one called Underground."
            )
        levels[name] = _level(name, _tiles(layer, width * height), width, terrains)
    if LEVELS[0] not in levels:
        raise PbemError("It needs a tile layer called Surface. Add one.")
    legend = legend_for((t for level in levels.values() for t in level.values()), {})
    drawn = {name: draw_level(level, width, height, legend) for name, level in levels.items()}
    return {"legend": legend, **drawn}


def _tile_layers(layers: Sequence[Data]) -> Iterator[Data]:
    for layer in layers:
        if layer["type"] == "tilelayer":
            yield layer
        yield from _tile_layers(layer.get("layers", ()))


def _terrains(tilesets: Sequence[Data]) -> dict[int, str]:
    """Returns {tile number: terrain}. A tile's terrain is what Tiled calls the tile's class."""
    if any("source" in tileset for tileset in tilesets):
        raise PbemError("Its tile set is in another file. Press Embed Tileset in Tiled, and save.")
    return {
        int(tileset["firstgid"]) + int(tile["id"]): name.strip()
        for tileset in tilesets
        for tile in tileset.get("tiles", ())
        if (name := tile.get("type") or tile.get("class"))
    }


def _tiles(layer: Data, count: int) -> Sequence[int]:
    if layer.get("encoding") != "base64":
        tiles = [int(tile) for tile in layer["data"]]
        if len(tiles) != count:
            raise ValueError("the layer is not the size of the map")
        return tiles
    packed = b64decode(layer["data"])
    if layer.get("compression") == "zstd":
        raise PbemError("It is packed with Zstandard. Set Tile Layer Format to CSV, and save.")
    if layer.get("compression"):
        packed = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(packed, 4 * count + 1)
    return struct.unpack(f"<{count}I", packed)


def _level(name: str, tiles: Sequence[int], width: int, terrains: Mapping[int, str]) -> Level:
    level = {}
    for index, tile in enumerate(tiles):
        y, x = divmod(index, width)
        terrain = ROCK if not tile and name != LEVELS[0] else terrains.get(tile & _TILE_NUMBER)
        if terrain is None:
            why = "has a tile with no class" if tile else "is empty"
            raise PbemError(f"Row {y}, column {x} of the {name} {why}. Paint a terrain there.")
        level[x, y] = terrain
    return level


def write_tmx(levels: Mapping[str, Level], width: int, height: int, tiles: TileSet) -> bytes:
    def add(parent: ElementTree.Element, tag: str, /, **values: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {k: str(v) for k, v in values.items()})

    count, size = len(tiles.terrains), {"tilewidth": tiles.width, "tileheight": tiles.height}
    grid = {**_HEXAGONS, "hexsidelength": tiles.width // 2}
    root = add(
        ElementTree.Element(""),
        "map",
        version="1.8",
        width=width,
        height=height,
        backgroundcolor="#1d2530",
        **size,
        **(grid if tiles.hexes else {"orientation": "orthogonal"}),
    )
    tileset = add(root, "tileset", firstgid=1, name="Terrain", tilecount=count, **size)
    add(tileset, "image", source=tiles.file, width=count * tiles.width, height=tiles.height)
    for number, terrain in enumerate(tiles.terrains):
        add(tileset, "tile", id=number, type=terrain)
    numbers = {ROCK: 0} | {terrain: n for n, terrain in enumerate(tiles.terrains, 1)}
    for number, (name, level) in enumerate(levels.items(), 1):
        shown = int(name == LEVELS[0])  # a lower level would hide the surface
        layer = add(root, "layer", id=number, name=name.title(), width=width, height=height)
        layer.set("visible", str(shown))
        rows = (
            ",".join(str(numbers[level.get((x, y), ROCK)]) for x in range(width))
            for y in range(height)
        )
        add(layer, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"
    ElementTree.indent(root)
    written: bytes = ElementTree.tostring(root, "UTF-8", xml_declaration=True)
    return written
