"""Stops the long-running `--follow` process from using more and more memory."""

import gc
import sys
from functools import cache
from importlib.metadata import entry_points


def free_memory() -> None:
    """Frees memory by emptying the rulesets' caches and running the garbage collector."""
    # The caches are keyed by a game's rules, and each tick loads a new copy of the rules. So old
    # entries are never used again, and would pile up by the thousand.
    packages = _ruleset_packages()
    for name, module in list(sys.modules.items()):
        if name.startswith(packages):
            for value in list(vars(module).values()):
                if hasattr(value, "cache_clear") and value.__module__.startswith(packages):
                    value.cache_clear()
    gc.collect()


@cache
def _ruleset_packages() -> tuple[str, ...]:
    return tuple(entry.module for entry in entry_points(group="pbem.rulesets"))
