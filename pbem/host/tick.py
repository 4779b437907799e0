"""The cron job."""

from collections.abc import Callable

from pbem.host.alerts import watched
from pbem.host.clock import check_clock
from pbem.host.deadlines import check_game_settings, run_due_turns
from pbem.host.mailbox import take_mail
from pbem.host.outbox import send_waiting
from pbem.host.overrides import check_site_templates
from pbem.host.reminders import send_reminders
from pbem.host.site import Site
from pbem.host.starting import start_full_games

STEPS: tuple[Callable[[Site], None], ...] = (
    check_clock,
    check_game_settings,
    check_site_templates,
    take_mail,
    start_full_games,
    send_reminders,
    run_due_turns,
    send_waiting,
)


def tick(site: Site) -> None:
    """Afterwards `site.failed` and `site.warnings` say what went wrong, if anything did."""
    for step in STEPS:
        with watched(site, f"The tick cannot {step.__name__.replace('_', ' ')}"):
            step(site)
