"""The standard spelling of Eggplant's orders, and advice for lines that do not parse."""

import re
from decimal import Decimal

from pbem.core.deferred import Deferred
from pbem.core.parsing.orders import Language
from pbem.core.parsing.spelling import Spelling, capitalised, unit
from pbem.rulesets.eggplant.orders.plan import PLAN_SPELLINGS

_MULTIPLES = {"k": 1_000, "к": 1_000, "m": 1_000_000, "м": 1_000_000}
_ADVICE = {
    "FIGHT, INVADE, BESIEGE, SIEGE": (
        "Write ATTACK A1 abysia.A3 or MOVE A1 TO 12,7. A player is no enemy until the turn "
        "after DECLARE abysia ENEMY, and a neutral town only if you CLAIM it."
    ),
    "CAPTURE, CONQUER, TAKE, OCCUPY": "To take a region, write MOVE A1 TO 12,7 THEN CLAIM.",
    "DEFEND, GUARD, STAY, STOP": "An army defends wherever it stands. To stop one, write HALT A1.",
    "WAR, DECLARE WAR": "To go to war, write DECLARE abysia ENEMY.",
    "PEACE, DECLARE PEACE, MAKE PEACE": "To offer peace, write DECLARE abysia NEUTRAL.",
    "ALLY, ALLIANCE": "To offer an alliance, write DECLARE abysia ALLY.",
    "BUY, TRAIN, RAISE, PURCHASE": (
        "To buy troops, a character or a building, write RECRUIT 2 Bowmen, HIRE Warlord or "
        "BUILD Farm. For goods, write BUY 5 iron."
    ),
    "GO, MARCH, WALK, TRAVEL, SAIL": "To travel, write MOVE C2 NE N or MOVE A1 TO 12,7.",
    "SEND, PAY, TRADE": "Write GIVE 100K TO abysia for a gift, or MOVE A1 TO 12,7 for a march.",
    "E, EAST, W, WEST": "A hex has no neighbour due east or west. Use N, NE, SE, S, SW or NW.",
    "NAMED, CALLED": "To name a new character, write HIRE Explorer AS C7, then NAME C7 Bob.",
    "BUILD 2, BUILD 3, BUILD TWO": "Give each building a line and a place: BUILD Farm AT 12,7.",
    "SPLIT": "To split an army, write TRANSFER ALL Bowmen FROM A1 TO A3.",
}


def amount_of(text: str) -> int:
    """Reads a sum of money. 100K, $100k, 0.1M, 100000 and 100,000 are all the same."""
    text = re.sub(r"[$ ]|,(?=[0-9]{3}(?![0-9]))", "", text.lower()).replace(",", ".")
    if text[-1] in _MULTIPLES:
        return int(Decimal(text[:-1]) * _MULTIPLES[text[-1]])
    return int(text)


def _spell_amount(text: str) -> str:
    amount = amount_of(text)
    return f"{(Decimal(amount) / 1000).normalize():f}K" if amount >= 1000 else str(amount)


def _spell_foreign(text: str) -> str:
    handle, _, number = text.rpartition(".")
    return f"{handle.lower()}.{unit(number)}"


LANGUAGE = Language(
    Deferred(__package__)("parse:Builder"),  # which imports Lark
    {
        "UNIT": Spelling("a number such as A1 or C1", unit),
        "CHARACTER": Spelling("a number such as A1 or C1", unit),
        "THEN_IN_NAME": Spelling("a name", capitalised),
        "ALL_TROOPS": Spelling("ALL"),
        "_INTO_ARMY": Spelling("INTO"),
        "HANDLE": Spelling("a faction's one-word name", str.lower),
        "AMOUNT": Spelling("money such as 100K", _spell_amount),
        "FOREIGN": Spelling("a foreigner such as abysia.C2", _spell_foreign),
        **PLAN_SPELLINGS,
    },
    {word: advice for words, advice in _ADVICE.items() for word in words.split(", ")},
)
