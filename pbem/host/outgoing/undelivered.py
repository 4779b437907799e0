"""Retries mail that could not be sent. If we stop trying, the player is told."""

from contextlib import suppress
from datetime import timedelta

from pbem.host.outgoing.alerts import Topic, clear_alarm
from pbem.host.outgoing.queue import DAY, Kind, draft, send, start_afresh
from pbem.host.outgoing.tries import forget_tries
from pbem.host.site.gms import plays_anywhere, posts_of
from pbem.host.site.site import Site
from pbem.store.database import DamagedRow
from pbem.store.outbox import Outgoing

_WAITS = tuple(timedelta(minutes=minutes) for minutes in (0, 5, 15, 30, 60, 120, 240))
LONGEST_WAIT = _WAITS[-1]
_TRIES_BEFORE_TELLING = 4  # of a report that cannot be drawn
GIVE_UP_AFTER = timedelta(days=3)


def described(mail: Outgoing) -> str:
    """A phrase that names the mail for the log and for alerts, such as "the report to ADDRESS"."""
    whose = f" ({mail.player} in {mail.game})" if mail.player else ""
    return f"the {mail.kind} to {mail.recipient}{whose}"


def title_of(mail: Outgoing) -> str:
    """Returns the mail's subject. A report gets a title such as "[GAME] Turn 3 report"."""
    if mail.entry is None:
        return mail.subject
    return f"[{mail.game}] {f'Turn {mail.turn}' if mail.turn else 'Opening'} report"


def is_for_gm(mail: Outgoing) -> bool:
    return mail.kind in (Kind.ALERT, Kind.GM_REPORT, Kind.GM_ANSWER, Kind.TO_GM)


def batch_hang_topic(game: str) -> Topic:
    return Topic("reports_hang", game)


def report_hang_topic(mail: Outgoing) -> Topic:
    """Returns the alarm topic to use if drawing this mail's report hangs."""
    return Topic("report_hangs", mail.game, mail.player, str(mail.turn))


def retry_later(site: Site, mail: Outgoing, why: str, blame: str) -> None:
    """Schedules another try at sending the mail, or drops it if it has failed for too long."""
    mail.first_tried = mail.first_tried or site.now
    if mail.tries >= len(_WAITS) and site.now - mail.first_tried >= GIVE_UP_AFTER:
        # If nothing has been sent for a day, our own account may be at fault, so keep trying.
        others_go = site.store.outbox.any_sent(site.now - DAY, site.now)
        if others_go or blame in ("mailbox", "drawing"):
            drop(site, mail, f"{why} (tried for {GIVE_UP_AFTER.days} days)", blame)
            return
    mail.due = site.now + _WAITS[min(mail.tries, len(_WAITS) - 1)]
    mail.tries, mail.why, mail.blame = mail.tries + 1, why, blame
    with site.transaction():
        site.store.outbox.save(mail)
        site.log(f"Will try again with {described(mail)}: {why}")
        if blame == "drawing" and mail.tries == _TRIES_BEFORE_TELLING:
            tell_missed(site, mail.game, mail.player, [title_of(mail)], will_follow=True)


def drop(site: Site, mail: Outgoing, why: str, blame: str) -> None:
    """Gives up on sending the mail. It may also tell the player which mail they missed."""
    with site.transaction():
        is_news = mail.kind != Kind.MISSED and not _is_refused(site, mail.recipient)
        mail.state, mail.why, mail.blame, mail.due = "dropped", why, blame, site.now
        site.store.outbox.save(mail)
        site.log(f"Gave up on {described(mail)}: {why}")
        if is_news:
            address = mail.recipient if _is_address_to_blame(mail) else ""
            tell_missed(site, mail.game, mail.player, [title_of(mail)], address)


def _is_address_to_blame(mail: Outgoing) -> bool:
    """Whether the mail was dropped because of its address, rather than its content."""
    return mail.blame in ("address", "mailbox")


def _is_refused(site: Site, address: str) -> bool:
    return any(map(_is_address_to_blame, site.store.outbox.dropped_for(address)))


def note_accepted(site: Site, sent: Outgoing) -> None:
    """Resends refused mail once the recipient's address works again.

    `sent` is the message that has just gone to that address.
    """
    outbox, again = site.store.outbox, []
    for mail in outbox.dropped_for(sent.recipient):
        is_same_report = mail.entry and (mail.entry, mail.player) == (sent.entry, sent.player)
        if is_same_report or mail.kind == Kind.MISSED:
            outbox.settle(mail, "withdrawn")
        elif _is_address_to_blame(mail):
            again.append(mail)
    for mail in again:
        send_again(site, mail)
    for game, player in {(mail.game, mail.player) for mail in again}:
        titles = [title_of(mail) for mail in again if (mail.game, mail.player) == (game, player)]
        tell_missed(site, game, player, titles, sent.recipient, will_follow=True)


def send_again(site: Site, mail: Outgoing) -> None:
    """Queues a waiting or dropped mail to be sent now, as if it had never been tried."""
    # The `gm` setting may have changed since the mail was queued.
    if is_for_gm(mail) and site.settings.gm and _may_go_to_the_sites_gm(site, mail):
        mail.recipient = site.settings.gm
    if mail.entry is not None:
        clear_alarm(site, report_hang_topic(mail))
        forget_tries(site, report_hang_topic(mail))
    start_afresh(site, mail)


def _may_go_to_the_sites_gm(site: Site, mail: Outgoing) -> bool:
    """Whether this unsent mail may go to the site's GM instead of its recipient."""
    is_for_another = mail.kind == Kind.GM_ANSWER or posts_of(site, mail.recipient)
    return not (is_for_another or plays_anywhere(site, site.settings.gm))


def tell_missed(
    site: Site,
    game: str,
    handle: str,
    titles: list[str],
    address: str = "",
    *,
    will_follow: bool = False,
) -> None:
    """Tells a player that some messages did not reach them, and lists their `titles`.

    `address` is the address that failed.
    """
    with suppress(DamagedRow):
        if player := site.store.players.get(game, handle):
            facts = {"name": game, "player": handle, "failed": address, "will_follow": will_follow}
            mail = draft(site, Kind.MISSED, titles=list(dict.fromkeys(titles)), **facts)
            # The address that failed is told only if the messages will follow.
            others = (each for each in player.addresses if will_follow or each != address)
            send(site, mail, [a for a in others if not _is_refused(site, a)], player=player)
