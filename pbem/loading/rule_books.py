"""Renders a ruleset's rule book, and answers questions about the odds of a battle."""

from typing import Any

from pbem.core.dice import Dice, seed_from_number
from pbem.core.errors import PbemError
from pbem.core.ruleset import AnyRuleset
from pbem.loading.rulesets import parser_for
from pbem.report.templates import Templates


def rule_book(ruleset: AnyRuleset, rules: Any, templates: Templates) -> str:
    name = f"{ruleset.name}/rules.md"
    if not templates.has(name):
        raise PbemError(f"{ruleset.title} comes without a rule book. Ask its author for one.")
    return templates.render(name, rules=rules)


def answer_odds(
    ruleset: AnyRuleset, rules: Any, templates: Templates, question: str, view: Any = None
) -> str:
    """Works out the odds of the battle that `question` describes, and returns them as text."""
    # A fixed seed, not the game's seed, so that the answer reveals no future roll.
    dice = Dice(seed_from_number(0), "odds")
    if ruleset.odds_in_game and view is not None:
        # With a view, the question may name things that the player knows of.
        odds = ruleset.odds_in_game(view, question, parser_for(ruleset), dice)
    elif ruleset.odds:
        odds = ruleset.odds(rules, question, parser_for(ruleset), dice)
    else:
        raise PbemError(f"{ruleset.title} cannot work out odds. See its rule book instead.")
    return templates.render(f"{ruleset.name}/odds.txt", odds=odds, rules=rules)
