"""Runs a tick, the job that cron starts: it fetches mail, runs due turns and sends mail."""

from collections.abc import Callable, Generator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from time import sleep, time

from pbem.host.admin.commands import run_commands
from pbem.host.admin.troubles import review_mail_set_aside
from pbem.host.delivery import send_waiting
from pbem.host.incoming.inbox import take_mail
from pbem.host.outgoing.alerts import Topic, has_alarm, watched
from pbem.host.outgoing.site_templates import check_site_templates
from pbem.host.outgoing.tries import retry_put_off
from pbem.host.players.abandoned import offer_abandoned_seats
from pbem.host.players.gms import declare_playing_gms
from pbem.host.players.new_game import start_full_games
from pbem.host.publishing.refresh import refresh_pages
from pbem.host.site import memos
from pbem.host.site.site import Site, SiteBusy, open_site
from pbem.host.turns.clock_jumps import check_clock
from pbem.host.turns.due import check_game_settings, run_due_turns
from pbem.host.turns.reminders import send_reminders
from pbem.host.turns.set_aside import check_games

Step = Callable[[Site], None]

SECONDS_BETWEEN_TICKS = 300  # of the regular ones, as in the cron line
_SECONDS_TO_LEAVE = 30


def then_sending(step: Step) -> Step:
    """Returns a tick step that runs `step`, and then sends mail at once if `step` queued any."""

    def both(site: Site) -> None:
        earlier = {mail.id for mail in site.store.outbox.waiting()}
        step(site)
        is_new = (not mail.tries and mail.id not in earlier for mail in site.store.outbox.waiting())
        if any(is_new) and not (site.had_outage or has_alarm(site, Topic("cannot_send"))):
            send_waiting(site)

    return both


# The steps in order, each by the code of the alarm that is raised if it fails.
STEPS: dict[str, Step] = {
    "tick_clock": check_clock,
    "tick_games": check_games,
    "tick_settings": check_game_settings,
    "tick_templates": check_site_templates,
    "tick_fetch": take_mail,
    "tick_review": review_mail_set_aside,
    "tick_gms": declare_playing_gms,
    "tick_start": start_full_games,
    "tick_remind": send_reminders,
    "tick_turns": run_due_turns,
    "tick_seats": offer_abandoned_seats,
    "tick_send": then_sending(send_waiting),  # its own all-clear is queued after it has sent
    "tick_retry": then_sending(retry_put_off),
    "tick_publish": then_sending(refresh_pages),
    "tick_commands": then_sending(run_commands),
}


def tick(site: Site) -> None:
    """Runs one tick: fetches mail, runs due turns, sends mail and does the other `STEPS`.

    Problems are recorded in `site.failed` and `site.warnings`.
    """
    for code, step in STEPS.items():
        with watched(site, Topic(code)):
            step(site)
    memos.RUN_BY_THIS_TICK.forget(site.store)


def opened_for_cron(folder: Path, now: datetime | None) -> Generator[Site, None, None]:
    """Yields the open site for cron's tick, and again for each extra tick that is needed."""
    leave_by, is_extra = time() + SECONDS_BETWEEN_TICKS - _SECONDS_TO_LEAVE, False
    with suppress(SiteBusy):
        while True:
            with open_site(folder, wait=False, now=now) as site:
                site.is_extra_tick, is_extra = is_extra, True
                yield site
            # An extra tick sends the mail that the limit on messages per minute held back.
            # Stop if no mail is held back, or if cron's next tick is near.
            if now or not site.may_send_again or site.may_send_again.timestamp() > leave_by:
                return
            # The site is unlocked during this wait.
            sleep(max(site.may_send_again.timestamp() - time(), 0))
