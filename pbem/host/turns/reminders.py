"""Before each deadline, mails one reminder to each player who has not sent orders."""

from datetime import datetime
from functools import partial

from pbem.host.orders.roster import awaited_by_mail, without_orders
from pbem.host.outgoing.alerts import Topic, raise_alarm, watched
from pbem.host.outgoing.queue import HOUR, Kind, draft, tell, withdraw
from pbem.host.outgoing.reports import unsent_reports
from pbem.host.outgoing.tries import GivenUp, attempt, forget_tries, now_or_last
from pbem.host.site import memos
from pbem.host.site.locks import orders_are_locked
from pbem.host.site.lookup import find_game, local_deadline, settings_of
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.store.database import DamagedRow
from pbem.store.games import Game

_MOST_OF_A_PERIOD = 1 / 3


def send_reminders(site: Site) -> None:
    if not site.mail_is_in:  # their orders may be lying in the mailbox
        return
    for game in site.store.games.running():
        topic = Topic("cannot_remind", game.name)
        now_or_last(site, topic, partial(_remind_if_time, site, topic))


def _remind_if_time(site: Site, topic: Topic) -> None:
    game = find_game(site, topic.game)  # read again, as the job may have been put off
    try:
        if not (game.deadline and _is_time(site, game)):
            return
    except DamagedRow as damage:
        raise_alarm(site, topic, str(damage))
        return
    with watched(site, topic):
        try:
            attempt(site, topic, partial(_remind, site, game, game.deadline))
        except GivenUp:  # this reminder alone; the next deadline's gets new tries
            memos.REMINDED_OF.set(site.store, game.deadline, game.name)
            forget_tries(site, topic)
            raise


def reminder_time(site: Site, game: Game) -> datetime | None:
    if game.paused or not (game.opened and game.deadline):
        return None
    wanted = settings_of(site, game).hosting.reminder_hours * HOUR
    return game.deadline - min(wanted, (game.deadline - game.opened) * _MOST_OF_A_PERIOD)


def _is_time(site: Site, game: Game) -> bool:
    earliest = reminder_time(site, game)
    if not (earliest and game.deadline):
        return False
    return (
        earliest <= site.now < game.deadline
        and memos.REMINDED_OF.get(site.store, game.name) != game.deadline
        and not _deadline_may_move(site, game)
        and not orders_are_locked(site, game)
    )


def _deadline_may_move(site: Site, game: Game) -> bool:
    """Whether unsent reports may still put the deadline off."""
    # Reports that have already failed to send do not count.
    return not all(mail.tries for mail in unsent_reports(site, game))


def _remind(site: Site, game: Game, deadline: datetime) -> None:
    facts = {"turn": game.next_turn, "deadline": local_deadline(site, game)}
    with site.transaction():
        memos.REMINDED_OF.set(site.store, deadline, game.name)
        for player in without_orders(site, game, awaited_by_mail(site, game)):
            tell(site, player, draft(site, Kind.REMINDER, game, player=player.handle, **facts))


def withdraw_reminders(site: Site, game: Game, position: Position) -> None:
    """Withdraws a game's unsent reminders after a turn has run, as they are now out of date."""
    withdraw(site, game.name, lambda mail: mail.kind in (Kind.REMINDER, Kind.GRACE))
