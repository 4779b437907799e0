"""Replaces one player's locked orders after a rollback. The turn then reruns with the same dice."""

from collections.abc import Sequence

from pbem.core.parsing.lines import read_block
from pbem.host.orders.viewpoint import PlayerViewpoint
from pbem.host.outgoing.queue import draft, tell
from pbem.host.outgoing.relaying import for_players
from pbem.host.site.locks import locked_turn
from pbem.host.site.lookup import living_players, require_running
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site, wall_clock
from pbem.loading.rulesets import find_ruleset, parser_for
from pbem.store.filings import Filing
from pbem.store.games import Game, Player


def correct(site: Site, game: Game, player: Player, lines: Sequence[str], note: str) -> list[str]:
    """Replaces a player's locked orders, tells the players why, and returns the filed orders."""
    require_running(game)
    turn, living, words = game.next_turn, living_players(site, game), for_players(note)
    locked = locked_turn(site, game, turn)
    if not locked:
        raise Refusal("nothing_to_correct", game=game.name, turn=turn)
    if player.handle not in {each.handle for each in living}:
        raise Refusal("seat_is_out", player=player.handle)
    if not words:
        raise Refusal("correction_needs_note")
    # A mistake in any line refuses the whole correction.
    orders = _read(site, game, player, lines)
    earlier = site.store.filings.of(game.name, turn, player.handle)
    now = max([wall_clock(), *(max(each.written, each.arrived) for each in earlier)])
    filing = Filing(
        game=game.name,
        turn=turn,
        player=player.handle,
        amends=False,
        lines=orders,
        mistakes=0,
        written=now,
        arrived=now,
    )
    with site.transaction():
        site.store.filings.add(filing)
        site.store.history.note_correction(locked, player.handle)
        for reader in living:
            # Everybody is told of the correction, but only this player is shown the orders.
            own = orders if reader.handle == player.handle else None
            facts = {"player": player.handle, "turn": turn, "note": words, "orders": own}
            tell(site, reader, draft(site, "corrected", game, **facts))
        site.log(f"{game.name}: the GM corrected {player.handle}'s orders for turn {turn}. {note}")
    return orders


def _read(site: Site, game: Game, player: Player, lines: Sequence[str]) -> list[str]:
    if not any(line.strip() for line in lines):
        raise Refusal("correction_empty")
    viewpoint = PlayerViewpoint(site, game, player.handle, game.next_turn, "orders")
    block = read_block(parser_for(find_ruleset(game.ruleset)), lines, viewpoint)
    if block.mistakes:
        raise Refusal("correction_has_mistakes", mistakes=block.mistakes[:10])
    return [line.text for line in block.lines]
