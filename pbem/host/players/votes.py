"""Records and counts the players' votes to end a game. Votes are secret and last for one turn."""

from datetime import datetime
from typing import NamedTuple

from pbem.core.errors import did_you_mean
from pbem.host.site.lookup import living_players, require_playing
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.turns.ending import end_game
from pbem.store.games import Game, Player

_DRAW, _NONE = "draw", "none"


class Voted(NamedTuple):
    choice: str  # "draw" or a handle; empty if the vote was taken back
    turn: int


def vote(site: Site, game: Game, player: Player, choice: str, written: datetime) -> Voted:
    """Records a player's vote, and ends the game if all the players now agree.

    `choice` is "draw", the winner's handle, or "none" to take a vote back.
    """
    require_playing(site, game, player)
    choices = [_DRAW, _NONE, *(other.handle for other in site.store.players.of(game.name))]
    if choice not in choices:
        raise Refusal("vote_unknown", hint=did_you_mean(choice, choices))
    ran_at = site.store.history.ran_at(game.name, game.turn)
    if ran_at and written < ran_at:
        raise Refusal("vote_before_turn", turn=game.turn)
    intent = site.store.intents.get(game.name, game.next_turn, player.handle)
    if intent.voted and written < intent.voted:
        raise Refusal("vote_superseded")
    intent.vote = "" if choice == _NONE else choice
    intent.voted = written
    site.store.intents.save(intent)
    count_votes(site, game)
    return Voted(intent.vote, intent.turn)


def count_votes(site: Site, game: Game) -> None:
    """Ends the game if all the surviving human players cast the same vote."""
    living, intents = living_players(site, game), site.store.intents.of(game.name, game.next_turn)
    votes = {intents[p.handle].vote if p.handle in intents else "" for p in living if p.addresses}
    if len(votes) != 1 or not (choice := votes.pop()):
        return
    # Bots do not vote, but they share in a draw.
    winners = [player.handle for player in living] if choice == _DRAW else [choice]
    note = site.templates().render("host/vote-carried.txt", draw=choice == _DRAW).strip()
    site.store.intents.clear_votes(game.name)  # or they would end it again after a rollback
    end_game(site, game, winners, note)
