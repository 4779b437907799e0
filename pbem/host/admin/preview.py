"""Shows a game's starting world to the GM, or writes it as a scenario. The game is unchanged."""

from pathlib import Path
from typing import Any, NamedTuple

from pbem.core.ruleset import AnyRuleset, Seat
from pbem.host.outgoing.formats import in_format
from pbem.host.players.new_game import starting_seats, trial_seats
from pbem.host.site.lookup import game_rules, game_scenario, read_settings
from pbem.host.site.positions import dice_for, position_at
from pbem.host.site.refusal import Refusal
from pbem.host.site.scenarios import write_new_files
from pbem.host.site.site import Site
from pbem.loading.scenarios import scenarios_of
from pbem.report.facts import Facts
from pbem.store.games import Game


class World(NamedTuple):
    ruleset: AnyRuleset
    seats: list[Seat]
    state: Any


def starting_world(site: Site, game: Game) -> World:
    """Returns the game's world at turn 0, or a trial world if the game has not started."""
    ruleset, rules = game_rules(site, game.name)
    if game.phase != "forming":
        first = site.store.history.standing(game.name, 0)[0]
        return World(ruleset, first.seats, position_at(site, game, first.id).state)
    try:
        seats = starting_seats(site, game, ruleset, rules)
    except Refusal as refusal:
        if refusal.code != "too_few_players":
            raise
        people = ruleset.seats.usual - read_settings(site, game).bots
        seats = trial_seats(site, game, ruleset, rules, people)
        if ruleset.seats.fewest < ruleset.seats.most:
            site.warnings.append(
                f"Too few are seated to start {game.name}. This is a world for {len(seats)}."
            )
    site.show_progress(f"Making the world of {game.name}")
    return World(ruleset, seats, ruleset.setup(rules, seats, dice_for(game, 0)))


def preview(site: Site, game: Game, form: str) -> bytes:
    """Draws the GM's report of the game's starting world, in the format `form`.

    Warnings about the world are added to `site.warnings`.
    """
    from pbem.report.gm import GmReport

    ruleset, _, state = starting_world(site, game)
    if ruleset.scenarios:
        site.warnings += [f"Warning: {text}" for text in ruleset.scenarios.warnings(state)]
    facts = Facts(game=game.name, player="", turn=0)
    return in_format(GmReport(site.templates(game.ruleset), state, [], facts), form, game)


def write_scenario(site: Site, game: Game, path: Path) -> list[Path]:
    """Writes the game's starting world as a scenario, and returns the paths of the files."""
    from pbem.loading.scenario_writing import scenario_files

    scenarios_of(game_rules(site, game.name)[0])
    if path.suffix.lower() == ".tmj":  # it can be read, but only Tiled writes it
        raise Refusal("scenario_suffix", path=path)
    ruleset, seats, state = starting_world(site, game)
    own = game_scenario(site, game)
    title, introduction = (own.content.title, own.content.introduction) if own else ("", "")
    files = scenario_files(
        ruleset, state, seats, path, title=title or game.name, introduction=introduction
    )
    write_new_files(files)
    return list(files)
