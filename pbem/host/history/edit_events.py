"""Lets the GM make a story event happen to one player on a chosen turn."""

from pbem.core.ruleset import LONGEST_EVENT_TEXT, AimedEvent
from pbem.host.history.json_tree import differences, tree_of
from pbem.host.outgoing.relaying import for_players
from pbem.host.site.lookup import find_player, require_playing, require_running
from pbem.host.site.positions import amended_position, position_of, record
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.store.games import Game


def aim_event(site: Site, game: Game, name: str, handle: str, turn: int | None, text: str) -> int:
    """Schedules the event `name` to happen to a player, and returns the turn it is set for.

    Any `text` replaces the event's usual story.
    """
    require_running(game)
    before = position_of(site, game)
    if not before.ruleset.aim_event:
        raise Refusal("no_events", title=before.ruleset.title)
    player = find_player(site, game, handle)
    require_playing(site, game, player)
    turn = game.next_turn if turn is None else turn
    if turn < game.next_turn:
        raise Refusal("event_in_the_past", turn=turn, next_turn=game.next_turn)
    if len(text) > LONGEST_EVENT_TEXT:
        raise Refusal("too_long_for_players", most=f"{LONGEST_EVENT_TEXT:,}")
    event = AimedEvent(turn, name, player.handle, for_players(text))
    state = before.ruleset.aim_event(before.state, event)
    with site.transaction():
        # This is recorded as an edit, but the players are not told.
        after = amended_position(site, game, "edit", state)
        after.entry.changes = list(differences(tree_of(before.state), tree_of(state)))
        record(site, after)
        site.log(f"{game.name}: the GM aimed the event {name} at {player.handle} for turn {turn}.")
    return turn
