"""Finds struck-out or hidden text in a mail, so that it is never obeyed or passed on.

We mark such text by putting a Unicode combining stroke after each of its characters.
"""

import re

_STROKE = "\u0336"
_STROKES = "[\u0335-\u0338]"
_ANY_STROKE = re.compile(_STROKES)
_STRUCK_RUN = re.compile(rf"(?:.?{_STROKES}+(?: (?=.{_STROKES}))?)++")
_BETWEEN_TILDES = re.compile(r"(?<!~)~~(?=[^\s~])([^~]+)~~(?!~)")


def struck_out(text: str) -> str:
    return _STROKE.join(text) + _STROKE if text else ""


def split_struck(text: str) -> tuple[str, str]:
    """Returns two versions of the text: one without its struck-out parts, and one with them.

    The second is "" if nothing is struck out.
    """
    if "~~" in text:
        text = _BETWEEN_TILDES.sub(lambda found: struck_out(found[1]), text)
    if text.isascii() or not _ANY_STROKE.search(text):
        return text, ""
    return _STRUCK_RUN.sub("", text), text


def without_strokes(text: str) -> str:
    """Turns struck-out text into plain text, as some mail programs do when quoting it."""
    return _ANY_STROKE.sub("", text)


def struck_pieces(text: str) -> list[str]:
    pieces = (without_strokes(run[0]).strip() for run in _STRUCK_RUN.finditer(text))
    return [piece for piece in pieces if piece]
