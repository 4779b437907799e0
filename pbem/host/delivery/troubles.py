"""Raises and clears the alarms about unsent mail, by looking at what is in the outbox."""

from collections import defaultdict
from datetime import timedelta

from pbem.host.outgoing.alerts import Topic, clear_alarm, has_alarm, note_trouble, open_alarms
from pbem.host.outgoing.bounced import review_bounces
from pbem.host.outgoing.queue import DAY, HOUR
from pbem.host.outgoing.tries import failed_tries, forget_tries
from pbem.host.outgoing.undelivered import (
    batch_hang_topic,
    described,
    is_for_gm,
    report_hang_topic,
    tell_missed,
)
from pbem.host.site import memos
from pbem.host.site.site import Site
from pbem.store.outbox import Outgoing

_LONG_WAIT = 6 * HOUR
_KEPT_FOR_NO_SEAT = 3 * DAY
_OF_UNSENT_MAIL = ("mail_refused", "gm_refused", "answers_refused", "cannot_draw", "mail_waits")


def review_troubles(site: Site, *, is_connected: bool = False) -> None:
    """Opens an alarm for each problem with unsent mail, and clears alarms that no longer apply."""
    outbox, alarms = site.store.outbox, open_alarms(site)
    is_outage = not is_connected and Topic("cannot_send") in alarms  # which says it all
    unsent = [mail for mail in outbox.unsent() if not _expire(site, mail)]
    troubled = defaultdict(list)
    for mail in unsent:
        if topic := _topic_of(site, mail):
            troubled[topic].append(mail)
    for topic, mails in troubled.items():
        if not (is_outage and topic.code == "mail_waits"):
            _note(site, topic, mails)
    for topic in alarms:
        if topic.code in _OF_UNSENT_MAIL and topic not in troubled:
            clear_alarm(site, topic)
    _forget_hangs(site, unsent)
    _review_damage(site)
    review_bounces(site)


def _expire(site: Site, mail: Outgoing) -> bool:
    """Erases an old, undeliverable message to a stranger. Returns False for any other mail."""
    # Strangers must not be able to fill the outbox. Mail for a player or a GM is kept.
    is_for_nobody = mail.state == "dropped" and not (mail.player or is_for_gm(mail))
    if is_for_nobody and site.now - mail.due > _KEPT_FOR_NO_SEAT:
        site.store.outbox.settle(mail, "refused")
        return True
    return False


def _waited(site: Site, mail: Outgoing) -> timedelta:
    return site.now - (mail.first_tried or mail.due)


def _topic_of(site: Site, mail: Outgoing) -> Topic | None:
    if mail.blame == "drawing":
        is_told = has_alarm(site, report_hang_topic(mail))
        return None if is_told else Topic("cannot_draw", mail.game, detail="report")
    if mail.state == "dropped":
        if mail.player:
            return Topic("mail_refused", mail.game, mail.player)
        return Topic("gm_refused") if is_for_gm(mail) else Topic("answers_refused")
    is_stuck = mail.blame == "unclear" or _waited(site, mail) > _LONG_WAIT
    return Topic("mail_waits", mail.game) if is_stuck and site.settings.smtp.host else None


def _note(site: Site, topic: Topic, mails: list[Outgoing]) -> None:
    latest = next((mail for mail in reversed(mails) if mail.why), mails[0])
    since = min(mail.first_tried or mail.due for mail in mails)
    if topic.code == "cannot_draw" and not has_alarm(site, topic):
        site.warnings.append(f"{described(latest).capitalize()} cannot be drawn: {latest.why}")
    note_trouble(
        site,
        topic,
        count=len(mails),
        mail=described(latest),
        address=latest.recipient,
        why=latest.why,
        blame=latest.blame,
        since=f"{since:%F %R}",
    )


def _tried(site: Site, *codes: str) -> list[Topic]:
    topics = map(Topic.from_key, memos.TRIES.by_name(site.store))
    return [topic for topic in topics if topic.code in codes]


def tell_of_hangs(site: Site) -> None:
    """Warns the GM about each game whose reports have hung while being drawn.

    Call this before drawing them again, since another try may kill the process.
    """
    for game in {topic.game for topic in _tried(site, "report_hangs")}:
        if failed_tries(site, batch_hang_topic(game)):
            note_trouble(site, batch_hang_topic(game))


def _forget_hangs(site: Site, unsent: list[Outgoing]) -> None:
    """Clears the alarm about a report that hung, once that report has left the outbox."""
    reports = [mail for mail in unsent if mail.entry is not None]
    wanted = {*map(report_hang_topic, reports), *(batch_hang_topic(mail.game) for mail in reports)}
    for topic in _tried(site, "report_hangs", "reports_hang"):
        if topic not in wanted:
            clear_alarm(site, topic)
            forget_tries(site, topic)


def _review_damage(site: Site) -> None:
    topic, rows = Topic("outbox_damaged"), site.store.outbox.damaged()
    if not rows:
        clear_alarm(site, topic)
        return
    with site.transaction():
        for row in [] if has_alarm(site, topic) else rows:
            tell_missed(site, row.game, row.player, [f"a message of the kind '{row.kind}'"])
        note_trouble(site, topic, rows=rows)
