"""Retries the blocks that had to wait.

A block waits if its seat has had too many wrong passwords, or if its game is damaged. There is a
queue, called a lane, for each seat and kind of sender.
"""

from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import groupby

from msgspec import json

from pbem.host.incoming.guesses import (
    EXTRA_GUESSES_A_DAY,
    GUESSES_AN_HOUR,
    Lane,
    has_spent_extra_guesses,
    is_throttled,
    throttled_lanes,
)
from pbem.host.outgoing.alerts import Topic, clear_alarms, note_trouble
from pbem.host.outgoing.tries import TookTooLong, within_time
from pbem.host.site.site import Site
from pbem.store.throttled import DAMAGED, ThrottledBlock

# The directives that bear on a turn. Orders may need the password that #password sets.
_BEFORE_A_TURN = ("orders", "amend", "vote", "away", "password")
_MOST_PASSWORDS_OF_AN_OWNER = 3  # in one message, for one seat


def check_repaired(site: Site) -> None:
    """Retries the blocks that were waiting for a damaged game, once that game can be read again."""
    waiting = site.store.throttled
    for game in sorted({lane.game for lane in _lanes(site) if lane.sender == DAMAGED}):
        for _, blocks in groupby(waiting.for_damage(game), lambda block: block.message):
            _check(site, list(blocks))


def _lanes(site: Site) -> list[Lane]:
    """Lists the lanes in which blocks are waiting. Damaged games are left out."""
    lanes = [Lane(*key) for key in site.store.throttled.count_by_lane()]
    damaged = site.store.games.damaged() if lanes else {}
    return [lane for lane in lanes if lane.game not in damaged]


def check_in_order(site: Site) -> None:
    """Retries the blocks that were put off by too many wrong passwords, oldest first."""
    waiting = site.store.throttled
    for lane in (lane for lane in _lanes(site) if lane.sender != DAMAGED):
        while not is_throttled(site, lane) and (block := waiting.first_in(*lane)):
            _check(site, [block])


def check_before_turn(site: Site, game: str) -> None:
    """Handles blocks delayed by wrong passwords, so that they count for the coming turn.

    Only the directives in `_BEFORE_A_TURN` are handled, such as orders and votes.
    """
    from pbem.host.incoming.header import Block  # most ticks have no blocks waiting

    waiting = site.store.throttled
    for message in waiting.messages_for(game):
        # The hourly limit on guesses is ignored, so that no order is lost. A daily one applies.
        rows = [row for row in waiting.of_message(message) if _may_check(site, game, row)]
        tried = {(row.player, json.decode(row.block, type=Block).password) for row in rows}
        passwords = Counter(player for player, _ in tried)
        # A seat's owner would not try many passwords in one message, so such blocks keep waiting.
        rows = [row for row in rows if passwords[row.player] <= _MOST_PASSWORDS_OF_AN_OWNER]
        if rows := [row for row in rows if row.directive in _BEFORE_A_TURN]:
            _check(site, rows)


def _may_check(site: Site, game: str, row: ThrottledBlock) -> bool:
    lane = Lane(row.game, row.player, row.lane)
    return row.game == game and row.lane != DAMAGED and not has_spent_extra_guesses(site, lane)


def _check(site: Site, blocks: list[ThrottledBlock]) -> None:
    from pbem.host.incoming.intake import take_throttled  # slow to import

    with suppress(TookTooLong):  # its try is counted, so it is set aside in the end
        within_time(site, partial(take_throttled, site, blocks))


def report_waiting(site: Site) -> None:
    """Raises or clears each game's alarms about password guessing and delayed blocks."""
    counts = Counter(site.store.throttled.count_by_lane())
    lanes = {*throttled_lanes(site), *(Lane(*key) for key in counts)}
    topics = set()
    for game in sorted({lane.game for lane in lanes}):
        guessed = [lane for lane in lanes if lane.game == game and lane.sender != DAMAGED]
        if guessed:
            topics.add(topic := Topic("guessing", game))
            note_trouble(site, topic, "", **_facts_of_guessing(site, guessed, counts))
        if count := sum(counts[each] for each in lanes - {*guessed} if each.game == game):
            topics.add(topic := Topic("blocks_wait", game))
            note_trouble(site, topic, count=count)
    clear_alarms(site, lambda t: t.code in ("guessing", "blocks_wait") and t not in topics)


def _facts_of_guessing(
    site: Site, lanes: list[Lane], counts: Counter[tuple[str, str, str]]
) -> dict[str, object]:
    seats: Counter[str] = Counter()
    for lane in lanes:
        seats[lane.player] += counts[lane]
    return {
        "seats": sorted(seats.items()),
        "spent": sorted({lane.player for lane in lanes if has_spent_extra_guesses(site, lane)}),
        "an_hour": GUESSES_AN_HOUR,
        "a_day": EXTRA_GUESSES_A_DAY,
    }
