"""The error that a person is meant to read, and the hints that go with it."""

from collections.abc import Iterable
from difflib import get_close_matches


class PbemError(Exception):
    """Bad input or an outage. Its message names the cause and the remedy, and is shown as it is."""


def closest(word: str, options: Iterable[str]) -> str:
    """The option that `word` is most likely a slip for, in any letter case, or ""."""
    by_folded = {option.casefold(): option for option in options}
    word = word.casefold()[:80]
    # difflib thinks little of two letters swapped, which in a short word is the usual slip.
    swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1))
    matches = [known for known in (word, *swaps) if known in by_folded]
    matches = matches or get_close_matches(word, by_folded, n=1, cutoff=0.65)
    return by_folded[matches[0]] if matches else ""


def did_you_mean(word: str, options: Iterable[str]) -> str:
    """A sentence to append to an error, with its leading space, or ""."""
    match = closest(word, options)
    return f" Did you mean {match}?" if match else ""


def either(options: Iterable[str]) -> str:
    """Alternatives as a person lists them: "a, b or c"."""
    *others, last = options
    return f"{', '.join(others)} or {last}" if others else last
