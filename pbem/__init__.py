"""A host for strategy games played by email.

The names in `__all__` are the interface for writing a ruleset (docs/programmers/rulesets.md).
Everything else in the package may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.1.0"

__all__ = [
    "EVERYONE", "Adjudication", "Dice", "Event", "Forecast", "Language", "Layer", "Mark", "Match",
    "Move", "Notice", "Notices", "Order", "OrderFailed", "OrderParser", "Orders", "Outcome",
    "PbemError", "Picture", "Problem", "PublicView", "Reason", "Ruleset", "Seat", "Seats", "Shape",
    "Spelling", "Stream", "Table", "Tally", "Terrain", "Tile", "Wish", "atlas", "because",
    "clone", "closest", "load_rules", "rehearse", "seat_from_list", "seen_by",
]  # fmt: skip

if TYPE_CHECKING:
    from pbem.core import atlas
    from pbem.core.adjudication import Adjudication, rehearse
    from pbem.core.dice import Dice, Stream
    from pbem.core.errors import PbemError, closest
    from pbem.core.events import EVERYONE, Event, Notice, OrderFailed, Reason, because, seen_by
    from pbem.core.parsing.orders import Language, Order, OrderParser
    from pbem.core.parsing.spelling import Spelling
    from pbem.core.picture import Layer, Mark, Move, Picture, Shape, Terrain, Tile
    from pbem.core.public import PublicView
    from pbem.core.ruleset import (
        Forecast,
        Notices,
        Orders,
        Outcome,
        Problem,
        Ruleset,
        Seat,
        Seats,
        Table,
        Tally,
        Wish,
        clone,
    )
    from pbem.core.seating import seat_from_list
    from pbem.loading.rulesets import load_rules
    from pbem.playtest.match import Match
else:
    _HOMES = ("core.events", "core.dice", "core.parsing.orders", "core.picture", "core.ruleset")
    _HOMES += ("core.seating", "core.adjudication", "core.public", "loading.rulesets")
    _HOMES += ("playtest.match",)

    def __getattr__(name: str) -> object:
        """Imports a public name on first use, so that commands start quickly."""
        if name == "atlas":
            return import_module(f"{__name__}.core.atlas")
        for home in _HOMES if name in __all__ else ():
            module = import_module(f"{__name__}.{home}")
            if hasattr(module, name):
                return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
