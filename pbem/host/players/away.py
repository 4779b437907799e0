"""Records a player's holiday, which may put off the deadline."""

from datetime import UTC, date, datetime, time
from typing import NamedTuple

from pbem.host.outgoing.queue import DAY
from pbem.host.site.lookup import living_players, require_playing, settings_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.turns.holidays import delay_left, put_off_for
from pbem.store.games import Game, Player

_MOST_DAYS_AWAY = 90


class Away(NamedTuple):
    last_day: date | None  # None if the player is back
    moved_deadline: bool
    bot_plays: bool  # in the coming turn
    days_left: int  # by which the player may still delay the game
    first_day: date | None  # None unless it is still to come
    replaces: bool  # an earlier holiday that was not yet over


def go_away(
    site: Site, game: Game, player: Player, last_day: date, first_day: date | None = None
) -> Away:
    """Records a holiday from `first_day` to the end of `last_day`, and may put off the deadline."""
    require_playing(site, game, player)
    now = settings_of(site, game).schedule.local(site.now)
    today = now.date()
    had_holiday = player.away_until is not None and site.now < player.away_until
    if first_day and last_day < first_day:
        raise Refusal("away_ends_before_start", first=first_day, last=last_day)
    if (last_day - today).days > _MOST_DAYS_AWAY:
        raise Refusal("away_too_long", most=_MOST_DAYS_AWAY)
    if last_day < today and not had_holiday:
        raise Refusal("away_day_past", today=today)

    def start_of(day: date) -> datetime:
        return datetime.combine(day, time(), now.tzinfo).astimezone(UTC)

    first_day = first_day if first_day and first_day > today else None
    # A player has one holiday at a time, so this replaces any earlier holiday.
    player.away_from = start_of(first_day) if first_day else None
    # A `last_day` in the past cancels the holiday.
    player.away_until = start_of(last_day + DAY) if last_day >= today else None
    site.store.players.save(player)
    others = [other for other in living_players(site, game) if other.handle != player.handle]
    moved = put_off_for(site, game, player, others)
    return Away(
        last_day=last_day if player.away_until else None,
        moved_deadline=moved,
        bot_plays=(game.paused and not first_day) or player.is_away(game.deadline or site.now),
        days_left=delay_left(site, game, player).days,
        first_day=first_day,
        replaces=had_holiday,
    )
