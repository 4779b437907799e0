"""Looks up a game or a player from a typed name. Also reads a game's settings and rules."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from msgspec import json

from pbem.core.errors import PbemError, closest, either
from pbem.core.parsing.orders import Order, ParseError
from pbem.core.ruleset import AnyRuleset
from pbem.host.site import memos
from pbem.host.site.positions import position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.settings import GameSettings, game_file, load_game_settings
from pbem.host.site.site import Site
from pbem.loading.rulesets import find_ruleset, load_rules, parser_for
from pbem.store.games import Game, Player

if TYPE_CHECKING:
    from pbem.loading.scenarios import ScenarioFile


class SettingsError(PbemError):
    """A mistake in game.toml. Only the GM is shown its details."""


def find_game(site: Site, name: str) -> Game:
    if game := site.store.games.get(name.strip().lower()):
        return game
    names = site.store.games.names()
    raise Refusal("no_such_game", name=name, guess=closest(name, names))


def find_player(site: Site, game: Game, handle: str) -> Player:
    if player := site.store.players.get(game.name, handle.strip().lower()):
        return player
    handles = [player.handle for player in site.store.players.of(game.name)]
    facts = {
        "name": handle,
        "guess": closest(handle, handles),
        "choices": either(handles) if handles else "",
    }
    raise Refusal("no_such_player", game=game.name, **facts)


def require_started(game: Game) -> None:
    if game.phase == "forming":
        raise Refusal("not_started", game=game.name)


def require_running(game: Game) -> None:
    require_started(game)
    if game.phase == "over":
        raise Refusal("game_over", game=game.name, turn=game.turn)


def read_settings(site: Site, game: Game) -> GameSettings:
    """Returns the settings in game.toml, which are cached while the site is open."""
    if game.name not in site.game_settings:
        site.game_settings[game.name] = load_game_settings(site.folder, game.name)
    return site.game_settings[game.name]


def require_sane_schedule(site: Site, game: Game) -> None:
    """Refuses a cron schedule with a burst of deadlines in one hour, such as "* 18 * * *"."""
    schedule = read_settings(site, game).schedule
    if minutes := schedule.deadlines_in_a_burst():
        first = game.deadline or schedule.deadline_after(site.now)
        raise Refusal(
            "schedule_bursts",
            cron=schedule.cron,
            minutes=minutes,
            deadlines=schedule.three_deadlines_from(first),
            example=" ".join(["0", *schedule.cron.split()[1:]]),
            path=game_file(site.folder, game.name),
        )


def keep_settings(site: Site, game: Game) -> bool:
    """Saves a spare copy of the game's settings, for use if game.toml is broken later.

    Returns whether the game's rules have changed since the previous copy was saved.
    """
    settings = read_settings(site, game)
    kept = memos.SOUND_SETTINGS.get(site.store, game.name) or settings
    memos.SOUND_SETTINGS.set(site.store, settings, game.name)
    return _rules_as_json(kept) != _rules_as_json(settings)


def _rules_as_json(settings: GameSettings) -> bytes:
    return json.encode((settings.variant, settings.overrides), order="sorted")


def settings_of(site: Site, game: Game) -> GameSettings:
    """Returns the settings in game.toml, or the last valid settings if the file is broken."""
    try:
        return read_settings(site, game)
    except PbemError:
        # A GM's typo must not cause orders to be lost.
        if kept := memos.SOUND_SETTINGS.get(site.store, game.name):
            return kept
        raise


def local_deadline(site: Site, game: Game) -> datetime | None:
    """Returns the deadline in the game's time zone, unless the game is paused."""
    if game.deadline is None or game.paused:
        return None
    return settings_of(site, game).schedule.local(game.deadline)


def local_if_to_come(site: Site, game: Game, moment: datetime | None) -> datetime | None:
    """Returns `moment` in the game's time zone if it is in the future. Otherwise returns None."""
    return settings_of(site, game).schedule.local(moment) if moment and moment > site.now else None


def game_rules(site: Site, name: str) -> tuple[AnyRuleset, Any]:
    """Returns a game's ruleset and its rule tables, with any scenario applied."""
    game = find_game(site, name)
    # A game that has started uses the copies in the database, not the files.
    if game.phase != "forming":
        rules = position_of(site, game).state.rules
        return _fitted_to_record(site, game, rules), rules
    try:
        return _rules_before_start(site, game, find_ruleset(game.ruleset))
    except PbemError as error:
        raise SettingsError(str(error)) from None


def _fitted_to_record(site: Site, game: Game, rules: Any) -> AnyRuleset:
    """Returns the game's ruleset, adapted to the scenario that the game started from."""
    ruleset = find_ruleset(game.ruleset)
    try:
        scenario = game_scenario(site, game)
        return scenario.fitted(rules) if scenario else ruleset
    except PbemError:
        # Edits to the rule tables broke the scenario. The game goes on, but no faction can join.
        return replace(ruleset, join=None)


def _rules_before_start(site: Site, game: Game, ruleset: AnyRuleset) -> tuple[AnyRuleset, Any]:
    settings, path = read_settings(site, game), game_file(site.folder, game.name)
    if settings.ruleset.lower() != game.ruleset:
        raise Refusal(
            "ruleset_changed", game=game.name, title=ruleset.title, ruleset=game.ruleset, path=path
        )
    if scenario := game_scenario(site, game):
        rules = scenario.rules(settings.overrides, settings.variant, str(path))
        return scenario.fitted(rules), rules
    return ruleset, load_rules(ruleset, settings.overrides, settings.variant, str(path))


def game_scenario(site: Site, game: Game) -> "ScenarioFile | None":
    from pbem.host.site.scenarios import scenario_before_start, scenario_on_record  # seldom needed

    if game.phase != "forming":
        return scenario_on_record(site, game)
    return scenario_before_start(site, game, read_settings(site, game))


def living_players(site: Site, game: Game) -> list[Player]:
    out = position_of(site, game).entry.outcome.out if game.phase != "forming" else ()
    return [player for player in site.store.players.of(game.name) if player.handle not in out]


def require_playing(site: Site, game: Game, player: Player) -> None:
    """Raises a Refusal if the game is not running, or if the player is out of it."""
    if game.phase == "forming":
        raise Refusal("not_playing_yet", game=game.name)
    if game.phase == "over":
        raise Refusal("not_playing_now", game=game.name, turn=game.turn)
    if player.handle in position_of(site, game).entry.outcome.out:
        raise Refusal("out_of_the_game", name=player.seat.name)


def parse_filed(game: Game, lines: Iterable[str]) -> dict[int, Order]:
    """Parses stored order lines into {line index: order}, skipping any that do not parse."""
    orders = {}
    for index, line in enumerate(lines):
        with suppress(ParseError):
            orders[index] = parser_for(find_ruleset(game.ruleset)).parse(line.removeprefix("@"))
    return orders
