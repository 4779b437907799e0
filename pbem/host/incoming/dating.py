"""Works out when a block was written, so that old or late blocks can be refused.

The time comes from the Date header, corrected if the sender's clock is slow.
"""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from pbem.host.incoming import refusals
from pbem.host.incoming.auth import Request
from pbem.host.site import memos
from pbem.host.site.lookup import settings_of
from pbem.host.site.memos import Dating, Doubted
from pbem.host.site.refusal import Refusal

T = TypeVar("T")

_REFUSED_FOR_DATE = ("orders_written_too_late", "vote_before_turn", "vote_superseded")
_MOST_KEPT = 10
_MOST_REFERENCES = 3


def act_when_written(request: Request, action: Callable[[datetime], T]) -> T | None:
    """Calls `action` with the time when the block was written, and returns its result.

    If the action refuses the block because of that time, this tells the sender and returns None.
    Any other refusal is raised.
    """
    try:
        return action(_when_written(request))
    except Refusal as refusal:
        if refusal.code == "orders_for_past_turn":
            note_date(request, "dated")
        if refusal.code not in _REFUSED_FOR_DATE:
            raise
        note_date(request, "dated-too-early")
        refusals.refuse(request, refusal)
        await_resending(request)
        return None


def note_date(request: Request, code: str) -> None:
    """Adds a note to our answer, saying what date the sender's mail bore.

    `code` chooses the note's wording.
    """
    date = settings_of(request.site, request.game).schedule.local(request.incoming.message.written)
    request.block = request.block.noting(code, date=date)


def await_resending(request: Request) -> None:
    """Remembers that we refused this block because its mail's date was too old.

    If the player sends the block again, that old date will not count against it.
    """
    dating, refusal = _dating(request), request.site.store.outbox.newest()
    doubted = dating.doubted.pop(request.block.fingerprint, Doubted())
    doubted.messages = [*doubted.messages, _message_key(request)][-_MOST_KEPT:]
    if refusal:
        doubted.refusals = [*doubted.refusals, refusal.message_id][-_MOST_KEPT:]
    latest = [*dating.doubted.items(), (request.block.fingerprint, doubted)][-_MOST_KEPT:]
    dating.doubted = dict(latest)
    _save(request, dating)


def _when_written(request: Request) -> datetime:
    dating, dated = _dating(request), request.incoming.message.written
    evidence = (_after_refusal(request, dating), _after_our_message(request, dating))
    return max([dated, *filter(None, evidence)])


def _after_refusal(request: Request, dating: Dating) -> datetime | None:
    """Gives a resent block a new date, if we refused the first copy as too old.

    The new date is when we sent the refusal. Returns None for any other block.
    """
    doubted = dating.doubted.get(request.block.fingerprint)
    if not doubted or _message_key(request) in doubted.messages:
        return None
    # Record the message, so that a second delivery of it does not count as a resend.
    doubted.messages = [*doubted.messages, _message_key(request)][-_MOST_KEPT:]
    _save(request, dating)
    left = filter(None, (_time_sent(request, refusal) for refusal in doubted.refusals))
    return max((time for time in left if time <= request.incoming.received.arrived), default=None)


def _after_our_message(request: Request, dating: Dating) -> datetime | None:
    """Corrects the date of a reply whose sender has a slow clock.

    If we sent a mail at 10:00 and the reply is dated 9:50, this returns 10:00. Returns None if the
    reply is not dated before our mail, or if we already have a newer reply to that mail.
    """
    message = request.incoming.message
    sent = {id: _time_sent(request, id) for id in message.references[-_MOST_REFERENCES:]}
    # A reply that is dated before our mail shows that the sender's clock is slow.
    later = [(time, id) for id, time in sent.items() if time and time > message.written]
    if not later:
        return None
    time, answered = max(later)
    # Even a slow clock tells which of two replies to one message is the older.
    last_answered, last_dated = dating.last_reply or ("", message.written)
    if answered == last_answered and message.written < last_dated:
        return None
    dating.last_reply = (answered, message.written)
    _save(request, dating)
    return min(time, request.incoming.received.arrived.replace(microsecond=0))


def _time_sent(request: Request, message_id: str) -> datetime | None:
    site = request.site
    mail = site.store.outbox.with_message_id(message_id)
    if not mail:
        return None
    is_passed_on_by_hand = mail.state == "waiting" and not site.settings.smtp.host
    sent = mail.due if is_passed_on_by_hand else mail.sent
    # Mail bears the time at which its tick began, which may be before the turn that it reports.
    ran_at = site.store.history.ran_at(mail.game, mail.turn) if mail.turn else None
    return max(sent, ran_at) if sent and ran_at else sent


def _message_key(request: Request) -> str:
    """Returns a key by which we recognise a message that is delivered twice.

    The key is the Message-ID, or the date if there is no Message-ID.
    """
    message = request.incoming.message
    return message.message_id or message.written.isoformat()


def _dating(request: Request) -> Dating:
    return memos.DATING.get(request.site.store, request.player.key) or Dating()


def _save(request: Request, dating: Dating) -> None:
    memos.DATING.set(request.site.store, dating, request.player.key)
