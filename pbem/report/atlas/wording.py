"""Renders each `Phrase` in an atlas as text, using the templates in atlas*.toml."""

from typing import Any, TypeVar

from msgspec import Struct, msgpack, structs

from pbem.core.atlas import Phrase
from pbem.report.columns import oneline
from pbem.report.outline import as_one_line, read_outline
from pbem.report.templates import Templates

Record = TypeVar("Record")

# The fields of type Note. All others that may hold a phrase are one line of Text.
_NOTES = frozenset({"note", "opening", "rounds", "ending", "summary", "news"})


class Wording:
    """Renders each `Phrase` in an atlas as text, and caches the result."""

    def __init__(self, templates: Templates) -> None:
        self._templates = templates
        self._said: dict[bytes, str] = {}

    def worded(self, record: Record) -> Record:
        """Returns a copy of the record with each `Phrase` rendered as text."""
        copy: Record = self._copy(record, is_note=False)
        return copy

    def _copy(self, value: Any, *, is_note: bool) -> Any:
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, Phrase):
            return self._say(value, is_note)
        if isinstance(value, Struct):
            fields = structs.asdict(value).items()
            return type(value)(
                **{name: self._copy(v, is_note=name in _NOTES) for name, v in fields}
            )
        if isinstance(value, dict):
            return {key: self._copy(item, is_note=is_note) for key, item in value.items()}
        return [self._copy(item, is_note=is_note) for item in value]

    def _say(self, phrase: Phrase, is_note: bool) -> str:
        if "view" in phrase.facts:  # it is large, and differs every turn
            return self._render(phrase, is_note)
        key = msgpack.encode((phrase, is_note), enc_hook=repr)
        if key not in self._said:
            self._said[key] = self._render(phrase, is_note)
        return self._said[key]

    def _render(self, phrase: Phrase, is_note: bool) -> str:
        outline = self._templates.outline("atlas", phrase.key, phrase.facts)
        return _as_note(outline) if is_note else as_one_line(outline)


def _as_note(outline: str) -> str:
    entries = (entry for block in read_outline(outline) for entry in block.entries)
    lines = ([entry.marker, *(entry.cells or [entry.text])] for entry in entries)
    return "\n".join("\t".join(map(oneline, line)) for line in lines)
