"""Makes the frames of an atlas. A frame shows one turn.

Only the latest is stored whole. Each earlier one is stored as a patch.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct, structs

from pbem.core.atlas import Choices, Frame, Patch, Piece, Region, Survey, words
from pbem.core.events import Event
from pbem.core.parsing.orders import OrderParser
from pbem.core.picture import Picture
from pbem.report.atlas.orders import with_slots
from pbem.report.atlas.patches import difference
from pbem.report.atlas.wording import Wording
from pbem.report.templates import Templates


class Framer:
    """Makes the atlas frames of one game.

    It caches text, so use one Framer for all the turns.
    """

    def __init__(self, templates: Templates) -> None:
        assert templates.ruleset, "an atlas needs the templates of a ruleset"
        self._ruleset = templates.ruleset
        self._wording = Wording(templates)

    def of_view(self, view: Struct, turn: int) -> Frame | None:
        """Makes the frame of a turn as one player saw it, or None if the ruleset has no map."""
        ruleset = self._ruleset
        if not ruleset.picture:
            return None
        picture = ruleset.picture(view)
        if ruleset.atlas:
            return self._frame(turn, picture, ruleset.atlas.survey(view))
        return self._frame(turn, picture, _survey(picture, getattr(view, "events", ()), view))

    def of_world(self, state: Struct, turn: int, news: Sequence[Event] = ()) -> Frame | None:
        """Makes a frame of the whole world in one turn, or None if there is no world map.

        No player may see this frame until the game is over.
        """
        if not self._ruleset.world_picture:
            return None
        picture = self._ruleset.world_picture(state)
        return self._frame(turn, picture, _survey(picture, news, None))

    def choices(self, view: Struct, parser: OrderParser) -> Choices | None:
        """The orders that are open to the player, or None if the ruleset offers none."""
        hooks = self._ruleset.atlas
        if not (hooks and hooks.choices):
            return None
        return with_slots(self._wording.worded(hooks.choices(view)), parser)

    def _frame(self, turn: int, picture: Picture, survey: Survey) -> Frame:
        return Frame(turn=turn, picture=picture, **structs.asdict(self._wording.worded(survey)))


def _survey(picture: Picture, events: Sequence[Event], view: Struct | None) -> Survey:
    """Makes the basic details that an atlas shows: region titles, pieces and news.

    The map of the whole world always uses these details. A player's map uses them only if the
    ruleset has no `atlas`.
    """
    regions: dict[str, Region] = {}
    pieces: dict[str, Piece] = {}
    for layer in picture.layers:
        for tile in layer.tiles:
            title = tile.label or words("terrain", name=picture.terrains[tile.terrain].name)
            regions[picture.place(layer, tile.at)] = Region(title)
        for at, shape, owner, label in map(structs.astuple, layer.marks):
            if label and picture.grid != "cards":  # on a card it is only a count
                place = picture.place(layer, at)
                key = f"{owner} {label} {place}"
                pieces[key] = Piece(key, label, place, shape, owner)
    news = words("events", events=events, view=view)
    return Survey(regions=regions, pieces=list(pieces.values()), news=news)


def step_back(later: Frame, earlier: Frame) -> Patch:
    """Returns the patch that turns the frame `later` into the frame `earlier`."""
    return difference(_as_json(later), _as_json(earlier))


def _as_json(frame: Frame) -> Any:
    return msgspec.json.decode(msgspec.json.encode(frame))  # `to_builtins` would keep tuples
