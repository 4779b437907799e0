"""Sets up Boragonet's order language: its parser, and how names and units are spelt."""

from pbem.core.deferred import Deferred
from pbem.core.errors import PbemError
from pbem.core.parsing.orders import Language
from pbem.core.parsing.spelling import Spelling, capitalised, unit
from pbem.rulesets.boragonet.orders import kind_named


def _unit(text: str) -> str:
    label = unit(text)
    if not label.startswith("U") or label == "U0":
        raise PbemError(f"{label} is not a unit: they are numbered U1, U2 and so on.")
    return label


LANGUAGE = Language(
    Deferred(__package__)("parse:Builder"),  # which imports Lark
    {
        "UNIT": Spelling("a unit such as U1", _unit),
        "CITY": Spelling("a city's name", capitalised),
        "KIND": Spelling("infantry, armour or squadron", kind_named),
    },
)
