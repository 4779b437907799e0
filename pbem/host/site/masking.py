"""Hides passwords and secret atlas keys in text that somebody else is going to read."""

import re
from collections.abc import Iterable, Sequence

from pbem.core.text import tidy
from pbem.host.site.atlas_keys import without_keys
from pbem.host.site.passwords import MADE_UP, is_password, passes_sieve, password_as_read

MASK = "***"
_AFTER_ITS_NAME = (
    r"(?i)(\b(?:password|pw)(?: is| was)? ?[:=] ?|-password |\bpassword (?:is|was) (?=\S*[\d-]))\S+"
)
_LOGIN = (
    r"(?i)((?:[#＃♯] ?gm|^\W*gm) \S+ "
    r"|[#＃♯] ?(?:orders?|amend|check|press|status|password|report|vote|away|atlas) \S+ \S+ )\S+"
)


def masked(text: str, passwords: Iterable[str] = ()) -> str:
    """Puts stars in place of `passwords` and anything else in the text that may be secret."""
    text = re.sub(MADE_UP, MASK, without_keys(without(text, passwords), MASK))
    # Mask any word in a password's place, such as after "#orders GAME PLAYER".
    return re.sub(_LOGIN, rf"\1{MASK}", re.sub(_AFTER_ITS_NAME, rf"\1{MASK}", text))


def without(text: str, passwords: Iterable[str]) -> str:
    """Replaces the given passwords with stars, and changes nothing else."""
    # Unlike `masked`, this leaves the word PASSWORD in a blank order form.
    for password in sorted(filter(None, passwords), key=len, reverse=True):
        edge = r"\w" if len(password) < 6 else r"\0"  # a short one must be a whole word
        text = re.sub(rf"(?i)(?<!{edge}){re.escape(password)}(?!{edge})", MASK, text)
    return text


def passwords_among(lines: Iterable[str], hashes: Sequence[str]) -> set[str]:
    """Returns the words in `lines` that match one of the password hashes.

    For a long text, use hashes from `hash_with_sieve`. Others are slow to check.
    """
    if not hashes:
        return set()
    words = {password_as_read(word) for line in lines for word in tidy(line).split()}
    words |= {re.split("[:=]", word.rstrip("!?;:"), maxsplit=1)[-1] for word in words}
    words |= {word[:1].lower() + word[1:] for word in words}  # a phone starts with a capital
    likely = ((word, each) for word in words for each in hashes if passes_sieve(word, each))
    return {word for word, each in likely if is_password(word, each)}
