"""Adds notes to an answer, saying which parts of the sender's message were ignored and why."""

import re
from collections.abc import Iterator, Sequence

from msgspec import structs

from pbem.core.text import tidy
from pbem.host.incoming.header import Block, Note
from pbem.host.outgoing.queue import Draft
from pbem.host.outgoing.relaying import defuse
from pbem.host.site.masking import without
from pbem.host.site.site import Site
from pbem.mail.message import Message

_MOST_SHOWN = 20
_LONGEST_EXCERPT = 60
_AFTER_A_DIRECTIVE = re.compile(r"([#＃] ?[^\W\d_]+).*")


def noted_for_block(site: Site, mail: Draft, block: Block, message: Message | None) -> Draft:
    """Adds notes to our answer, telling the sender how their block was read.

    Use this only for a block that had the right password.
    """
    attachments = _attachment_notes(message, pictures=not block.lines) if message else ()
    return _with_notes(site, mail, [*block.notes, *attachments], block.password)


def noted_for_message(site: Site, mail: Draft, message: Message, *, is_player: bool) -> Draft:
    """Adds notes to our answer, about the message's attachments and struck-out text.

    Use this when the sender gave no valid password.
    """
    notes = list(_attachment_notes(message, pictures=mail.kind == "unclear"))
    if any(line.with_struck and not line.quoted for lines in message.readings for line in lines):
        notes.append(Note("struck"))
    # Notes to a stranger quote nothing from the message, since the address may be forged.
    return _with_notes(site, mail, notes if is_player else [Note(n.code) for n in notes], "")


def excerpt(text: str, password: str) -> str:
    """The start of a line, made safe to quote: no password, and no working directive."""
    text = _AFTER_A_DIRECTIVE.sub(r"\1...", tidy(text[: 10 * _LONGEST_EXCERPT]))
    text = without(text, [password])
    # A reply that quotes this text must not trigger a directive.
    return defuse(text if len(text) <= _LONGEST_EXCERPT else f"{text[:_LONGEST_EXCERPT]}...")


def _attachment_notes(message: Message, *, pictures: bool) -> Iterator[Note]:
    names: dict[str, list[str]] = {}
    for attachment in message.attachments:
        if pictures or attachment.kind != "picture":
            names.setdefault(attachment.kind, []).append(attachment.name)
    return (Note(kind, tuple(each)) for kind, each in names.items())


def _with_notes(site: Site, mail: Draft, notes: Sequence[Note], password: str) -> Draft:
    if not notes:
        return mail
    shown = [
        {
            "code": note.code,
            "date": note.date,
            "texts": [excerpt(text, password) for text in note.texts[:_MOST_SHOWN]],
            "more": max(len(note.texts) - _MOST_SHOWN, 0),
        }
        for note in notes
    ]
    page = site.templates().render("host/reading-notes.txt", notes=shown)
    return structs.replace(mail, text=re.sub(r"\n{3,}", "\n\n", f"{mail.text}\n{page.strip()}\n"))
