"""Makes hints for unreadable or ambiguous lines. A suggested order is shown, but never filed."""

import re
from itertools import islice, product
from typing import NamedTuple

from pbem.core.errors import closest
from pbem.core.parsing.clauses import partial_clauses
from pbem.core.parsing.readings import Reader, Reading
from pbem.core.parsing.values import Sentence
from pbem.core.parsing.words import number_of, phrase_of, stem

_MOST_SLIPS = 2
_MOST_CLAUSES = 500
_MOST_TRIES = 16
_LONGEST_LINE = 200
_LOOKALIKE = re.compile(r"\b([a-z])([il]|[0-9]+o)\b", re.IGNORECASE)
_DOTTED_THOUSANDS = re.compile(r"(?<=[0-9])\.(?=[0-9]{3}\b)")
_JOINT = re.compile(r"[,.]? (?:and |then )+|[,.] ", re.IGNORECASE)


def has_lookalike(text: str) -> bool:
    """Whether a unit's number seems to have a letter typed for a digit, as in "Cl" for "C1"."""
    return bool(_LOOKALIKE.search(text))


def respelt(reader: Reader, text: str) -> list[Reading]:
    """Corrects the line's misspelt words, and returns the orders that it could then mean."""
    if len(text) > _LONGEST_LINE:
        return []
    text = _DOTTED_THOUSANDS.sub(",", text)
    text = _LOOKALIKE.sub(
        lambda m: m[1] + m[2].lower().translate(str.maketrans("ilo", "110")), text
    )
    sentence = reader.sentence(text)
    known = _known_words(reader)
    slips = [sentence.words[n] for n in _unknown(sentence, known)][:_MOST_SLIPS]
    for words in islice(product(*(_likeliest(slip, known) for slip in slips)), _MOST_TRIES):
        mended = text
        for slip, word in zip(slips, words, strict=True):
            mended = re.sub(rf"(?i)(?<!\w){re.escape(slip)}(?!\w)", word, mended)
        if readings := reader.readings(mended):
            return readings
    return []


def _likeliest(slip: str, known: set[str]) -> list[str]:
    """Returns spellings to try: the word `slip` itself, then up to three similar known words."""
    options = {word for word in known if abs(len(word) - len(slip)) <= 2}
    # The word may be a new name rather than a misspelling.
    found = [slip]
    while len(found) <= 3 and (word := closest(slip, sorted(options - set(found)))):
        found.append(word)
    return found


def _known_words(reader: Reader) -> set[str]:
    wording = reader.parser.wording
    phrases = [phrase for table in (*wording.words.values(), wording.synonyms) for phrase in table]
    phrases += [phrase_of(called) for _, called, _ in reader.names.all]
    words = {word for phrase in phrases for word in phrase if word.isalpha()}
    return words | wording.vocabulary | {k.lower() for k in reader.parser.keywords}


def _unknown(sentence: Sentence, known: set[str]) -> list[int]:
    """Returns the positions of the words that may be misspelt."""
    stems = set(map(stem, known))
    return [
        position
        for position, word in enumerate(sentence.words)
        if word.isalpha() and len(word) > 1 and stem(word) not in stems
        if number_of((word,)) is None and number_of(("2", word)) is None
        if len(word) < 3 or not any(other.startswith(word) for other in known)
    ]


class Stop(NamedTuple):
    """The point in a line at which it could no longer be read as an order."""

    verb: str
    column: int
    word: str  # the one that does not fit, or "" if the line stops short
    is_whole: bool  # the words before it are an order


def furthest_stop(reader: Reader, text: str) -> Stop | None:
    sentence = reader.sentence(text[:_LONGEST_LINE])
    forms = [form for form in sentence.wording.forms if form.verbs.occur_in(sentence.words)]
    clauses = [
        clause
        for form in forms
        for clause in islice(partial_clauses(sentence, form, 0), _MOST_CLAUSES)
        if clause.has_verb
    ]
    if not clauses:
        return None
    best = max(clauses, key=lambda clause: (clause.end, -len(clause.missing)))
    verb, position = str(best.form.parts[0]), best.end
    while (
        position < len(sentence.words) - 1
        and sentence.words[position] in sentence.wording.small_words
    ):
        position += 1
    if position == len(sentence.words):
        return Stop(verb, len(text), "", False) if best.missing else None
    word = sentence.typed(position, position + 1)[:40]
    return Stop(verb, sentence.column(position), word, not best.missing)


def advice(reader: Reader, text: str, column: int) -> str:
    """Returns advice on fixing a bad line, or "" if there is none."""
    if found := reader.parser.advice(text, column):
        return found
    wording, words = reader.parser.wording, phrase_of(text[:_LONGEST_LINE])
    if "if" in words or "unless" in words:
        return "An order cannot have a condition."
    if any(reader.readings(text[: joint.start()]) for joint in islice(_JOINT.finditer(text), 4)):
        return "Write one order a line, each in full."
    has_verb = any(form.verbs.occur_in(words) for form in wording.forms)
    if not has_verb and not any(char.isdigit() for char in text):
        return "If the line is only a remark, start it with a semicolon."
    return ""


def order_in_comment(reader: Reader, text: str, comment: str) -> Reading:
    """Looks for orders that the player wrote in a comment, perhaps by mistake.

    `text` is the part of the line before the comment.
    """
    words = phrase_of(comment[:_LONGEST_LINE])
    if not any(form.verbs.occur_in(words) for form in reader.parser.wording.forms):
        return ()
    # The writer may have meant ";" to separate two orders, not to start a comment.
    readings = reader.readings(comment.replace(";", ","))
    readings = readings or reader.readings(f"{text}, {comment.replace(';', ',')}")
    return readings[0] if readings else ()
