"""Lists the forms of order in a grammar, such as "GIVE <number> TO <HANDLE>"."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark

_MOST_FORMS = 30  # for one verb
_PLAIN_KINDS = {"NUMBER": "number", "PLACE": "coordinates"}


def forms_of(lark: "Lark", keywords: Mapping[str, str], verbs: set[str]) -> Iterator[str]:
    """Yields the order patterns in a grammar, such as "GIVE <number> TO <HANDLE>".

    Each verb's shortest patterns come first.
    """
    rules: dict[str, list[tuple[str, ...]]] = {}
    for rule in lark.rules:
        names = tuple(symbol.name for symbol in rule.expansion)
        # A part that may repeat appears only once in a form.
        if rule.origin.name not in names:
            rules.setdefault(rule.origin.name, []).append(names)
    for verb in sorted(verbs):
        found = 0
        waiting: list[tuple[str, ...]] = [("order",)]
        for symbols in waiting:
            if found == _MOST_FORMS or len(waiting) > 100 * _MOST_FORMS:
                break
            if symbols[0] not in rules and keywords.get(symbols[0]) != verb:
                continue
            at = next((n for n, symbol in enumerate(symbols) if symbol in rules), None)
            if at is not None:
                waiting += [symbols[:at] + part + symbols[at + 1 :] for part in rules[symbols[at]]]
            # Skip a form that has a keyword after its last value. Everyday wording would match such
            # a form even when the player had not typed the keyword.
            elif _each_keyword_has_a_value([symbol in keywords for symbol in symbols]):
                found += 1
                yield " ".join(keywords.get(s) or f"<{_PLAIN_KINDS.get(s, s)}>" for s in symbols)


def _each_keyword_has_a_value(is_keyword: list[bool]) -> bool:
    """Whether every keyword after the verb is followed by a value, as in "TO <HANDLE>"."""
    shape = "".join("k" if keyword else "v" for keyword in is_keyword).lstrip("k")
    return "kk" not in shape and not shape.endswith("k")
