"""Rewords shell commands in a text, for a GM who runs the game only by mail."""

import re
from typing import NamedTuple

_COMMANDS = (
    "status|deadline|extend|pause|resume|run|resend|replace|announce|tell|start|rollback"
    "|correct|end"
)
_QUOTED = rf"[`']pbem\s+({_COMMANDS})\b([^`']*)[`']"
_LISTED = rf"(?m)^( +)pbem ({_COMMANDS}) \S+"
_SHELL_SENTENCE = r"(?:^|(?<=\.)\s+)[^.\"]*`pbem\s[^`]*`[^.\"]*\."


class Reworded(NamedTuple):
    text: str
    lines: list[str]  # the commands that it suggests, as lines of a #gm block


def for_mail(text: str, game: str, player: str = "") -> Reworded:
    """Replaces the shell commands in `text` with the commands that a GM would mail.

    For example, `pbem run GAME` becomes "run". A command that cannot be mailed is left alone.
    """
    lines = []

    def as_line(match: re.Match[str]) -> str:
        command, words = match[1], [word for word in match[2].split() if word != game]
        if not words and command in ("replace", "resend") and player:
            words = [player, "EMAIL"] if command == "replace" else [player]
        lines.append(" ".join([command, *words]))
        return f'"{lines[-1]}"'

    text = re.sub(_LISTED, r"\1\2", re.sub(_QUOTED, as_line, text))
    return Reworded(text, list(dict.fromkeys(lines)))


def without_shell_advice(text: str) -> str:
    return re.sub(_SHELL_SENTENCE, "", text).strip()
