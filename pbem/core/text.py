"""Decodes and cleans up text that has been through editors and mail programs."""

import codecs
import re
import unicodedata

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‘’‚‛′´", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    # Without this, normalising would turn 10² into 102.
    | {power: f"^{digit}" for digit, power in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | dict.fromkeys("\t\v\f\x85\u2028\u2029", " ")
)
_INVISIBLE = frozenset(("Cc", "Cf", "Cs"))
# No mail program wraps a line that, with its next word, is shorter than this.
_NARROWEST_WRAP = 60
_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")


def decode(data: bytes) -> str:
    """Decodes bytes to text, guessing their encoding."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    start = data[:200]
    if start.count(0) * 3 > len(start):
        big_endian = start[::2].count(0) > start[1::2].count(0)
        return data.decode("utf-16-be" if big_endian else "utf-16-le", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def split_lines(text: str) -> list[str]:
    """Splits text at every kind of line ending, so that line numbers match an editor's."""
    lines = _LINE_BREAK.split(text)
    return lines if lines[-1] else lines[:-1]


def tidy(line: str) -> str:
    """The line with plain quotes, plain dashes, single spaces and no invisible characters."""
    if not (line.isascii() and line.isprintable()):
        line = unicodedata.normalize("NFKC", line.translate(_PLAIN)).translate(_PLAIN)
        line = "".join(
            " " if char in "\r\n" else char
            for char in line
            if char in "\r\n" or unicodedata.category(char) not in _INVISIBLE
        )
    return " ".join(line.split())


def was_full(line: str, after: str, width: int = _NARROWEST_WRAP) -> bool:
    """Whether `line` is so long that the first word of `after` would not have fitted on it.

    If so, a mail program may have wrapped the line there.
    """
    return len(line) + 1 + len(after.partition(" ")[0]) > width
