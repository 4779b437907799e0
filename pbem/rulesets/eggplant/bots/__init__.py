"""Computer players. A bot reads a view and writes orders as text, as a person does."""

from collections.abc import Callable, Sequence
from functools import partial

from pbem.core.dice import Dice
from pbem.core.ruleset import BotRoles
from pbem.rulesets.eggplant.bots import (
    court,
    diplomat,
    general,
    spymaster,
    strategist,
    temperaments,
)
from pbem.rulesets.eggplant.bots.mind import Mind
from pbem.rulesets.eggplant.bots.steward import Steward
from pbem.rulesets.eggplant.bots.translation import translated
from pbem.rulesets.eggplant.factions.creation import premade_handles
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.view import View


def play(temperament: temperaments.Temperament, view: View, dice: Dice) -> str:
    if view.faction.destroyed:
        return ""
    mind = Mind(view, dice, temperament)
    diplomat.take_sides(mind)
    Steward(mind).run()
    general.command(mind)
    court.direct(mind)
    spymaster.judge_prisoners(mind)
    return "\n".join(mind.lines)


def play_to_win(view: View, dice: Dice, *, caretaker: bool = False) -> str:
    """Writes the strategist bot's orders. If the rules have no strategist, the builder plays."""
    if not view.rules.strategist:
        return play(temperaments.BUILDER, view, dice)
    return strategist.play(view, dice, view.rules.strategist, caretaker=caretaker)


_BOTS: dict[str, Callable[[View, Dice], str]] = {
    "builder": partial(play, temperaments.BUILDER),
    "conqueror": partial(play, temperaments.CONQUEROR),
    "schemer": partial(play, temperaments.SCHEMER),
    "strategist": play_to_win,
    "caretaker": partial(play_to_win, caretaker=True),
}
BOTS: dict[str, Callable[[View, Dice], str]] = {
    name: partial(translated, bot) for name, bot in _BOTS.items()
}
LEVELS = {"easy": ("builder", "conqueror", "schemer"), "hard": ("strategist",)}


def choose_bots(rules: Rules) -> BotRoles:
    caretaker = "caretaker" if rules.strategist else "builder"
    return BotRoles(LEVELS[rules.settings.bot_level], caretaker)


def factions_for(rules: Rules, temperaments: Sequence[str]) -> list[str]:
    """Lists the premade factions that a playtest may use with these kinds of bot."""
    return premade_handles(rules, by_request=set(temperaments).isdisjoint(LEVELS["easy"]))
