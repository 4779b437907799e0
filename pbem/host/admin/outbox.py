"""`pbem outbox`: listing unsent mail, withdrawing it, and sending it again."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from msgspec import Struct

from pbem.host.outgoing.alerts import explain
from pbem.host.outgoing.reports import draw_queued
from pbem.host.outgoing.tries import TookTooLong, failed_tries, within_time
from pbem.host.outgoing.undelivered import described, report_hang_topic, send_again, title_of
from pbem.host.site.lookup import find_game
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.mail.addresses import same
from pbem.store.games import Game
from pbem.store.outbox import Outgoing


class UnsentMail(Struct, frozen=True):
    to: str
    subject: str
    kind: str
    message_id: str
    text: str
    number: int
    game: str
    state: str  # "waiting" or "dropped"
    why: str  # its last try failed


def chosen_mail(site: Site, words: Sequence[str]) -> list[Outgoing]:
    """Returns the unsent mail that matches `words`.

    The words are the GM's arguments to `pbem outbox`. For example, ["dropped", "press"] matches all
    press that was dropped.
    """
    mails = site.store.outbox.unsent()
    numbers = _numbers(words)
    if numbers:
        mails = [mail for mail in mails if str(mail.id) in numbers]
    for word in words:
        if word in numbers:
            continue
        if "@" in word:
            mails = [
                m
                for m in mails
                if same(m.recipient, word) or word.strip("<>") == m.message_id[1:-1]
            ]
        elif word.lower() in site.store.games.names():
            mails = [mail for mail in mails if mail.game == word.lower()]
        else:
            mails = [m for m in mails if word.lower() in ("all", m.state, m.kind.lower())]
    return mails


def _numbers(words: Sequence[str]) -> list[str]:
    return [word for word in words if word.isdecimal()]


def listed(site: Site, mails: Sequence[Outgoing]) -> list[UnsentMail]:
    found: list[UnsentMail] = []
    hanging = {mail.game for mail in mails if _has_hung(site, mail)}
    game_named = cache(partial(find_game, site))
    for mail in mails:
        site.show_progress(f"Drawing mail: {len(found)} done")
        subject, text = title_of(mail), mail.text
        if mail.entry is not None and mail.game not in hanging:
            try:
                subject, text = within_time(site, partial(_report_text, site, mail, game_named))
            except Exception as error:  # the GM is most likely to look here when something is wrong
                subject = f"(a report of {mail.game} that cannot be drawn)"
                text = explain(site, error)
                if isinstance(error, TookTooLong):
                    hanging.add(mail.game)
        facts = mail.id, mail.game, mail.state, mail.why
        found.append(UnsentMail(mail.recipient, subject, mail.kind, mail.message_id, text, *facts))
    site.show_progress("")
    return found


def _report_text(site: Site, mail: Outgoing, game_named: Callable[[str], Game]) -> tuple[str, str]:
    drawn = draw_queued(site, mail, game_named(mail.game)) or mail
    return drawn.subject, drawn.text


def withdraw_mail(site: Site, words: Sequence[str]) -> int:
    """Erases the unsent messages that match `words`, and returns how many were erased."""
    outbox, mails = site.store.outbox, chosen_mail(site, words)
    # A message whose database row is damaged can be matched only by its id.
    damaged = [row.id for row in outbox.damaged() if str(row.id) in _numbers(words)]
    if not (mails or damaged):
        raise Refusal("no_such_mail", words=words)
    with site.transaction():
        for number in damaged:
            outbox.delete(number)
            site.log(f"The GM withdrew the damaged message {number}.")
        for mail in mails:
            outbox.settle(mail, "withdrawn")
            site.log(f"The GM withdrew {described(mail)}.")
    return len(mails) + len(damaged)


def retry_mail(site: Site, words: Sequence[str]) -> int:
    """Queues unsent mail to be tried again, and returns how many messages it queued.

    `words` selects the mail. With no words, it takes all the mail that has failed.
    """
    mails = [mail for mail in chosen_mail(site, words) if words or _has_failed(site, mail)]
    if words and not mails:
        raise Refusal("no_such_mail", words=words)
    with site.transaction():
        for mail in mails:
            send_again(site, mail)
            site.log(f"The GM asked for another try with {described(mail)}.")
    return len(mails)


def _has_failed(site: Site, mail: Outgoing) -> bool:
    return bool(mail.why or mail.tries) or _has_hung(site, mail)


def _has_hung(site: Site, mail: Outgoing) -> bool:
    return bool(mail.entry and failed_tries(site, report_hang_topic(mail)))
