"""Drafts mail from templates, puts mail in the outbox, and withdraws unsent mail."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from pbem.host.site.site import Site
from pbem.mail.addresses import new_message_id
from pbem.store.games import Game, Player
from pbem.store.outbox import Outgoing

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)

# No line of a letter can pass for this, as each has a margin.
_BETWEEN_LETTERS = "\n* * *\n\n"
_LONGEST_DIGEST = 60_000  # characters. Gmail clips a message at about 100 KB.


# Stands for a handle in the mail and codes of observers. No seat can have it.
OBSERVERS = "(observers)"


class Kind(StrEnum):
    """The kinds of mail that the host treats specially.

    Other mail uses the name of its template as its kind, such as "gm-welcome".
    """

    # Never change these strings, since they are stored in the outbox.
    REPORT = "report"  # the first sending; the next turn waits for these, and not for copies
    COPY = "copy"
    FULL_COPY = "full copy"
    ATLAS = "atlas"  # an answer, to which the atlas is attached when it is sent
    GM_REPORT = "GM's report"
    GAZETTE = "gazette"
    BULLETIN = "bulletin"  # for observers
    RECEIPT = "receipt"
    RESET = "reset"
    ALERT = "alert"
    NEW_DEADLINE = "new-deadline"
    HELD = "held"
    REMINDER = "reminder"
    GRACE = "grace"
    PRESS = "press"
    PRESS_SENT = "press-sent"
    REFUSED = "refused"
    MISSED = "missed"
    GM_ANSWER = "gm-answer"
    TO_GM = "to-gm"
    PASSED_ON = "passed-on"


class Draft(Struct, frozen=True):
    kind: str
    subject: str
    text: str


def draft(site: Site, kind: str, game: Game | None = None, /, **context: object) -> Draft:
    """Renders templates/host/KIND.txt, whose first line is the subject."""
    templates = site.templates(game.ruleset if game else "")
    page = templates.render(
        f"host/{kind}.txt", address=site.settings.address, game=game.name if game else "", **context
    )
    subject, _, text = page.lstrip().partition("\n")
    return Draft(kind, subject.strip(), re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n")


def addressed(site: Site, kind: str, recipient: str, player: Player | None = None) -> Outgoing:
    return Outgoing(
        kind=kind,
        recipient=recipient,
        message_id=new_message_id(site.settings.address or "pbem@localhost"),
        game=player.game if player else "",
        player=player.handle if player else "",
        during=site.store.games.next_turn_of(player.game) if player else None,
        due=site.now,
    )


def send(
    site: Site,
    mail: Draft,
    recipients: Iterable[str],
    *,
    player: Player | None = None,
    turn: int | None = None,
    thread: Sequence[str] = (),
    allowance: str = "",
    due: datetime | None = None,
) -> None:
    """Puts a copy of the mail in the outbox for each recipient.

    If the mail reveals the result of a turn, pass that turn's number as `turn`.
    """
    for recipient in recipients:
        outgoing = addressed(site, mail.kind, recipient, player)
        outgoing.subject, outgoing.text, outgoing.thread = mail.subject, mail.text, list(thread)
        outgoing.turn, outgoing.allowance, outgoing.due = turn, allowance, due or site.now
        if not _merge_with_waiting(site, outgoing):
            site.store.outbox.save(outgoing)
        allowance = ""  # further copies are not charged


def _merge_with_waiting(site: Site, mail: Outgoing) -> bool:
    """Tries to merge `mail` into a queued mail to the same person. Returns True if merged.

    Letters between players are joined end to end. A refusal merges only with an identical refusal,
    and just one copy is kept.
    """
    is_answer = mail.kind in (Kind.PRESS_SENT, Kind.REFUSED) and mail.thread
    if not (mail.kind == Kind.PRESS or is_answer):
        return False
    alike = [each for each in site.store.outbox.waiting_alike(mail) if each.thread == mail.thread]
    # A repeat of a waiting refusal is simply discarded.
    if mail.kind == Kind.REFUSED:
        return any(_content(each) == _content(mail) for each in alike)
    if not alike or len(alike[-1].text) + len(mail.text) > _LONGEST_DIGEST:
        return False
    digest = alike[-1]
    digest.text += _BETWEEN_LETTERS + mail.text
    letters = digest.text.count(_BETWEEN_LETTERS) + 1
    facts = {"game": mail.game, "letters": letters, "is_own": mail.kind == Kind.PRESS_SENT}
    digest.subject = site.templates().render("host/digest-subject.txt", **facts).strip()
    # A try that seemed to fail may have arrived, and some servers discard a second of one id.
    digest.message_id = mail.message_id
    digest.due = digest.due if digest.tries else min(digest.due, mail.due)
    site.store.outbox.save(digest)
    return True


def tell(site: Site, player: Player, mail: Draft, turn: int | None = None) -> None:
    send(site, mail, player.addresses, player=player, turn=turn)


def withdraw(site: Site, game: str, is_unwanted: Callable[[Outgoing], bool]) -> None:
    """Cancels each of the game's unsent mails for which `is_unwanted` returns True."""
    for mail in filter(is_unwanted, site.store.outbox.unsent_for(game)):
        site.store.outbox.settle(mail, "withdrawn")


def readdress(site: Site, player: Player) -> None:
    """Redirects a player's unsent mail after one of their addresses is removed."""
    outbox, addresses = site.store.outbox, player.addresses
    unsent = [mail for mail in outbox.unsent_for(player.game) if mail.player == player.handle]
    coming = {_content(mail) for mail in unsent if mail.recipient in addresses}
    for mail in unsent:
        # A password reset was meant only for the old address, so it is withdrawn below. So is mail
        # that already has a copy on its way.
        if addresses and mail.kind != Kind.RESET and _content(mail) not in coming:
            coming.add(_content(mail))
            mail.recipient = addresses[0]
            if mail.tries or mail.why:
                start_afresh(site, mail)
            else:
                outbox.save(mail)
    astray = {mail.id for mail in unsent if mail.recipient not in addresses}
    withdraw(site, player.game, lambda mail: mail.id in astray)


def start_afresh(site: Site, mail: Outgoing) -> None:
    """Makes unsent mail due now, as if it had never been tried."""
    if mail.state == "dropped" and mail.kind == Kind.REPORT:
        mail.kind = Kind.COPY  # the game has stopped waiting for it
    mail.state, mail.due, mail.tries, mail.first_tried = "waiting", site.now, 0, None
    mail.why = mail.blame = ""
    site.store.outbox.save(mail)


def _content(mail: Outgoing) -> tuple[object, ...]:
    return mail.kind, mail.entry, mail.subject, mail.text
