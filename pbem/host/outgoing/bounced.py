"""Raises an alarm when our mail bounces, and clears it once later mail gets through."""

from contextlib import suppress
from typing import TYPE_CHECKING

from pbem.host.outgoing.alerts import Topic, clear_alarm, note_trouble, tell_gm
from pbem.host.outgoing.queue import DAY, HOUR, Kind
from pbem.host.outgoing.undelivered import GIVE_UP_AFTER, LONGEST_WAIT, drop, tell_missed, title_of
from pbem.host.site import memos
from pbem.host.site.memos import Bounce
from pbem.host.site.site import Site
from pbem.mail.addresses import same
from pbem.store.database import DamagedRow
from pbem.store.outbox import Outgoing

if TYPE_CHECKING:
    from pbem.mail.bounces import Failure

_TIME_TO_COME_BACK = 6 * HOUR
_FORGOTTEN_AFTER = 30 * DAY
_MOST_KEPT = 50
_OURS = Topic("account_bounce")


def note_bounce(site: Site, failure: "Failure") -> None:
    """Tells the GM that a mail bounced. It may also tell the player which mail they missed."""
    mail = site.store.outbox.sent_as(failure.message_ids)
    address = mail.recipient if mail else failure.address  # a forwarder names its own target
    facts = {"address": address, "why": failure.reason, "blame": failure.blame}
    players = site.store.players.with_addresses()
    seats = [(p, known) for p in players for known in p.addresses if same(known, address)]
    if failure.blame == "account":
        _note_our_own(site, mail, failure.reason)
        note_trouble(site, _OURS, **facts)
    elif seats:
        for player, known in seats:
            topic = Topic("bounce", player.game, player.handle)
            bounce = Bounce(site.now, known, player.game, player.handle, _title_for(topic, mail))
            # Anybody can forge a bounce that names no mail of ours, so that costs players nothing.
            if _remember(site, topic, bounce) and bounce.title:
                tell_missed(site, player.game, player.handle, [bounce.title], known)
            note_trouble(site, topic, name=player.seat.name, **facts)
    elif same(address, site.settings.gm):
        _remember(site, Topic("gm_bounce"), Bounce(site.now, site.settings.gm))
        note_trouble(site, Topic("gm_bounce"), **facts)
    else:
        tell_gm(site, Topic("stranger_bounce"), "", 1, **facts)


def _title_for(seat: Topic, mail: Outgoing | None) -> str:
    is_theirs = mail and (mail.game, mail.player) == (seat.game, seat.player)
    return title_of(mail) if mail and is_theirs else ""


def _note_our_own(site: Site, mail: Outgoing | None, why: str) -> None:
    bounce = Bounce(site.now)
    if mail and mail.entry is not None:
        _send_report_again(site, mail, why)
    elif mail and mail.player:
        bounce = Bounce(site.now, mail.recipient, mail.game, mail.player, title_of(mail))
    _remember(site, _OURS, bounce)


def _send_report_again(site: Site, mail: Outgoing, why: str) -> None:
    """Queues a bounced report to be sent again, or drops it if it has been failing for too long."""
    # Only reports can be sent again. The text of other mail is erased once it is sent.
    mail.kind = Kind.COPY if mail.kind == Kind.REPORT else mail.kind
    mail.first_tried = mail.first_tried or site.now
    if site.now - mail.first_tried >= GIVE_UP_AFTER:
        drop(site, mail, why, "account")
        return
    mail.state, mail.due, mail.why, mail.blame = "waiting", site.now + LONGEST_WAIT, why, "account"
    site.store.outbox.save(mail)


def _remember(site: Site, topic: Topic, bounce: Bounce) -> bool:
    """Stores the bounce, and returns True if it is the first one stored under `topic`."""
    earlier = memos.BOUNCES.get(site.store, topic.key) or []
    kept = {(b.address, b.game, b.player, b.title): b for b in [*earlier, bounce]}
    latest = sorted(kept.values(), key=lambda each: each.at)[-_MOST_KEPT:]
    memos.BOUNCES.set(site.store, latest, topic.key)
    return not earlier


def review_bounces(site: Site) -> None:
    """Clears a bounce alarm once mail gets through again, or once the bounce is old.

    If mail got through, the players are told which mail they missed.
    """
    for key, bounces in memos.BOUNCES.by_name(site.store).items():
        topic, last = Topic.from_key(key), bounces[-1].at
        with suppress(DamagedRow), site.transaction():
            addresses = (
                [""] if topic == _OURS else {b.address for b in bounces if _is_used(site, b)}
            )
            until = site.now - _TIME_TO_COME_BACK
            if all(site.store.outbox.any_sent(last, until, each) for each in addresses):
                _tell_readers(site, [bounce for bounce in bounces if _is_used(site, bounce)])
            # An old bounce is forgotten even if no mail has got through.
            elif site.now - last < _FORGOTTEN_AFTER:
                continue
            memos.BOUNCES.forget(site.store, key)
            clear_alarm(site, topic)


def _is_used(site: Site, bounce: Bounce) -> bool:
    """Whether the address that bounced still belongs to its player, or to the GM."""
    player = site.store.players.get(bounce.game, bounce.player)
    return bounce.address in (player.addresses if player else [site.settings.gm])


def _tell_readers(site: Site, bounces: list[Bounce]) -> None:
    for game, player in {(bounce.game, bounce.player) for bounce in bounces if bounce.title}:
        theirs = [bounce for bounce in bounces if (bounce.game, bounce.player) == (game, player)]
        tell_missed(site, game, player, [bounce.title for bounce in theirs if bounce.title])
