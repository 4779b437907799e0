"""Ends a game early, at the GM's command or by the players' vote."""

from collections.abc import Sequence

from msgspec import structs

from pbem.host.outgoing.relaying import for_players
from pbem.host.site.lookup import find_player, require_running
from pbem.host.site.positions import amended_position, position_of
from pbem.host.site.site import Site
from pbem.host.turns.deadline import call_off_turn
from pbem.host.turns.gazette import print_last_gazette
from pbem.host.turns.run import open_next_turn, save_and_report
from pbem.store.games import Game


def end_game(site: Site, game: Game, winners: Sequence[str], note: str) -> None:
    """Ends the game now with these winners, and mails everybody a final report."""
    require_running(game)
    with site.transaction():
        position = amended_position(site, game, "end", position_of(site, game).state)
        entry = position.entry
        entry.outcome = structs.replace(entry.outcome, over=True, winners=tuple(winners))
        entry.notes = {player.handle: [note] for player in site.store.players.of(game.name)}
        entry.rerun = False
        call_off_turn(site, game)
        open_next_turn(site, game, position)
        print_last_gazette(site, game)
        save_and_report(site, game, position, ())
        result = f"won by {', '.join(winners)}" if winners else "with no winner"
        site.log(f"{game.name}: ended after turn {game.turn}, {result}. {note}")


def end_by_gm(site: Site, game: Game, winners: Sequence[str], note: str) -> None:
    handles = dict.fromkeys(find_player(site, game, winner).handle for winner in winners)
    page = site.templates().render("host/ended.txt", turn=game.turn, note=for_players(note))
    end_game(site, game, list(handles), page.strip())
