"""Reads the GM's edits to a state: paths such as factions.ermor.treasury, and JSON values."""

import json
import re
from collections.abc import Sequence

from pbem.core.errors import PbemError, did_you_mean
from pbem.core.text import split_lines, tidy
from pbem.host.history.json_tree import Tree, as_text, value_at
from pbem.store.history import Change

_MOST_KEYS_LISTED = 30
_DEEPEST = 50
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*"?)|,(?=\s*[\]}])')


def text_to_edit(tree: Tree, part: str) -> str:
    """Returns the game's state as JSON text for the GM to edit.

    To get only one piece of the state, pass that piece's path as `part`.
    """
    # The turn is included so that an out-of-date copy can be refused.
    if not part:
        return as_text({"turn": tree["turn"]} | tree) + "\n"
    path = find_path(tree, part, must_exist=True)
    return as_text({"turn": tree["turn"], ".".join(path): value_at(tree, path)}) + "\n"


def read_edited(tree: Tree, text: str) -> list[Change]:
    try:
        edited = _read_json(text)
    except json.JSONDecodeError as error:
        raise PbemError(
            f"The text is not valid JSON: {error.msg.removesuffix(' at')} at line {error.lineno}, "
            f"column {error.colno}. Look there for a missing comma, quote or bracket."
        ) from None
    if not isinstance(edited, dict):
        raise PbemError("The text must be one JSON object, as `pbem edit --show` prints it.")
    return [Change(find_path(tree, path), value) for path, value in edited.items()]


def read_setting(tree: Tree, setting: str) -> Change:
    """Parses PATH=VALUE into a Change. VALUE is JSON, but a string needs no quotes."""
    written, equals, text = setting.partition("=")
    if not equals:
        raise PbemError(f"'{setting}' sets nothing. Write PATH=VALUE; --show lists the paths.")
    path = find_path(tree, written)
    try:
        return Change(path, _read_json(text))
    except json.JSONDecodeError:
        word = tidy(text)
        return Change(path, {"true": True, "false": False}.get(word.lower(), word))


def _read_json(text: str) -> Tree:
    """Reads JSON, allowing trailing commas, curly quotes and non-breaking spaces."""
    lines = split_lines(text)
    try:
        return _decode("\n".join(lines))
    except json.JSONDecodeError:
        # A word processor may have changed the quotes and spaces.
        return _decode("\n".join(map(tidy, lines)))


def _decode(text: str) -> Tree:
    text = _STRING_OR_LAST_COMMA.sub(lambda found: found[1] or " ", text)
    try:
        tree = json.loads(text, object_pairs_hook=_table_without_repeats)
        _check_values(tree, _DEEPEST)
    except json.JSONDecodeError:
        raise
    except (ValueError, RecursionError):
        raise PbemError(
            "The text nests too deeply, or holds a number or a letter that no state can. Undo that."
        ) from None
    return tree


def _table_without_repeats(pairs: Sequence[tuple[str, Tree]]) -> dict[str, Tree]:
    table: dict[str, Tree] = {}
    for key, value in pairs:
        if key in table:
            raise PbemError(f"The text sets '{key}' twice in one place. Remove one of them.")
        table[key] = value
    return table


def _check_values(tree: Tree, depth: int) -> None:
    if depth < 0 or (isinstance(tree, int | float) and not abs(tree) < 2**63):
        raise ValueError
    if isinstance(tree, str):
        tree.encode()  # half a surrogate pair cannot be saved
    elif isinstance(tree, dict | list):
        for item in (*tree, *tree.values()) if isinstance(tree, dict) else tree:
            _check_values(item, depth - 1)


def find_path(tree: Tree, written: str, *, must_exist: bool = False) -> tuple[str, ...]:
    """Turns a dotted path, such as "factions.ermor.treasury", into keys, ignoring case."""
    path: list[str] = []
    rest = written.strip()
    while True:
        if not isinstance(tree, dict | list):
            raise PbemError(f"{'.'.join(path)} is a single value, with no '{rest}' in it.")
        keys = list(tree) if isinstance(tree, dict) else [str(n) for n in range(len(tree))]
        # A key may hold dots itself, so the longest that fits is taken.
        fits = [key for key in keys if _starts_with_key(rest, key)]
        key = max(fits, key=lambda key: (len(key), rest.startswith(key)), default=None)
        if key is None:
            if must_exist or not rest or "." in rest or isinstance(tree, list):
                raise no_such_key(path, rest.partition(".")[0], keys)
            # The last key may be a new one.
            return (*path, rest)
        path.append(key)
        if len(key) == len(rest):
            return tuple(path)
        tree, rest = value_at(tree, [key]), rest[len(key) + 1 :]


def _starts_with_key(path: str, key: str) -> bool:
    return path.lower() == key.lower() or path[: len(key) + 1].lower() == f"{key}.".lower()


def no_such_key(path: Sequence[str], key: str, keys: Sequence[str]) -> PbemError:
    listed = ", ".join(keys[:_MOST_KEYS_LISTED])
    if len(keys) > _MOST_KEYS_LISTED:
        listed += "..."
    hint = did_you_mean(key, keys) or f" It has {listed or 'nothing yet'}."
    return PbemError(f"{'.'.join(path) or 'The state'} has no '{key}'.{hint}")
