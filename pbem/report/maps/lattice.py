"""Works out where a grid's tiles lie, in whole pixels, so that all tiles have the same shape."""

from typing import NamedTuple

from pbem.core.grids import hexes
from pbem.core.picture import Point
from pbem.report.maps.art import Spot
from pbem.report.maps.legend import Window


class Lattice(NamedTuple):
    hexes: bool
    radius: int  # even; from a hex's centre to a corner

    @property
    def across(self) -> int:
        return self.radius * 3 // 2 if self.hexes else self.down

    @property
    def down(self) -> int:
        return 2 * round(self.radius * 0.866)

    @property
    def corners(self) -> list[Spot]:
        """Returns a tile's corners in clockwise order, as offsets from its centre."""
        # The edges between the corners must come in the same order as `neighbours`.
        far, high = self.radius, self.down / 2
        if not self.hexes:
            return [(-high, -high), (high, -high), (high, high), (-high, high)]
        near = far / 2
        return [(-near, -high), (near, -high), (far, 0), (near, high), (-near, high), (-far, 0)]

    def neighbours(self, at: Point) -> list[Point]:
        x, y = at
        if self.hexes:
            return hexes.neighbours(at)
        return [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]

    def adjacent(self, a: Point, b: Point) -> bool:
        if self.hexes:
            return hexes.distance(a, b) == 1
        return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1

    def size(self, window: Window) -> tuple[int, int]:
        width, height = len(window.columns) * self.across, len(window.rows) * self.down
        return (
            (width + self.radius // 2, height + self.down // 2) if self.hexes else (width, height)
        )

    def centres(self, window: Window, margin: int) -> dict[Point, Point]:
        left = margin + (self.radius if self.hexes else self.across // 2)
        top, across, down = margin + self.down // 2, self.across, self.down
        stagger = down // 2 if self.hexes else 0
        return {
            (x, y): (left + column * across, top + row * down + (x & 1) * stagger)
            for column, x in enumerate(window.columns)
            for row, y in enumerate(window.rows)
        }
