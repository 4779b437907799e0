"""Decides which games' turns are due, and whether a due turn must wait."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from pbem.host.orders.early_turns import may_run_early
from pbem.host.orders.roster import awaited_players, without_orders
from pbem.host.outgoing.alerts import (
    Topic,
    clear_alarm,
    explain,
    has_alarm,
    note_trouble,
    warn_gm,
    warn_of_trouble,
    watched,
)
from pbem.host.outgoing.queue import Kind, draft, tell
from pbem.host.outgoing.reports import unsent_reports
from pbem.host.outgoing.tries import GivenUp, attempt, now_or_last
from pbem.host.site import memos
from pbem.host.site.gms import any_gm_plays
from pbem.host.site.log import LOG_FILE
from pbem.host.site.lookup import (
    find_game,
    keep_settings,
    living_players,
    local_deadline,
    read_settings,
    require_sane_schedule,
)
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.turns.deadline import (
    hold_for_a_period,
    keep_fair_notice,
    pause_quietly,
    set_aside_topic,
)
from pbem.host.turns.grace import grace_runs
from pbem.host.turns.holidays import keep_holidays
from pbem.host.turns.run import run_turn, turn_failure
from pbem.host.turns.set_aside import set_aside, tell_of_long_delay
from pbem.store.games import Game

_LONGEST_OUTAGE = timedelta(days=14)


def _reports_are_unsent(site: Site, game: Game) -> bool:
    """Whether the turn must wait because some of the last turn's reports are unsent.

    This may also raise an alarm or pause the game.
    """
    unsent = unsent_reports(site, game)
    if not (unsent and game.deadline):
        return False
    if not all(mail.tries for mail in unsent):
        return _outage_holds(site, game, game.deadline)
    # A mail server has refused these reports. Wait no longer than the next scheduled deadline.
    until = read_settings(site, game).schedule.deadline_following(game.deadline)
    if site.now < until:
        topic = Topic("report_awaited", game.name, detail=str(game.next_turn))
        readers = [mail.player for mail in unsent]
        note_trouble(site, topic, readers=readers, log=LOG_FILE, until=f"{until:%F %R}")
    return site.now < until


def _outage_holds(site: Site, game: Game, deadline: datetime) -> bool:
    """Whether a due turn must keep waiting because no mail can be sent.

    If the outage is very long and orders are missing, this also pauses the game.
    """
    # Counted from the first tick that saw it: the whole machine may have been off.
    held, since = memos.OUTAGE.get(site.store, game.name) or (None, site.now)
    if held != deadline:
        since = max(site.now, deadline)
        memos.OUTAGE.set(site.store, (deadline, since), game.name)
    if site.now < since + _LONGEST_OUTAGE:
        return True
    any_filed = site.store.filings.senders(game.name, game.next_turn)
    if any_filed and not without_orders(site, game, awaited_players(site, game)):
        return False
    with site.transaction():
        pause_quietly(site, game)
        mail = draft(site, "stalled", game, turn=game.next_turn)
        for player in living_players(site, game):
            tell(site, player, mail)
        warn_of_trouble(
            site, Topic("stalled", game.name), turn=game.next_turn, days=_LONGEST_OUTAGE.days
        )
    return True


def _hold_if_most_are_silent(site: Site, game: Game) -> bool:
    """Postpones the turn if most players sent no orders, and returns whether it did."""
    most_holds = read_settings(site, game).hosting.hold_for_silence
    awaited = awaited_players(site, game)
    silent = without_orders(site, game, awaited)
    if len(silent) * 2 <= len(awaited) or game.times_held >= most_holds:
        return False
    # So much silence may mean that mail is getting lost.
    with site.transaction():
        hold_for_a_period(site, game)
        deadline = local_deadline(site, game)
        for player in awaited:
            facts = {"turn": game.next_turn, "deadline": deadline, "silent": player in silent}
            tell(site, player, draft(site, Kind.HELD, game, player=player.handle, **facts))
        names = [] if any_gm_plays(site, game.name) else [player.handle for player in silent]
        topic = Topic("turn_held", game.name, detail=str(game.next_turn))
        note_trouble(site, topic, silent=names, deadline=f"{deadline:%F %R %Z}")
    return True


def _a_message_is_stuck(site: Site, game: Game) -> bool:
    return game.name in site.awaiting_mail


# Asked in order about a due turn; the first to say True holds it for this tick.
HOLDS: tuple[Callable[[Site, Game], bool], ...] = (
    _a_message_is_stuck,
    _reports_are_unsent,
    grace_runs,
    _hold_if_most_are_silent,
)


def is_due(site: Site, game: Game) -> bool:
    if game.paused or game.deadline is None:
        return False
    return game.deadline <= site.now or may_run_early(site, game)


def check_game_settings(site: Site) -> None:
    for game in site.store.games.all():
        if game.phase != "over":
            with watched(site, Topic("settings_broken", game.name)):
                if keep_settings(site, game) and game.phase == "running":
                    warn_gm(site, Topic("rules_changed", game.name))
                _check_schedule(site, game)


def _check_schedule(site: Site, game: Game) -> None:
    """Warns the GM if a running game has a schedule that `pbem start` would refuse."""
    topic = Topic("schedule_bursts", game.name)
    try:
        require_sane_schedule(site, game)
    except Refusal as refusal:
        warn_of_trouble(site, topic, explain(site, refusal))
    else:
        clear_alarm(site, topic)


def run_due_turns(site: Site) -> None:
    if not site.mail_is_in:
        return
    for game in site.store.games.running():
        if game.name in site.game_settings and not game.paused:
            job = partial(_run_if_due, site, game)
            now_or_last(site, set_aside_topic(game.name), job)


def _run_if_due(site: Site, game: Game) -> None:
    name = game.name
    with watched(site, turn_failure(game)):
        game = find_game(site, name)  # read again, as the job may have been put off
        keep_fair_notice(site, game)
        keep_holidays(site, game)
        if not is_due(site, game):
            return
        try:
            attempt(site, set_aside_topic(name), partial(_run_unless_held, site, name))
        except GivenUp:
            set_aside(site, find_game(site, name))
            if has_alarm(site, turn_failure(game)):
                raise  # or the GM would get an all-clear for it
        except Exception:
            tell_of_long_delay(site, find_game(site, name))
            raise


def _run_unless_held(site: Site, name: str) -> None:
    game = find_game(site, name)
    if not any(hold(site, game) for hold in HOLDS):
        with site.transaction():
            ran = memos.RUN_BY_THIS_TICK.get(site.store) or {}
            memos.RUN_BY_THIS_TICK.set(site.store, ran | {name: run_turn(site, name).turn})
