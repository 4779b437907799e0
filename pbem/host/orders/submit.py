"""Files a block of orders, and returns a receipt that says what became of each line."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct, structs

from pbem.core.events import Reason
from pbem.core.parsing.lines import Block, Doubt, Mistake, Remark, read_block
from pbem.core.parsing.statements import MOST_LINES
from pbem.host.orders.early_turns import note_block, take_out_wait
from pbem.host.orders.on_file import (
    filings_in_force,
    orders_on_file,
    repeating_orders,
    turn_to_file,
)
from pbem.host.orders.viewpoint import PlayerViewpoint
from pbem.host.site.lookup import (
    local_deadline,
    settings_of,
)
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.loading.rulesets import find_ruleset, parser_for
from pbem.store.filings import Filing
from pbem.store.games import Game, Player

Result = Literal["filed", "checked", "all bad", "empty", "outdated", "only wait"]

_EXCERPT = 64
_MOST_MISTAKES_SHOWN = 50


class Submission(Struct, frozen=True, kw_only=True):
    directive: str  # orders, amend or check
    lines: Sequence[str]
    written: datetime
    arrived: datetime
    turn: int | None = None
    closed: bool = True
    passwords: Sequence[str] = ()  # only to keep them out of the receipt


class Understood(Struct, frozen=True):
    text: str
    warnings: list[Reason]
    doubts: list[Doubt] = []


class Receipt(Struct, frozen=True, kw_only=True):
    result: Result
    turn: int
    is_next_turn: bool
    deadline: datetime | None
    amends: bool
    closed: bool
    orders: list[Understood]  # those on file, or those checked
    on_file: bool
    waits: bool
    may_run_early: bool
    early_minutes: int
    dropped: list[str]
    mistakes: list[Mistake]
    mistake_count: int
    other_bad_lines: list[int] = []  # the numbers of those that `mistakes` has no room for
    remarks: list[Remark] = []
    outlook: list[Reason] = []  # what the orders should lead to

    @property
    def warning_count(self) -> int:
        return sum(len(order.warnings) + len(order.doubts) for order in self.orders)


def submit(site: Site, game: Game, player: Player, submission: Submission) -> Receipt:
    """Handles a player's #orders, #amend or #check, and returns the receipt."""
    turn = turn_to_file(site, game, player, submission.turn, submission.written)
    lines, waits = take_out_wait(submission.lines)
    viewpoint = PlayerViewpoint(site, game, player.handle, turn, submission.directive)
    block = read_block(parser_for(find_ruleset(game.ruleset)), lines, viewpoint)
    before = orders_on_file(site, game, player.handle, turn)
    is_next_turn = turn == game.next_turn
    result = _file(site, player, game, turn, submission, block, waits)
    intent = site.store.intents.get(game.name, turn, player.handle)
    if result in ("filed", "all bad", "only wait"):
        replaces = result == "filed" and submission.directive == "orders"
        is_bad = bool(block.mistakes)
        note_block(site, intent, submission.written, waits=waits, replaces=replaces, is_bad=is_bad)
    after = orders_on_file(site, game, player.handle, turn)
    shown = [line.text for line in block.lines] if result == "checked" else after or []
    if len(shown) > MOST_LINES:
        raise Refusal("too_many_orders", most=MOST_LINES)
    if before is None and is_next_turn:
        before = repeating_orders(site, game, player.handle)
    warnings, outlook = viewpoint.warnings(shown)
    doubts = _doubts(block, submission.passwords) if result in ("filed", "checked") else {}
    mistakes = [viewpoint.reworded(each) for each in block.mistakes[:_MOST_MISTAKES_SHOWN]]
    return Receipt(
        result=result,
        turn=turn,
        is_next_turn=is_next_turn,
        deadline=local_deadline(site, game),
        amends=submission.directive == "amend",
        closed=submission.closed,
        orders=[
            Understood(line, warnings.get(index, []), doubts.get(index - len(shown), []))
            for index, line in enumerate(shown)
        ],
        on_file=after is not None,
        waits=intent.waits is not None,
        may_run_early=settings_of(site, game).hosting.early_turns,
        early_minutes=settings_of(site, game).hosting.early_minutes,
        dropped=_dropped(before or [], shown) if result == "filed" else [],
        mistakes=[_for_receipt(mistake, submission.passwords) for mistake in mistakes],
        mistake_count=len(block.mistakes),
        other_bad_lines=[mistake.number for mistake in block.mistakes[_MOST_MISTAKES_SHOWN:]],
        remarks=[
            Remark(remark.number, _hidden(remark.text, submission.passwords)[:_EXCERPT])
            for remark in block.remarks
        ],
        outlook=outlook if result in ("filed", "checked") else [],
    )


def _file(
    site: Site,
    player: Player,
    game: Game,
    turn: int,
    submission: Submission,
    block: Block,
    waits: bool,
) -> Result:
    amends = submission.directive == "amend"
    if submission.directive == "check":
        return "checked"
    if block.mistakes and not block.lines:
        return "all bad"
    if waits and not block.lines:  # it must not be taken for a pass
        return "only wait"
    # An empty block is how a player passes, but one with no #end may have lost its lines.
    if not block.lines and (amends or not submission.closed):
        return "empty"
    filing = Filing(
        game=game.name,
        turn=turn,
        player=player.handle,
        amends=amends,
        lines=[line.text for line in block.lines],
        mistakes=len(block.mistakes),
        written=submission.written,
        arrived=submission.arrived,
    )
    site.store.filings.add(filing)
    in_force = filings_in_force(site, game, player.handle, turn)
    return "filed" if any(other.id == filing.id for other in in_force) else "outdated"


def _doubts(block: Block, passwords: Sequence[str]) -> dict[int, list[Doubt]]:
    """Returns the parser's doubts about each line, with any passwords hidden.

    The keys are negative line numbers: -1 is the last line.
    """
    # Count from the end, as a receipt lists an amendment's lines after those already on file.
    return {
        index: [Doubt(doubt.kind, _hidden(doubt.text, passwords)) for doubt in line.doubts]
        for index, line in enumerate(block.lines, -len(block.lines))
    }


def _dropped(before: Sequence[str], after: Sequence[str]) -> list[str]:
    gone = Counter(line.lstrip("@") for line in before) - Counter(x.lstrip("@") for x in after)
    return list(gone.elements())


def _hidden(text: str, passwords: Sequence[str]) -> str:
    """The text with stars in place of the passwords."""
    for password in filter(None, passwords):
        text = re.sub(rf"(?i)(?<!\w){re.escape(password)}(?!\w)", "*" * len(password), text)
    return text


def _for_receipt(mistake: Mistake, passwords: Sequence[str]) -> Mistake:
    """Shortens a bad line to the part around the mistake, and hides any passwords in it."""
    text, message = _hidden(mistake.text, passwords), mistake.message
    if text != mistake.text:
        message = re.sub(r"\*{4,}", "***", _hidden(message, passwords))
        if text[mistake.column :].startswith("*"):  # the message may quote just a piece of it
            message = re.sub(r"(?<!\w)'[^']*'(?!\w)", "'***'", message, count=1)
    start = max(0, min(mistake.column - _EXCERPT // 2, len(text) - _EXCERPT))
    excerpt = text[start : start + _EXCERPT]
    return structs.replace(mistake, text=excerpt, column=mistake.column - start, message=message)


def summary_for_log(player: Player, receipt: Receipt) -> str:
    return (
        f"for {player.handle} in {player.game}, turn {receipt.turn}: {receipt.result} "
        f"(orders {len(receipt.orders)}, bad lines {receipt.mistake_count})"
    )
