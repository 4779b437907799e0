"""Converts a game's state to plain JSON values, and finds the differences between two states."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct, structs

from pbem.store.history import Change

Tree = Any  # dicts with text keys, lists, and JSON's other values

_WIDTH = 100
_LONGEST_SHOWN = 60


def tree_of(value: object) -> Tree:
    """Converts a value to plain JSON data."""
    if value is None or type(value) in (str, int, bool, float):
        return value
    if isinstance(value, Struct) and not value.__struct_config__.array_like:
        config = value.__struct_config__
        tag = {config.tag_field: config.tag} if config.tag_field else {}
        # Fields with default values are included too, so that the GM can edit them.
        values = map(tree_of, structs.astuple(value))
        return tag | dict(zip(value.__struct_encode_fields__, values, strict=True))
    if isinstance(value, dict):
        keys = msgspec.to_builtins(dict.fromkeys(value), str_keys=True)
        return dict(zip(keys, map(tree_of, value.values()), strict=True))
    if isinstance(value, list | tuple):
        return [tree_of(item) for item in value]
    return msgspec.json.decode(msgspec.json.encode(value))


def differences(old: Tree, new: Tree, path: tuple[str, ...] = ()) -> Iterator[Change]:
    """Yields the changes that turn `old` into `new`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from differences(old[key], new[key], (*path, key))
            else:
                yield Change((*path, key), removes=True)
        yield from (Change((*path, key), new[key]) for key in new if key not in old)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from differences(before, after, (*path, str(index)))
    elif old != new or type(old) is not type(new):
        yield Change(path, new)


def value_at(tree: Tree, path: Sequence[str]) -> Tree:
    """The value at a path. Raises LookupError if there is none."""
    for key in path:
        if not (isinstance(tree, dict) or (isinstance(tree, list) and key.isdecimal())):
            raise KeyError(key)
        tree = tree[int(key)] if isinstance(tree, list) else tree[key]
    return tree


def changed(tree: Tree, changes: Iterable[Change]) -> Tree:
    """Returns a copy of the tree with the changes applied."""
    # Keys must keep their order, since a turn's results may depend on it.
    tree = _copy(tree)
    for change in changes:
        parent, last = value_at(tree, change.path[:-1]), change.path[-1]
        key = int(last) if isinstance(parent, list) else last
        if change.removes:
            del parent[key]
        else:
            parent[key] = _copy(change.value)
    return tree


def _copy(tree: Tree) -> Tree:
    return msgspec.json.decode(msgspec.json.encode(tree))


def shown(tree: Tree, path: Sequence[str]) -> str:
    """The value at a path as JSON text, cut short enough to quote in a sentence."""
    try:
        text = json.dumps(value_at(tree, path), ensure_ascii=False)
    except LookupError:
        return "nothing"
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN - 3]}..."


def as_text(tree: Tree, indent: str = "") -> str:
    """Formats the tree as JSON with one key on each line."""
    if isinstance(tree, dict) and tree:
        inner = f"{indent}  "
        lines = (f"{inner}{as_text(key)}: {as_text(value, inner)}" for key, value in tree.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    line = json.dumps(tree, ensure_ascii=False)
    if not (isinstance(tree, list) and tree) or len(indent + line) <= _WIDTH:
        return line
    items = (f"{indent}  {as_text(item, f'{indent}  ')}" for item in tree)
    return "[\n" + ",\n".join(items) + f"\n{indent}]"
