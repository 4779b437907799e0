"""The colour and letter by which each side is known on a map."""

from collections.abc import Sequence

from pbem.core.picture import Picture, Shape
from pbem.report.maps.legend import letters_for, sides_in
from pbem.report.maps.sprites import Colour, colour_of

# Okabe and Ito's colours for the colour-blind, then some of Paul Tol's.
PALETTE = (
    "#d55e00", "#0072b2", "#f0e442", "#cc79a7", "#009e73", "#56b4e9",
    "#e69f00", "#332288", "#882255", "#99ddcc", "#666633", "#ffbbcc",
)  # fmt: skip
_NEUTRAL: Colour = (222, 218, 208)
_BATTLE: Colour = (226, 36, 30)


class SideColours:
    def __init__(self, picture: Picture) -> None:
        self.viewer = picture.viewer
        self.letters = letters_for(picture, sides_in(picture, picture.layers))
        self._colours: dict[str, Colour] = {}
        positions = {handle: position for position, handle in enumerate(picture.sides)}
        used: set[str] = set()
        for handle in self.letters:
            # In a large game two sides on one map may be due the same colour.
            start = positions[handle] % len(PALETTE)
            choices = PALETTE[start:] + PALETTE[:start]
            choice = next((colour for colour in choices if colour not in used), choices[0])
            used.add(choice)
            self._colours[handle] = colour_of(picture.colours.get(handle, choice))

    def colour(self, owner: str, shape: Shape | None = None) -> Colour:
        return _BATTLE if shape == "battle" else self._colours.get(owner, _NEUTRAL)

    def foreign_letter(self, owner: str) -> str:
        return "" if owner == self.viewer else self.letters.get(owner, "")


def colours_of_sides(handles: Sequence[str], picture: Picture | None) -> dict[str, str]:
    """Returns each side's colour, such as "#d55e00", matching the map if there is one."""
    order = dict.fromkeys([*(picture.sides if picture else ()), *handles])
    usual = {handle: PALETTE[number % len(PALETTE)] for number, handle in enumerate(order)}
    return {**usual, **(picture.colours if picture else {})}
