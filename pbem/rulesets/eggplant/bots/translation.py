"""Translates between a GM's own names and the built-in names that the bots know."""

from collections.abc import Callable
from functools import lru_cache

from msgspec import structs

from pbem.core.dice import Dice
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.rules.renaming import renamed, reworded
from pbem.rulesets.eggplant.view import View

_with_shipped_names = lru_cache(4)(Rules.with_shipped_names)


def translated(bot: Callable[[View, Dice], str], view: View, dice: Dice) -> str:
    names = view.rules.names
    if not names:
        return bot(view, dice)
    facts = {field: fact for field, fact in structs.asdict(view).items() if field != "rules"}
    shipped = {new: old for old, new in names.items()}
    plain = View(
        rules=_with_shipped_names(view.rules),
        **{field: renamed(fact, shipped) for field, fact in facts.items()},
    )
    return reworded(bot(plain, dice), names)
