"""Sets, moves and pauses deadlines.

No other module changes a game's `deadline`, `opened`, `paused` or `times_held`.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from msgspec import structs

from pbem.host.outgoing.alerts import Topic, clear_alarm, has_alarm
from pbem.host.outgoing.queue import DAY, HOUR, Kind, draft, tell, withdraw
from pbem.host.outgoing.relaying import for_players
from pbem.host.site import memos
from pbem.host.site.locks import attempt_at, orders_are_locked
from pbem.host.site.lookup import (
    living_players,
    local_deadline,
    read_settings,
    require_running,
    settings_of,
)
from pbem.host.site.refusal import Refusal
from pbem.host.site.schedule import Schedule, is_late
from pbem.host.site.site import Site
from pbem.store.games import Game, Player

_FURTHEST = 366 * DAY
_DEADLINE_MAIL = (Kind.NEW_DEADLINE, Kind.HELD, Kind.REMINDER, Kind.GRACE)


def _withdraw_deadline_mail(site: Site, game: Game) -> None:
    withdraw(site, game.name, lambda mail: mail.kind in _DEADLINE_MAIL)


def set_next_deadline(site: Site, game: Game) -> None:
    """Sets the next deadline, or clears it if the game is over. The caller saves the game."""
    game.times_held = 0
    if game.phase == "over":
        game.opened = game.deadline = None
    else:
        game.opened = site.now
        game.deadline = _due_from_now(site, game, read_settings(site, game).schedule, game.deadline)


def _due_from_now(
    site: Site, game: Game, schedule: Schedule, last: datetime | None = None
) -> datetime:
    if game.turn == 0:
        return schedule.first_deadline(site.now)
    return schedule.deadline_after(site.now, last)


def move_deadline(
    site: Site,
    game: Game,
    deadline: datetime,
    told: Iterable[Player],
    *,
    note: str = "",
    earlier: bool = False,
) -> None:
    """Sets the deadline, and mails it to the players in `told`. A paused game sends no mail."""
    game.deadline = deadline
    site.store.games.save(game)
    if local := local_deadline(site, game):
        facts = {"turn": game.next_turn, "deadline": local, "note": note, "earlier": earlier}
        mail = draft(site, Kind.NEW_DEADLINE, game, **facts)
        for player in told:
            tell(site, player, mail)


def move_period(site: Site, game: Game, opened: datetime, deadline: datetime) -> None:
    """Sets the current turn's start time and deadline, and tells the players."""
    game.opened = opened
    move_deadline(site, game, deadline, living_players(site, game))


def hold_for_a_period(site: Site, game: Game) -> None:
    """Postpones a due turn to the next scheduled deadline, and adds 1 to `times_held`."""
    game.times_held += 1
    game.opened = site.now
    game.deadline = read_settings(site, game).schedule.deadline_after(site.now, game.deadline)
    site.store.games.save(game)


def after_late_report(site: Site, game: Game) -> Game | None:
    """Works out the later deadline that players need when their reports go out late.

    Returns an unsaved copy of the game with that deadline, or None if the old one will do.
    """
    if not (game.opened and game.deadline):
        return None
    deadline = _due_from_now(site, game, settings_of(site, game).schedule)
    if deadline <= game.deadline or not is_late(site.now, game.opened, game.deadline):
        return None
    return structs.replace(game, opened=site.now, deadline=deadline)


def pause_quietly(site: Site, game: Game) -> None:
    """Pauses the game and tells nobody."""
    game.paused = True
    site.store.games.save(game)


def pause_after_rollback(site: Site, game: Game) -> None:
    """Pauses a game that was just rolled back, and sets its deadline to now."""
    game.opened, game.deadline, game.times_held = site.now, site.now, 0
    pause_quietly(site, game)
    _withdraw_deadline_mail(site, game)


def call_off_turn(site: Site, game: Game) -> None:
    """Cancels the coming turn of a game that is ending."""
    game.paused = False
    site.store.games.save(game)
    _withdraw_deadline_mail(site, game)


def _require_deadline(game: Game) -> datetime:
    require_running(game)
    if game.paused or game.deadline is None:
        raise Refusal("extend_while_paused", game=game.name)
    return game.deadline


def extend(
    site: Site, game: Game, hours: float | None, until: datetime | None, note: str = ""
) -> None:
    """Postpones the deadline to `until`, or by `hours`, or else by the usual length of a turn."""
    start, schedule = max(_require_deadline(game), site.now), settings_of(site, game).schedule
    if until:
        deadline = until.replace(tzinfo=until.tzinfo or schedule.local(start).tzinfo)
    elif hours:
        deadline = start + min(hours, 2 * _FURTHEST / HOUR) * HOUR
    else:
        deadline = schedule.deadline_after(start, game.deadline)
    deadline = deadline.astimezone(UTC).replace(microsecond=0)
    if not start < deadline <= start + _FURTHEST:
        raise Refusal(
            "deadline_out_of_range", game=game.name, after=f"{schedule.local(start):%F %R %Z}"
        )
    with site.transaction():
        _move_for_gm(site, game, deadline, for_players(note))
        site.log(f"{game.name}: the GM extended turn {game.next_turn} to {deadline:%F %R} UTC.")


def set_deadline(site: Site, game: Game, deadline: datetime, note: str = "") -> None:
    """Moves the deadline earlier or later, but refuses to give the players too little notice."""
    old, schedule = _require_deadline(game), settings_of(site, game).schedule
    deadline = deadline.replace(tzinfo=deadline.tzinfo or schedule.local(old).tzinfo)
    deadline = deadline.astimezone(UTC).replace(microsecond=0)
    if deadline == old:
        raise Refusal("deadline_unchanged", game=game.name, deadline=schedule.local(old))
    earliest = max(min(old, _earliest_fair(site, schedule)), site.now)
    if not earliest <= deadline <= site.now + _FURTHEST:
        code = "deadline_too_soon" if deadline < earliest else "deadline_too_far"
        asked, earliest = schedule.local(deadline), schedule.local(earliest)
        raise Refusal(code, game=game.name, asked=asked, earliest=earliest)
    words = for_players(note)
    with site.transaction():
        _move_for_gm(site, game, deadline, words, earlier=deadline < old)
        if deadline < old:
            moved = memos.BroughtForward(deadline, old, words)
            memos.BROUGHT_FORWARD.set(site.store, moved, game.name)
        site.log(f"{game.name}: the GM moved turn {game.next_turn} to {deadline:%F %R} UTC.")


def keep_fair_notice(site: Site, game: Game) -> None:
    """Postpones a deadline that the GM brought forward, if the players have not been told."""
    moved = memos.BROUGHT_FORWARD.get(site.store, game.name)
    if not (moved and moved.deadline == game.deadline and site.settings.smtp.host):
        return
    waiting = site.store.outbox.waiting_for(game.name)
    is_untold = any(mail.kind == Kind.NEW_DEADLINE and not mail.tries for mail in waiting)
    # The players need fair notice, but the deadline never moves past its original time.
    earliest = min(_earliest_fair(site, settings_of(site, game).schedule), moved.was)
    if is_untold and moved.deadline < earliest:
        # To a whole hour, so that the mail is not written again at every tick.
        deadline = min(earliest.replace(minute=0) + HOUR, moved.was)
        with site.transaction():
            _move_for_gm(site, game, deadline, moved.note, earlier=deadline < moved.was)
            moved = structs.replace(moved, deadline=deadline)
            memos.BROUGHT_FORWARD.set(site.store, moved, game.name)


def _earliest_fair(site: Site, schedule: Schedule) -> datetime:
    moment = site.now + schedule.least_notice(site.now) + timedelta(seconds=59)
    return moment.replace(second=0, microsecond=0)


def _move_for_gm(
    site: Site, game: Game, deadline: datetime, note: str, *, earlier: bool = False
) -> None:
    _withdraw_deadline_mail(site, game)
    move_deadline(site, game, deadline, living_players(site, game), note=note, earlier=earlier)


def pause(site: Site, game: Game, note: str = "") -> None:
    require_running(game)
    if game.paused:
        raise Refusal("paused_already", game=game.name)
    with site.transaction():
        pause_quietly(site, game)
        _tell_players(site, game, "paused", note=for_players(note))
        site.log(f"{game.name}: the GM paused the game before turn {game.next_turn}.")


def set_aside_topic(game: str) -> Topic:
    return Topic("game_set_aside", game)


def end_automatic_pause(site: Site, game: Game) -> None:
    """Unpauses a game that pbem itself paused, and clears the alarm. The caller saves the game."""
    for topic in (set_aside_topic(game.name), Topic("stalled", game.name)):
        if has_alarm(site, topic):
            game.paused = False
            clear_alarm(site, topic)


def resume(site: Site, game: Game, *, reopen: bool = False) -> None:
    """Ends a pause, sets the deadline of the coming turn, and tells the players."""
    require_running(game)
    is_locked = orders_are_locked(site, game)
    if reopen and not is_locked:
        raise Refusal("nothing_to_reopen", turn=game.next_turn)
    if not (game.paused or reopen):
        raise Refusal("not_paused", game=game.name)
    with site.transaction():
        if reopen:
            site.store.history.reopen_after(game.name, game.turn)
            game.attempt = attempt_at(site, game, game.next_turn)
        full = settings_of(site, game).schedule.deadline_after(site.now)
        # A rolled-back turn that keeps its old orders is due at once.
        game.deadline = site.now if is_locked and not reopen else max(full, game.deadline or full)
        game.paused, game.opened, game.times_held = False, site.now, 0
        end_automatic_pause(site, game)
        site.store.games.save(game)
        later = site.store.history.was_undone(game.name, game.next_turn + 1)
        deadline = local_deadline(site, game)
        _tell_players(site, game, "resumed", reopened=reopen, later=later, deadline=deadline)
        attempt = f", reopened as attempt {game.attempt}," if reopen else ""
        site.log(
            f"{game.name}: the GM resumed the game; turn {game.next_turn}{attempt} is due "
            f"{game.deadline:%F %R} UTC."
        )


def _tell_players(site: Site, game: Game, kind: str, **facts: object) -> None:
    _withdraw_deadline_mail(site, game)
    is_locked = orders_are_locked(site, game)
    mail = draft(site, kind, game, turn=game.next_turn, locked=is_locked, **facts)
    for player in living_players(site, game):
        tell(site, player, mail)
