"""Limits how many messages are sent each minute. It uses the real clock, and never sleeps."""

from datetime import UTC, datetime, timedelta

from pbem.host.site import memos
from pbem.host.site.site import Site
from pbem.mail.providers import providers_at

_MINUTE = timedelta(minutes=1)


def _most_a_minute(site: Site) -> int:
    most = site.settings.limits.messages_a_minute
    if most is None:
        return min((known.minute_limit for known in providers_at(site.settings.smtp)), default=0)
    return most


def _in_the_last_minute(site: Site) -> list[datetime]:
    now = datetime.now(UTC)
    return [time for time in memos.SENT_LATELY.get(site.store) or [] if now - _MINUTE < time <= now]


def has_room_this_minute(site: Site) -> bool:
    """Whether another message may be sent now, under the limit of messages per minute.

    If not, it sets `site.may_send_again` to the time when sending can go on.
    """
    most = _most_a_minute(site)
    sent = _in_the_last_minute(site) if most else []
    # The whole minute is let pass, so that the rest do not each need a login.
    site.may_send_again = sent[-1] + _MINUTE if most and len(sent) >= most else None
    return site.may_send_again is None


def count_message(site: Site) -> None:
    if _most_a_minute(site):
        memos.SENT_LATELY.set(site.store, [*_in_the_last_minute(site), datetime.now(UTC)])
