"""Puts the GM's own names and phrases into the rule tables and the rule book."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct, structs


def renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Returns a deep copy of `value` with its strings renamed. `names` maps old names to new."""
    if isinstance(value, str):
        return names.get(value, value)
    if isinstance(value, Struct):
        return type(value)(**{k: renamed(v, names) for k, v in structs.asdict(value).items()})
    if isinstance(value, dict):
        return {renamed(k, names): renamed(v, names) for k, v in value.items()}
    if type(value) in (list, tuple):
        return type(value)(renamed(item, names) for item in value)
    return value


def reworded(text: str, words: Mapping[str, str]) -> str:
    """Replaces whole words and phrases in the text. `words` maps old phrases to new ones."""
    swaps = {" ".join(old.split()): new for old, new in words.items()}
    # A new phrase that is already in the text is left alone.
    swaps = {" ".join(new.split()): "" for new in words.values()} | swaps
    longest_first = sorted(filter(None, swaps), key=len, reverse=True)
    if not longest_first:
        return text
    # A phrase may span two lines.
    phrases = "|".join(r"\s+".join(map(re.escape, old.split())) for old in longest_first)

    def swap(found: re.Match[str]) -> str:
        new = swaps[" ".join(found["old"].split())]
        if not new or not found["a"]:
            return new or found[0]
        # Correct the article: "a Farm" may become "an Orchard".
        return found["a"] + ("n" if new[0] in "AEIOUaeiou" else "") + found["gap"] + new

    # After a # it is the target of a link.
    return re.sub(rf"(?<![\w#])(?:(?P<a>[Aa])n?(?P<gap>\s+))??(?P<old>{phrases})(?!\w)", swap, text)
