"""After a restore from backup, tells the GM which refetched messages were not obeyed."""

from datetime import timedelta

from pbem.host.outgoing.alerts import Topic, clear_alarm, note_trouble
from pbem.host.site import memos
from pbem.host.site.site import Site
from pbem.store.inbox import Received

_SHOWN_FOR = timedelta(days=7)
_MOST_LISTED = 50
_TOPIC = Topic("not_replayed")


def is_replayed(site: Site, received: Received) -> bool:
    """Whether the message may have been handled already, before a backup was restored."""
    restored = memos.RESTORED.get(site.store)
    return restored is not None and received.arrived <= restored


def note_not_replayed(site: Site, received: Received, sender: str, what: str) -> None:
    if is_replayed(site, received):
        listed = memos.NOT_REPLAYED.get(site.store) or []
        line = f"{received.arrived:%F %R} UTC, from {sender}: {what}"
        if line not in listed and len(listed) <= _MOST_LISTED:
            memos.NOT_REPLAYED.set(site.store, [*listed, line])


def report_not_replayed(site: Site) -> None:
    """After a restore from a backup, tells the GM which refetched messages were not obeyed.

    Call this once all mail has been fetched.
    """
    restored = memos.RESTORED.get(site.store)
    if listed := memos.NOT_REPLAYED.get(site.store):
        facts = {"listed": listed[:_MOST_LISTED], "more": len(listed) > _MOST_LISTED}
        note_trouble(site, _TOPIC, "", **facts)
        memos.NOT_REPLAYED.forget(site.store)
    elif restored and site.now > restored + _SHOWN_FOR:
        clear_alarm(site, _TOPIC)
        memos.RESTORED.forget(site.store)
