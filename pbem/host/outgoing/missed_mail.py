"""Raises alarms when a message cannot be fetched or a spam folder cannot be opened."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from pbem.host.outgoing.alerts import Topic, clear_alarm, has_alarm, note_trouble, raise_alarm
from pbem.host.outgoing.queue import HOUR, draft
from pbem.host.site import memos
from pbem.host.site.site import Site
from pbem.mail.addresses import is_among
from pbem.mail.settings import Outage

if TYPE_CHECKING:
    from pbem.mail.fetch import Batch, Missed

_LONGEST_HOLD = HOUR
_MOST_NAMED = 10


def note_missed(site: Site, folders: Collection["Batch"]) -> None:
    """Raises or clears the alarms about mail that could not be fetched.

    Pass the last batch from each mail folder as `folders`.
    """
    before = memos.MISSED_SINCE.get(site.store) or {}
    may_wait = site.will_retry and not has_alarm(site, Topic("cannot_fetch"))
    if may_wait and any(_has_new_trouble(site, batch, before) for batch in folders):
        raise Outage("Some mail could not be fetched.")  # as when a connection drops
    since = {}
    with site.transaction():
        for batch in folders:
            for missed in batch.cursor.missed:
                key = _key(batch, missed)
                since[key] = min(before.get(key, site.now), site.now)
                # The mail may hold orders, so the sender's games wait a while.
                if not batch.spam and site.now < since[key] + _LONGEST_HOLD:
                    site.awaiting_mail |= _games_of(site, missed.sender)
                if key not in before:
                    site.log(f"Message {missed.uid} in {batch.folder} cannot be fetched.")
                    _tell_sender(site, missed)
        if since != before:
            memos.MISSED_SINCE.set(site.store, since)
        for code, text in fetch_troubles(site, folders).items():
            if text and code == "mail_missed" and site.awaiting_mail:
                raise_alarm(site, Topic(code), text)  # the tick fails, as it may be holding a turn
            elif text:
                note_trouble(site, Topic(code), text)
            else:
                clear_alarm(site, Topic(code))


def _key(batch: "Batch", missed: "Missed") -> str:
    return f"{batch.folder}/{batch.cursor.validity}/{missed.uid}"


def _has_new_trouble(site: Site, batch: "Batch", known: Collection[str]) -> bool:
    if batch.fault and not has_alarm(site, Topic("spam_missed")):
        return True
    return any(_key(batch, missed) not in known for missed in batch.cursor.missed)


def fetch_troubles(site: Site, folders: Collection["Batch"]) -> dict[str, str]:
    """Describes the mail that could not be fetched, as {alarm code: text}.

    The text is "" if that alarm does not apply.
    """
    troubles = {}
    for code, spam in (("mail_missed", False), ("spam_missed", True)):
        batches = [batch for batch in folders if batch.spam == spam]
        missed = [(batch.folder, each) for batch in batches for each in batch.cursor.missed]
        faults = [(batch.folder, batch.fault) for batch in batches if batch.fault]
        troubles[code] = ""
        if missed or faults:
            facts = {"missed": missed[:_MOST_NAMED], "count": len(missed), "faults": faults}
            troubles[code] = site.templates().phrase("alerts", "missed_text", spam=spam, **facts)
    return troubles


def _games_of(site: Site, sender: str) -> set[str]:
    if not sender:
        return set(site.store.games.names())
    players = site.store.players.with_addresses()
    return {p.game for p in players if is_among(sender, p.addresses)}


def _tell_sender(site: Site, missed: "Missed") -> None:
    from pbem.host.outgoing.unproved import Asker, answer_unproved

    if missed.sender and _games_of(site, missed.sender):
        mail = draft(site, "not-fetched", arrived=missed.arrived)
        answer_unproved(site, mail, Asker(missed.sender, True, "unproved"))
