"""Works out the patch that turns one JSON value into another. See `core.atlas.Patch`."""

from typing import Any

from msgspec import json

from pbem.core.atlas import Patch


def difference(old: Any, new: Any) -> Patch:
    """Returns a patch that turns the JSON value `old` into `new`."""
    whole = {"is": new}
    if isinstance(old, dict) and isinstance(new, dict):
        patch: Patch = {"keys": _changed_keys(old, new)}
    elif isinstance(old, list) and isinstance(new, list):
        patch = {"items": _parts(old, new)}
    else:
        return whole
    return min(whole, patch, key=lambda each: len(json.encode(each)))


def _changed_keys(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Patch | None]:
    changed: dict[str, Patch | None] = {key: None for key in old if key not in new}
    for key, value in new.items():
        if key not in old or old[key] != value:
            changed[key] = difference(old.get(key), value)
    return changed


def _parts(old: list[Any], new: list[Any]) -> list[list[int] | Patch]:
    # Most of a map's tiles stay as they were, and comparing them is far quicker than encoding them.
    same = {index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] == pair[1]}
    found_at = {json.encode(item): index for index, item in enumerate(old) if index not in same}
    parts: list[list[int] | Patch] = []
    for index, item in enumerate(new):
        source = index if index in same else found_at.get(json.encode(item))
        if source is None:
            parts.append(difference(old[index] if index < len(old) else None, item))
        elif parts and isinstance(parts[-1], list) and parts[-1][1] == source:
            parts[-1][1] += 1
        else:
            parts.append([source, source + 1])
    return parts
