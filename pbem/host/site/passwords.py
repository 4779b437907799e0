"""Generates, checks and hashes passwords. Generated ones are easy to type on a phone."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterable
from functools import lru_cache

from pbem.core.text import tidy
from pbem.host.site.refusal import Refusal

PLACEHOLDER = "PASSWORD"
WRAPPERS = "\"'<>[]()*`"

# A low cost for a login, but these travel in plain mail, and a tick may check a thousand.
_COST = 2**12
_LONGEST = 100
_CONSONANTS = "bdfghjklmnprstvz"
_VOWELS = "aeiou"
_WORDS = 2
_SYLLABLES = 3
_MADE_UP_WORD = f"(?:[{_CONSONANTS}][{_VOWELS}]){{{_SYLLABLES}}}"
MADE_UP = rf"(?i){_MADE_UP_WORD}-\s?{_MADE_UP_WORD}"

_SHORTEST = 8
_FEWEST_DIFFERENT = 5  # characters
_FEWEST_UNFORESEEN = 4  # characters, besides names and words that a guesser tries first
_COMMON = (
    "p[a@]ssw[o0]rd|letmein|welcome|iloveyou|secret|changeme|trustno|admin|sunshine|princess"
    "|football|baseball|superman|starwars|whatever|computer|internet|dragon|monkey|master"
)
_RUNS = "01234567890 abcdefghijklmnopqrstuvwxyz qwertyuiop asdfghjkl zxcvbnm 1q2w3e4r5t"


def new_password(seed: bytes) -> str:
    """Makes a pronounceable password, such as bolika-tesumo, from 38 bits of `seed`."""
    number, letters = int.from_bytes(seed), ""
    for choices in (_CONSONANTS, _VOWELS) * _SYLLABLES * _WORDS:
        number, place = divmod(number, len(choices))
        letters += choices[place]
    return "-".join(re.findall(".." * _SYLLABLES, letters))


def require_strong(password: str, names: Iterable[str]) -> None:
    """Refuses a password that is short, common or too much like one of `names`."""
    word = password_as_read(password).casefold()
    rest = re.sub(_COMMON, "", word)
    for name in sorted(names, key=len, reverse=True):
        if len(name) > 2:
            rest = rest.replace(name.casefold(), "")
    if (
        len(word) < _SHORTEST
        or len(set(word)) < _FEWEST_DIFFERENT
        or len(rest) < _FEWEST_UNFORESEEN
        or rest.isdigit()
        or any(run in _RUNS for run in (rest.rstrip("0123456789!") or rest, rest[::-1]))
    ):
        raise Refusal("password_weak", fewest=_SHORTEST)


def password_as_read(text: str) -> str:
    """Strips stray punctuation, such as quote marks, from both ends of a typed password."""
    # Phones often add a full stop.
    return tidy(text).lstrip(WRAPPERS).rstrip(WRAPPERS + ".,")


def is_placeholder(word: str) -> bool:
    """Whether the word is a stand-in such as PASSWORD, left unchanged from a blank order form."""
    return password_as_read(word) in ("", PLACEHOLDER) or word.lower() == "<password>"


def hash_password(password: str, salt: bytes = b"") -> str:
    """Returns a salted hash of the password."""
    word = password_as_read(password)
    # Refuse a password that could not be read back from a directive.
    if len(password.split()) != 1 or not 0 < len(word) <= _LONGEST:
        raise Refusal("password_not_a_word", most=_LONGEST)
    typed = tidy(password)
    if is_placeholder(typed) or " " in typed or typed.startswith(";"):  # ";" begins a comment
        raise Refusal("password_misread")
    salt = salt or secrets.token_bytes(16)
    return f"scrypt:{_COST}:{salt.hex()}:{_digest(word, salt, _COST)}"


def hash_with_sieve(password: str) -> str:
    """Hashes a password, and appends one byte of a much faster hash, called the sieve."""
    salt = secrets.token_bytes(16)
    # The sieve rules out most wrong words quickly, so a long text can be searched.
    # But a thief with the database can also guess the password 256 times faster.
    return f"{hash_password(password, salt)}:{_sieve(password_as_read(password), salt.hex())}"


def passes_sieve(word: str, password_hash: str) -> bool:
    """A quick test of whether the word might be the password. Most wrong words fail it."""
    fields = password_hash.split(":")
    # Only `hash_with_sieve` adds the fifth field. Without that field, every word passes.
    return len(fields) < 5 or fields[4] == _sieve(word, fields[2])


def _sieve(word: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}{word}".encode(errors="replace")).hexdigest()[:2]


def is_password(typed: str, password_hash: str) -> bool:
    if not (typed and password_hash):
        return False
    _, cost, salt, digest, *_ = password_hash.split(":")
    return hmac.compare_digest(_digest(typed, bytes.fromhex(salt), int(cost)), digest)


@lru_cache(maxsize=1024)  # a tick often brings several messages from one player
def _digest(password: str, salt: bytes, cost: int) -> str:
    data = password.encode(errors="replace")
    return hashlib.scrypt(data, salt=salt, n=cost, r=8, p=1, dklen=32).hex()
