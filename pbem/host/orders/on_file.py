"""Works out a player's orders on file: their latest full block, plus any later amendments."""

from collections.abc import Sequence
from datetime import datetime

from pbem.host.site.locks import locked_turn
from pbem.host.site.lookup import parse_filed
from pbem.host.site.positions import position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.store.filings import Filing
from pbem.store.games import Game, Player

MOST_TURNS_AHEAD = 5


def filings_in_force(site: Site, game: Game, player: str, turn: int) -> list[Filing]:
    """The player's last full block of orders for the turn, and the amendments after it."""
    # These are sorted by when they were written, since mail may be fetched out of order.
    filings = site.store.filings.of(game.name, turn, player)
    whole = [index for index, filing in enumerate(filings) if not filing.amends]
    return filings[max(whole, default=0) :]


def orders_on_file(site: Site, game: Game, player: str, turn: int) -> list[str] | None:
    """The player's orders for a turn as canonical lines, or None if they have sent nothing."""
    filings = filings_in_force(site, game, player, turn)
    if not filings:
        return None
    blocks = [filing.lines for filing in filings]
    if filings[0].amends:
        blocks.insert(0, repeating_orders(site, game, player))
    return amended(game, blocks) if len(blocks) > 1 else blocks[0]


def repeating_orders(site: Site, game: Game, player: str) -> list[str]:
    return position_of(site, game).entry.repeating.get(player, [])


def amended(game: Game, blocks: Sequence[list[str]]) -> list[str]:
    """Merges blocks of orders, given oldest first, into one list of lines.

    A later order replaces an earlier block's order if both have the same `slot()`.
    """
    kept: list[list[str]] = []
    filled: set[str | None] = set()
    for lines in reversed(blocks):
        slots = {index: order.slot() for index, order in parse_filed(game, lines).items()}
        kept.append([line for index, line in enumerate(lines) if slots.get(index) not in filled])
        filled.update(slot for slot in slots.values() if slot is not None)
    return [line for lines in reversed(kept) for line in lines]


def turn_to_file(
    site: Site, game: Game, player: Player, turn: int | None, written: datetime
) -> int:
    """The turn that a block of orders is for. Refuses if the player cannot file for that turn."""
    if game.phase == "forming":
        raise Refusal("orders_before_start", game=game.name)
    if game.phase == "over":
        raise Refusal("orders_after_end", game=game.name, turn=game.turn)
    if player.handle in position_of(site, game).entry.outcome.out:
        raise Refusal("orders_when_out", name=player.seat.name)
    next_turn, last_turn = game.next_turn, game.turn + MOST_TURNS_AHEAD
    if turn is None:
        ran_at = site.store.history.ran_at(game.name, game.turn)
        if ran_at and written < ran_at:
            raise Refusal("orders_written_too_late", turn=game.turn, next_turn=next_turn)
        turn = next_turn
    if turn < next_turn:
        raise Refusal("orders_for_past_turn", turn=turn, next_turn=next_turn)
    if turn > last_turn:
        raise Refusal(
            "orders_too_far_ahead", most=MOST_TURNS_AHEAD, next_turn=next_turn, last_turn=last_turn
        )
    if locked_turn(site, game, turn):
        raise Refusal("orders_locked", turn=turn)
    return turn
