"""The strategist, the bot that plays to win.

Its settings are in strategist.toml. In this package, a "host" is a field army with a commander.
"""

from pbem.core.dice import Dice
from pbem.rulesets.eggplant.bots.strategist import (
    campaign,
    court,
    diplomacy,
    pioneers,
    spending,
)
from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.rules.strategist import Weights
from pbem.rulesets.eggplant.view import View


def play(view: View, dice: Dice, weights: Weights, *, caretaker: bool = False) -> str:
    """Writes the strategist's orders for one turn.

    A `caretaker` plays for an absent player, so it starts no war and gives nothing away.
    """
    if view.faction.destroyed:
        return ""
    now = Situation(view, dice, weights, caretaker=caretaker)
    appetite = diplomacy.conduct(now)
    campaign.command(now, appetite)
    pioneers.claim_land(now)
    court.direct(now, appetite)
    spending.spend(now, appetite)
    return "\n".join(now.orders)
