"""#away: the player announces a holiday."""

from pbem.host.incoming.auth import PLAYER, Request
from pbem.host.incoming.days import is_readable, read_holiday
from pbem.host.incoming.directive import Directive
from pbem.host.incoming.header import Block
from pbem.host.players.away import go_away
from pbem.host.site.lookup import local_deadline, settings_of

_LONGEST = 150


def _read_arguments(block: Block, text: str) -> Block:
    if len(text) > _LONGEST or not is_readable(text):
        return block.faulted("bad-days")
    return block.with_arguments(text.lower())


def _handle(request: Request) -> None:
    site, game, player = request.site, request.game, request.player
    today = settings_of(site, game).schedule.local(request.incoming.received.arrived).date()
    first_day, last_day = read_holiday(request.block.arguments[0], today)
    away = go_away(site, game, player, last_day, first_day)
    request.incoming.log(f"{player.handle} in {game.name} is away until {last_day}")
    request.answer(
        "away",
        day=away.last_day,
        first_day=away.first_day,
        replaces=away.replaces,
        moved=away.moved_deadline,
        bot_plays=away.bot_plays,
        turn=game.next_turn,
        deadline=local_deadline(site, game),
        days_left=away.days_left,
    )


AWAY = Directive(
    name="away",
    usage="#away GAME PLAYER PASSWORD [FROM first day] UNTIL last day",
    summary="add UNTIL and your last day away; perhaps FROM too",
    place=100,
    sender=PLAYER,
    read_arguments=_read_arguments,
    handler=_handle,
)
