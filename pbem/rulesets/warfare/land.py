"""The map and the pieces on it, all of which are public. The map wraps from east to west."""

from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Literal

from msgspec import Struct

from pbem.core.grids.routes import spread

Square = tuple[int, int]
CityKind = Literal["city", "monument", "fort", "capital"]
UnitKind = Literal["army", "priest"]

SHORTEST_SIDE, LONGEST_SIDE = 3, 100

# Clockwise from north, which is how ties are broken.
DIRECTIONS = {
    "N": (0, -1), "NE": (1, -1), "E": (1, 0), "SE": (1, 1),
    "S": (0, 1), "SW": (-1, 1), "W": (-1, 0), "NW": (-1, -1),
}  # fmt: skip
LETTERS: dict[UnitKind, str] = {"army": "A", "priest": "P"}


class City(Struct, frozen=True, forbid_unknown_fields=True):
    owner: str
    kind: CityKind
    at: Square


class Unit(Struct, frozen=True, forbid_unknown_fields=True):
    owner: str
    kind: UnitKind
    at: Square
    name: str  # A1, P1
    came_from: Square | None = None  # in the last turn


Piece = City | Unit


class Chart(Struct, frozen=True, forbid_unknown_fields=True):
    """The map and its pieces, in the frozen form that is stored and shown to players."""

    width: int
    height: int
    lakes: tuple[Square, ...]
    cities: tuple[City, ...] = ()
    units: tuple[Unit, ...] = ()


def as_text(at: Square) -> str:
    return f"{at[0]},{at[1]}"


@cache
def _surroundings(width: int, height: int) -> dict[Square, dict[str, Square]]:
    return {
        (x, y): {
            direction: ((x + dx) % width, y + dy)
            for direction, (dx, dy) in DIRECTIONS.items()
            if 0 <= y + dy < height
        }
        for x in range(width)
        for y in range(height)
    }


class Land:
    """A working copy of the map and its pieces, which a turn can change.

    To change a piece, pass a changed copy to `put`.
    """

    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self.lakes = frozenset(chart.lakes)
        # Every square's neighbours, by direction.
        self.around = _surroundings(chart.width, chart.height)
        self.pieces: dict[Square, Piece] = {city.at: city for city in chart.cities}
        self.pieces |= {unit.at: unit for unit in chart.units}

    def chart(self) -> Chart:
        cities = sorted(self.cities(), key=lambda city: (city.owner, city.at))
        units = sorted(self.units(), key=lambda u: (u.owner, u.kind, len(u.name), u.name))
        old = self._chart
        return Chart(old.width, old.height, old.lakes, tuple(cities), tuple(units))

    def cities(self, owner: str = "") -> list[City]:
        return [p for p in self.pieces.values() if isinstance(p, City) and owner in ("", p.owner)]

    def units(self, owner: str = "") -> list[Unit]:
        return [p for p in self.pieces.values() if isinstance(p, Unit) and owner in ("", p.owner)]

    def put(self, piece: Piece) -> None:
        self.pieces[piece.at] = piece

    def beside(self, at: Square) -> list[Piece]:
        return [self.pieces[near] for near in self.around[at].values() if near in self.pieces]

    def is_empty(self, at: Square) -> bool:
        return at not in self.pieces and at not in self.lakes

    def distance(self, a: Square, b: Square) -> int:
        across = abs(a[0] - b[0])
        return max(min(across, self._chart.width - across), abs(a[1] - b[1]))

    def free_name(self, owner: str, kind: UnitKind, *reserved: str) -> str:
        used = {*reserved, *(unit.name for unit in self.units(owner))}
        return next(name for n in count(1) if (name := f"{LETTERS[kind]}{n}") not in used)

    def is_open(self, at: Square) -> bool:
        return at not in self.lakes and not isinstance(self.pieces.get(at), City)

    def steps_to(self, goal: Square) -> Iterator[tuple[Square, int]]:
        """Yields (square, steps to `goal`) for each square that can reach `goal`, nearest first."""

        def exits(at: Square) -> list[tuple[Square, int]]:
            return [(near, 1) for near in self.around[at].values() if self.is_open(near)]

        return ((at, steps) for at, steps, _ in spread(goal, exits))

    def route(self, start: Square, goal: Square) -> list[Square]:
        """Returns the squares of a shortest route, or [] if there is no route."""
        left: dict[Square, int] = {}
        for at, steps in self.steps_to(goal):
            left[at] = steps
            if at == start:
                break
        way, at = [], start
        for steps in reversed(range(left.get(start, 0))):
            # Ties go to the first direction, clockwise from north.
            at = next(near for near in self.around[at].values() if left.get(near) == steps)
            way.append(at)
        return way
