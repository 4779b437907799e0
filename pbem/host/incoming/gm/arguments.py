"""Reads the arguments of a command that a GM sends by mail.

An unknown word raises ValueError, so a command is never half obeyed.
"""

import re
from datetime import UTC, datetime

from msgspec import Struct

from pbem.host.incoming.header import as_name
from pbem.host.incoming.moments import read_moment
from pbem.host.site.refusal import Refusal

_NOTE = re.compile(r"(?i)(?:^|[ ,]+)(?:-*note\b[ :=]*|(?=because )|; ?)|(?:^ ?|(?<=\w)): ")
_TURN = r"(?:(?:for |of )?-*turn[ :=#]*)?([0-9]{1,6})"
_LENGTH = re.compile(
    r"(?i)(?:by |for )?(?:-*hours[ =])?([0-9]{1,6}(?:\.[0-9]+)?|an?|one) ?"
    r"(|h|hrs?|hours?|d|days?|w|weeks?)"
)
_HOURS_IN = {"": 1, "h": 1, "d": 24, "w": 7 * 24}
_ANY_DAY = datetime(2030, 1, 1, tzinfo=UTC)


class Arguments(Struct, frozen=True, omit_defaults=True):
    player: str = ""
    email: str = ""  # empty for a bot
    turn: int | None = None
    hours: float | None = None
    time: str = ""  # as written, since what it means depends on the game
    reopen: bool = False
    winners: tuple[str, ...] = ()
    text: str = ""  # a note, or words for players


def _match(pattern: str | re.Pattern[str], text: str) -> re.Match[str]:
    flags = re.IGNORECASE if isinstance(pattern, str) else 0
    bare = re.sub(r"(?i)(^|,? )(please|-+yes)\b", "", text.partition(" ;")[0]).strip(" .!,*")
    if match := re.fullmatch(pattern, bare, flags):
        return match
    raise ValueError


def _unquoted(text: str) -> str:
    text = text.strip()
    is_wrapped = len(text) > 1 and text[0] in "\"'" and text.find(text[0], 1) == len(text) - 1
    return text[1:-1] if is_wrapped else text


def _split_note(text: str) -> tuple[str, str]:
    mark = _NOTE.search(text)
    if not mark:
        return text, ""
    is_comment = ";" in mark[0]
    return text[: mark.start()], "" if is_comment else _unquoted(text[mark.end() :])


def _number(digits: str | None) -> int | None:
    return None if digits is None else int(digits)


def nothing(text: str) -> Arguments:
    _match("(the )?(game)?", text)
    return Arguments()


def for_run(text: str) -> Arguments:
    return Arguments(turn=_number(_match(rf"(?:(?:the )?(?:turn)?|{_TURN}) ?(?:now)?", text)[1]))


def for_pause(text: str) -> Arguments:
    words, note = _split_note(text)
    nothing(words)
    return Arguments(text=note)


def for_rollback(text: str) -> Arguments:
    words, note = _split_note(text)
    turn = _match(rf"(?:the )?(?:last )?(?:turn)?|{_TURN}", words)[1]
    return Arguments(turn=_number(turn), text=note)


def for_resume(text: str) -> Arguments:
    return Arguments(reopen=bool(_match("(?:the )?(?:game)?|(?:and )?-*(re-?open)", text)[1]))


def player_and_turn(text: str) -> Arguments:
    match = _match(rf"(?:(?:to )?(?!-*turn\b)([^\s\d]\S*))? ?(?:{_TURN})?", text)
    player = as_name(match[1] or "")
    return Arguments(player="" if player == "all" else player, turn=_number(match[2]))


def for_orders(text: str) -> Arguments:
    arguments = player_and_turn(text)
    if not arguments.player:
        raise ValueError
    return arguments


def for_replace(text: str) -> Arguments:
    match = _match(r"(\S+) (?:with |by )?(?:(?:a )?-*bot|([^\s@]+@[^\s@]+|[^<>@]*<[^<>]+>))", text)
    return Arguments(player=as_name(match[1]), email=match[2] or "")


def for_end(text: str) -> Arguments:
    words, note = _split_note(text)
    named = _match(r"(?:the )?(?:game,?)? ?(?:(?:-*winners?[ :=]+|won by )(.+))?", words)[1]
    names = re.split(r"(?i)(?:[ ,]|\band\b|-*\bwinners?\b=?)+", named or "")
    return Arguments(winners=tuple(as_name(name) for name in names if name), text=note)


def for_correct(text: str) -> Arguments:
    player, _, rest = text.partition(" ")
    words, note = _split_note(rest)
    if not as_name(player):
        raise ValueError
    return Arguments(player=as_name(player), text=note if note and not words else rest)


def for_announce(text: str) -> Arguments:
    return Arguments(text=_unquoted(text))


def for_tell(text: str) -> Arguments:
    player, _, words = text.partition(" ")
    if not as_name(player):
        raise ValueError
    return Arguments(player=as_name(player), text=_unquoted(words))


def for_deadline(text: str) -> Arguments:
    words, note = _split_note(text)
    written = _unquoted(_match(r"(?:-*until[ =]|to |till |is )?(.+)", words)[1])
    try:
        read_moment(written, _ANY_DAY, _ANY_DAY)
    except Refusal as refusal:  # any other is given when the command is done
        if refusal.code == "deadline_unreadable":
            raise ValueError from None
    return Arguments(time=written, text=note)


def for_extend(text: str) -> Arguments:
    words, note = _split_note(re.sub(r"(?i)^(the )?deadline\b ?", "", text))
    if not _match("(.*)", words)[1]:
        return Arguments(text=note)
    try:
        count, unit = _match(_LENGTH, words).groups()
    except ValueError:
        return for_deadline(f"{words} note: {note}")
    hours = (float(count) if count[0].isdigit() else 1) * _HOURS_IN[unit[:1].lower()]
    if not hours:
        raise ValueError
    return Arguments(hours=hours, text=note)
