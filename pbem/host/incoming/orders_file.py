"""Reads a player's orders from a file, and submits, checks or corrects them."""

from pathlib import Path

from pbem.core.errors import PbemError
from pbem.host.history.correct import correct
from pbem.host.incoming.directives import DIRECTIVES
from pbem.host.incoming.envelope import read_orders_file
from pbem.host.incoming.header import Block
from pbem.host.incoming.notes import noted_for_block
from pbem.host.orders.submit import Receipt, Submission, submit, summary_for_log
from pbem.host.outgoing.queue import Draft, Kind, draft
from pbem.host.site.lookup import (
    find_game,
    find_player,
    require_running,
)
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site, wall_clock
from pbem.loading.toml_files import read_text
from pbem.store.games import Game, Player


def submit_file(
    site: Site, name: str, handle: str, path: Path, directive: str
) -> tuple[Receipt, Draft]:
    """Submits or checks a player's orders, which the GM supplies in a file."""
    game = find_game(site, name)
    player = find_player(site, game, handle)
    require_running(game)
    text = read_text(path)
    block = _orders_in(text, game, player)
    lines, turn, amends = block.lines, block.turn, block.directive == "amend"
    filings = site.store.filings.of(game.name, turn or game.next_turn, player.handle)
    if filings and not text.strip():
        raise PbemError(f"{path} is empty. To drop the orders on file, put `; pass` in it.")
    # These orders count as newer than any that the player has already sent.
    now = max([wall_clock(), *(filing.arrived for filing in filings)])
    directive = "amend" if amends and directive == "orders" else directive
    submission = Submission(directive=directive, lines=lines, written=now, arrived=now, turn=turn)
    if directive == "check":
        receipt = submit(site, game, player, submission)
    else:
        with site.transaction():
            receipt = submit(site, game, player, submission)
            site.log(f"The GM submitted {path.name} {summary_for_log(player, receipt)}.")
    mail = draft(site, Kind.RECEIPT, game, player=player.handle, receipt=receipt)
    return receipt, noted_for_block(site, mail, block, None)


def correct_from_file(site: Site, game: Game, handle: str, path: Path, note: str) -> list[str]:
    player = find_player(site, game, handle)
    block = _orders_in(read_text(path), game, player)
    if block.directive == "amend" or block.turn not in (None, game.next_turn):
        raise Refusal("correction_not_whole", turn=game.next_turn)
    return correct(site, game, player, block.lines, note)


def _orders_in(text: str, game: Game, player: Player) -> Block:
    """Reads the single block of orders in a file. Raises an error if it is for another player."""
    block, *others = read_orders_file(text, DIRECTIVES)
    if block.game and others:
        raise PbemError("The file holds several blocks of orders. Give one at a time.")
    own_names = ("", "player", player.handle)
    if block.player not in own_names:
        raise PbemError(f"The file holds orders for {block.player}. Is it the right one?")
    if block.fault:
        raise PbemError('The turn on the first line of the block must be a number, as in "turn 3".')
    # A misspelt header is just a bad line, unless it asks to amend or names another turn.
    for header in others:
        matters = header.directive == "amend" or header.turn not in (None, game.next_turn)
        if matters and header.player in own_names:
            raise PbemError(
                f'The "#{header.directive}" line is misspelt, or does not start its line. '
                "Correct it, or remove it to file the orders for the next turn."
            )
    return block
