"""The shapes of the map's icons and terrain patterns (motifs).

Coordinates run from -1 to 1, and y grows downwards.
"""

from collections.abc import Mapping, Sequence
from math import cos, pi, sin
from typing import Literal, NamedTuple

from pbem.core.picture import Motif, Shape

Spot = tuple[float, float]


class Stroke(NamedTuple):
    """One line or filled shape in an icon or a terrain's pattern."""

    # "light" is for highlights, and "dark" is for shadows.
    ink: Literal["solid", "line", "light", "dark"]
    points: Sequence[Spot]


def _path(text: str) -> list[Spot]:
    """Reads points written as in SVG: "x,y x,y"."""
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in text.split())]


def _solid(path: str) -> Stroke:
    return Stroke("solid", _path(path))


def _line(path: str) -> Stroke:
    return Stroke("line", _path(path))


def _arc(x: float, y: float, wide: float, high: float, turns: float = 1) -> list[Spot]:
    """Returns points along an ellipse, going clockwise from its leftmost point.

    With `turns` at 0.5, it covers only the top half.
    """
    angles = (pi + 2 * pi * turns * step / 24 for step in range(25))
    return [(x + wide * cos(angle), y + high * sin(angle)) for angle in angles]


def _wave(height: float, crests: float) -> Stroke:
    steps = [step / 12 - 1 for step in range(25)]
    return Stroke("line", [(x, height * sin(x * pi * crests)) for x in steps])


def _box(left: float, top: float, right: float, bottom: float) -> list[Spot]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _star(x: float, y: float, size: float, points: int, waist: float) -> list[Spot]:
    return [
        (x + size * reach * sin(angle), y - size * reach * cos(angle))
        for step in range(2 * points)
        for angle, reach in [(pi * step / points, waist if step % 2 else 1)]
    ]


def _scatter(strokes: Sequence[Stroke], size: float, centres: str) -> list[Stroke]:
    return [
        Stroke(stroke.ink, [(x + dx * size, y + dy * size) for dx, dy in stroke.points])
        for x, y in _path(centres)
        for stroke in strokes
    ]


_THREE = "0,-0.12 -0.44,0.22 0.42,0.3"
_FOUR = "-0.42,-0.08 0.36,-0.14 -0.12,0.46 0.42,0.36"
_TUFT = [_line("0,0.6 0,-0.6"), _line("-0.4,0.6 -0.9,-0.2"), _line("0.4,0.6 0.9,-0.2")]
_TREE = [Stroke("solid", _arc(0, -0.25, 0.78, 0.75)), _line("0,0.3 0,1")]
_PINE = [
    _solid("0,-1.1 0.55,-0.15 0.28,-0.15 0.78,0.65 -0.78,0.65 -0.28,-0.15 -0.55,-0.15"),
    _line("0,0.6 0,1"),
]
_PALM = [
    _line("0.15,1 0.1,0.2 0,-0.45"),
    Stroke("solid", _arc(-0.5, -0.15, 0.55, 0.5, 0.5)),
    Stroke("solid", _arc(0.5, -0.15, 0.55, 0.5, 0.5)),
    Stroke("solid", _arc(0, -0.65, 0.25, 0.4)),
]
_HILL = [Stroke("light", _arc(0, 0.4, 1, 0.85, 0.5)), Stroke("line", _arc(0, 0.4, 1, 0.85, 0.5))]
_PEAK = [
    _solid("-1,0.7 0,-0.9 1,0.7"),
    Stroke("light", _path("0,-0.78 -0.86,0.62 -0.2,0.62 -0.22,0.1 0.04,-0.25")),
]
_FLAKE = [_line("0,-1 0,1"), _line("-0.87,-0.5 0.87,0.5"), _line("-0.87,0.5 0.87,-0.5")]
_CORAL = [
    _line("0,1 0,-0.9"),
    _line("0,0.5 -0.7,0 -0.7,-0.6"),
    _line("0,0.2 0.7,-0.2 0.7,-0.7"),
]
_ROCK = [_solid("-1,0.6 -0.7,-0.3 0,-0.7 0.7,-0.2 1,0.6")]
_ARCH = [
    Stroke("solid", _arc(0, 0.6, 0.9, 1.3, 0.5)),
    Stroke("light", _arc(0, 0.6, 0.5, 0.85, 0.5)),
]
_MUSHROOM = [
    Stroke("solid", _arc(0, 0, 0.95, 0.85, 0.5)),
    Stroke("light", _box(-0.22, 0, 0.22, 0.85)),
]
_CRYSTAL = [
    _solid("0,-1 0.55,0 0,1 -0.55,0"),
    Stroke("light", _path("0,-0.8 0,0.8 -0.42,0")),
]
_FLAME = [_solid("0.1,-1 0.7,0.2 0.45,0.8 -0.45,0.8 -0.7,0.2 -0.45,-0.4 -0.2,-0.1")]

MOTIFS: Mapping[Motif, Sequence[Stroke]] = {
    "none": [],
    "grass": _scatter(_TUFT, 0.11, _THREE),
    "trees": _scatter(_TREE, 0.25, _THREE),
    "pines": _scatter(_PINE, 0.26, _THREE),
    "palms": _scatter(_PALM, 0.28, "-0.34,0.04 0.32,0.24"),
    "hills": _scatter(_HILL, 0.34, "0.24,-0.04 -0.24,0.24"),
    "peaks": [*_scatter(_PEAK, 0.36, "0.36,0.16"), *_scatter(_PEAK, 0.5, "-0.16,0.16")],
    "dunes": _scatter([_line("-1,0.3 -0.3,0 0.2,-0.35 0.5,0 1,0.3")], 0.26, _THREE),
    "reeds": _scatter([*_TUFT, _line("-1.4,0.9 1.4,0.9")], 0.15, _THREE),
    "snow": _scatter(_FLAKE, 0.14, _THREE),
    "waves": _scatter([_wave(0.18, 2)], 0.3, "-0.22,-0.02 0.2,0.34"),
    "ripples": _scatter([_wave(0.1, 1)], 0.55, "0,-0.08 0,0.14 0,0.36"),
    "coral": _scatter(_CORAL, 0.2, _THREE),
    "dots": _scatter([Stroke("solid", _arc(0, 0, 1, 1))], 0.05, f"0,0.14 {_FOUR}"),
    "rocks": _scatter(_ROCK, 0.16, _FOUR),
    "arches": _scatter(_ARCH, 0.27, "-0.3,0.04 0.3,0.26"),
    "mushrooms": _scatter(_MUSHROOM, 0.22, _THREE),
    "crystals": _scatter(_CRYSTAL, 0.24, _THREE),
    "flames": _scatter(_FLAME, 0.22, _THREE),
}

_GATE = Stroke("dark", _arc(0, 0.8, 0.22, 0.6, 0.5))

ICONS: Mapping[Shape, Sequence[Stroke]] = {
    "capital": [
        _solid("-0.8,0.75 -1,-0.55 -0.45,0 0,-0.9 0.45,0 1,-0.55 0.8,0.75"),
        Stroke("dark", _box(-0.82, 0.38, 0.82, 0.47)),
    ],
    "fort": [
        _solid(
            "-0.85,0.8 -0.85,-0.75 -0.5,-0.75 -0.5,-0.35 -0.18,-0.35 -0.18,-0.75 0.18,-0.75 "
            "0.18,-0.35 0.5,-0.35 0.5,-0.75 0.85,-0.75 0.85,0.8"
        ),
        _GATE,
    ],
    "monument": [
        _solid(
            "-0.9,0.8 -0.9,0.5 -0.72,0.5 -0.72,-0.25 -0.95,-0.25 0,-0.9 0.95,-0.25 0.72,-0.25 "
            "0.72,0.5 0.9,0.5 0.9,0.8"
        ),
        Stroke("dark", _box(-0.4, -0.2, -0.18, 0.5)),
        Stroke("dark", _box(0.18, -0.2, 0.4, 0.5)),
    ],
    "town": [_solid("-0.7,0.8 -0.7,0 -0.95,0 0,-0.85 0.95,0 0.7,0 0.7,0.8"), _GATE],
    "ruin": [
        _solid("-0.72,0.5 -0.72,-0.5 -0.34,-0.5 -0.34,0.5"),
        _solid("-0.9,-0.5 -0.9,-0.8 0.2,-0.8 -0.05,-0.5"),
        _solid("0.3,0.5 0.3,-0.25 0.68,0.05 0.68,0.5"),
        Stroke("solid", _box(-0.9, 0.5, 0.9, 0.8)),
    ],
    "army": [_solid("0,-0.95 0.8,-0.7 0.78,0.1 0.5,0.6 0,1 -0.5,0.6 -0.78,0.1 -0.8,-0.7")],
    "armour": [
        _solid(
            "-1,0.25 -0.8,0 -0.55,0 -0.45,-0.55 0.25,-0.55 0.3,-0.42 1,-0.42 1,-0.2 0.35,-0.2 "
            "0.4,0 0.8,0 1,0.25 0.75,0.7 -0.75,0.7"
        ),
    ],
    "fleet": [
        _solid("-1,0.35 1,0.35 0.6,0.85 -0.6,0.85"),
        _solid("-0.1,-1 0.8,0.2 -0.1,0.2"),
        _solid("-0.28,-0.6 -0.28,0.2 -0.8,0.2"),
    ],
    "person": [
        Stroke("solid", _arc(0, -0.52, 0.42, 0.42)),
        Stroke("solid", _arc(0, 0.9, 0.75, 0.95, 0.5)),
    ],
    "token": [_solid("-0.7,0.95 -0.7,-0.9 0.9,-0.9 0.5,-0.35 0.9,0.2 -0.42,0.2 -0.42,0.95")],
    "battle": [Stroke("solid", _star(0, 0, 1, 8, 0.55))],
    "cave": [
        Stroke("solid", _arc(0, 0.7, 0.95, 1.4, 0.5)),
        Stroke("dark", _arc(0, 0.7, 0.55, 0.95, 0.5)),
    ],
    "building": [Stroke("solid", _box(-0.5, -0.5, 0.5, 0.5))],
}
