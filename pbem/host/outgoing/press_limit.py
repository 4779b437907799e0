"""Limits how much press a player can send. A letter counts once for each of its readers."""

from datetime import datetime, timedelta

from pbem.host.outgoing.queue import DAY, HOUR
from pbem.host.site import memos
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.store.games import Player

_BUDGET_FOR_AN_AUTHOR = 1 / 4


def charge_for_press(site: Site, author: Player, readers: int) -> datetime:
    """Counts a letter against its author's limit, and returns when it may be sent.

    Count bots in `readers` too, or the wait would reveal the number of bots.
    """
    limits = site.settings.limits
    if not limits.answers_an_hour:
        return site.now
    a_day = limits.messages_a_day * _BUDGET_FOR_AN_AUTHOR
    each = max(HOUR / limits.answers_an_hour, DAY / a_day if a_day else timedelta())
    # Each reader adds `each` to the author's debt of time, which runs down with the clock.
    charged, paid_until = memos.PRESS_CHARGED.get(site.store, author.key) or (site.now, site.now)
    if not charged <= site.now < paid_until:  # it is paid off, or the clock has jumped back
        paid_until = site.now
    # The letter waits until the debt has room for one more reader, out of `answers_an_hour`.
    wait = paid_until - site.now - each * (limits.answers_an_hour - 1)
    if wait > DAY:
        raise Refusal("too_much_mail_waiting")
    memos.PRESS_CHARGED.set(site.store, (site.now, paid_until + each * readers), author.key)
    return site.now + max(wait, timedelta())
