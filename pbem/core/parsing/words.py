"""Cuts a line into words, and reads numbers and places as people write them."""

import re
from decimal import Decimal
from functools import lru_cache

Phrase = tuple[str, ...]  # words in lower case

WORD = r"""(?ix)
    "[^"]*" | (?<!\w)'[^']+'(?!\w)  # a name in quotes
    | [^\W\d_][\w-]*\.[a-z][0-9]+\b  # abysia.C2
    | [0-9]+(?:[.,][0-9]+)*(?:(?:st|nd|rd|th|u)\b)?
    | \bx(?=[0-9]) | 's\b | [-=]+> | [^\W_]+ | \S
"""
_PLURALS = (("ies", "y"), ("men", "man"), ("ches", "ch"), ("ves", "f"), ("s", ""))
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(_UNITS.split())}
_SMALL |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100}
_SCALES |= dict.fromkeys(("k", "к", "thousand", "grand"), 1_000)
_SCALES |= dict.fromkeys(("m", "м", "mil", "million"), 1_000_000)
_IDIOMS = {"a": 1, "an": 1, "another": 1, "a single": 1, "once": 1, "twice": 2, "thrice": 3}
_IDIOMS |= {"a pair of": 2, "a couple of": 2, "half a dozen": 6, "half a million": 500_000}
_WHOLE = "[0-9]{1,12}|[1-9][0-9]{0,2}(?:[ ,][0-9]{3}){1,3}"
# Three decimals are not read, since much of the world writes a thousand as 1.000.
_FRACTION = "[0-9]{1,6}[.,][0-9]{1,2}"
_PLACE = r"(0|[1-9][0-9]{0,2})(?: ?[,./:-] ?| )(0|[1-9][0-9]{0,2}) ?(u|underground)?"


def phrase_of(text: str) -> Phrase:
    return tuple(word.lower() for word in re.findall(WORD, text))


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """Simplifies a name for matching: lower case, with no spaces, punctuation or plural ending."""
    letters = "".join(char for char in name.casefold() if char.isalnum())
    for plural, singular in _PLURALS:
        if letters.endswith(plural):
            return letters.removesuffix(plural) + singular
    return letters or name


@lru_cache(maxsize=4096)
def number_of(words: Phrase) -> int | None:
    """Reads a number such as "5x", "twice", "1.5k" or "two hundred", or returns None."""
    text = " ".join(words)
    if text in _IDIOMS:
        return _IDIOMS[text]
    text = re.sub(r"^[x×$] | (?:x|×|\$|times)$", "", text)
    if re.fullmatch(_WHOLE, text):
        return int(re.sub("[ ,]", "", text))
    figure, _, scale = text.rpartition(" ")
    if scale in _SCALES and re.fullmatch(_WHOLE, figure):
        return int(re.sub("[ ,]", "", figure)) * _SCALES[scale]
    if scale in _SCALES and re.fullmatch(_FRACTION, figure):
        return int(Decimal(figure.replace(",", ".")) * _SCALES[scale])
    return _spelt_out(re.sub("(?<=hundred) and(?= )|(?<=ty) -(?= )", "", text).split())


def _spelt_out(words: list[str]) -> int | None:
    if len(words) == 1:
        return _SMALL.get(words[0])
    scales = [n for n, word in enumerate(words) if word in _SCALES]
    if not scales:
        tens, units = (_SMALL.get(word, 0) for word in (words[0], words[-1]))
        return tens + units if len(words) == 2 and tens >= 20 and 0 < units < 10 else None
    at = max(scales, key=lambda n: _SCALES[words[n]])
    before, scale, after = words[:at], _SCALES[words[at]], words[at + 1 :]
    times = 1 if before == ["a"] else before and _spelt_out(before)
    rest = _spelt_out(after) if after else 0
    return times * scale + rest if times and rest is not None and rest < scale else None


def place_of(words: Phrase) -> str:
    """Reads coordinates such as "6, 9" or "6-9" and returns "6,9". Other words give ""."""
    found = re.fullmatch(_PLACE, " ".join(words))
    return f"{found[1]},{found[2]}{'u' if found[3] else ''}" if found else ""
