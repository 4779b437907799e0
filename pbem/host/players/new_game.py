"""Making a game, and starting it."""

import re
import secrets
from functools import partial
from itertools import cycle
from typing import Any

from pbem.core.dice import seed_from_number
from pbem.core.ruleset import AnyRuleset, Seat, Wish
from pbem.host.outgoing.alerts import Topic, clear_alarm, watched
from pbem.host.outgoing.site_templates import check_site_templates
from pbem.host.outgoing.tries import attempt, now_or_last
from pbem.host.players.seats import seat_player
from pbem.host.site.files import write_private
from pbem.host.site.lookup import (
    find_game,
    game_rules,
    game_scenario,
    keep_settings,
    read_settings,
    require_sane_schedule,
)
from pbem.host.site.positions import dice_for, new_position
from pbem.host.site.refusal import Refusal
from pbem.host.site.scenarios import SCENARIO_FILE, copy_scenario, record_scenario
from pbem.host.site.settings import game_file
from pbem.host.site.site import Site
from pbem.host.turns.run import open_next_turn, save_and_report
from pbem.loading.rulesets import find_ruleset, load_rules, tables_folder
from pbem.loading.scenarios import ScenarioFile
from pbem.loading.toml_files import read_text
from pbem.store.games import Game

_GAME_NAME = re.compile("[a-z0-9][a-z0-9-]{0,31}")
_SEED_BYTES = 32


def new_game(
    site: Site,
    name: str,
    ruleset: str,
    *,
    seed: int | None = None,
    bots: int = 0,
    regions: int | None = None,
    scenario: ScenarioFile | None = None,
) -> Game:
    name, found = _unused_name(site, name), find_ruleset(ruleset)
    if scenario:
        scenario.require_ruleset(ruleset)
        scenario.try_out()
        found = scenario.fitted(scenario.rules())
        if regions and getattr(scenario.content, "map", None):
            raise Refusal("scenario_has_map")
    if bots > found.seats.most:
        raise Refusal("too_many_bots_asked", title=found.title, most=found.seats.most)
    page = site.templates().render(
        "host/game.toml.in", ruleset=found, bots=bots, has_scenario=bool(scenario)
    )
    page = f"{page.rstrip()}\n{_settings_table(found, regions)}"
    if scenario:
        copy_scenario(site, name, scenario, SCENARIO_FILE)
        page = re.sub("(?m)^(?=ruleset)", f'scenario = "{SCENARIO_FILE}"\n', page, count=1)
    return _make(site, name, found, seed, page)


def new_game_like(site: Site, name: str, old: Game, *, seed: int | None = None) -> Game:
    """Creates a game with the game.toml and scenario of `old`, but with its own dice seed."""
    name = _unused_name(site, name)
    settings = read_settings(site, old)  # so that a mistake in it is not copied
    page = read_text(game_file(site.folder, old.name))
    if settings.scenario and (scenario := game_scenario(site, old)):
        copy_scenario(site, name, scenario, settings.scenario)
    return _make(site, name, find_ruleset(old.ruleset), seed, page)


def _unused_name(site: Site, typed: str) -> str:
    name = typed.strip().lower()
    if not _GAME_NAME.fullmatch(name):
        raise Refusal("bad_game_name", name=name)
    if site.store.games.get(name):
        raise Refusal("game_exists", game=name)
    return name


def _make(site: Site, name: str, found: AnyRuleset, seed: int | None, page: str) -> Game:
    secret = secrets.token_bytes(_SEED_BYTES) if seed is None else seed_from_number(seed)
    game = Game(name=name, ruleset=found.name, seed=secret)
    path = game_file(site.folder, name)
    if path.exists():
        site.warnings.append(f"{path} was there already, and is used as it is.")
    else:
        write_private(path, page.encode())
    with site.transaction():
        site.store.games.save(game)
        game_rules(site, name)
        require_sane_schedule(site, game)
        keep_settings(site, game)
        site.log(f"{name}: made, as a game of {found.title}.")
    return game


def _settings_table(ruleset: AnyRuleset, regions: int | None) -> str:
    """The [settings] table for a new game.toml, as text."""
    path = tables_folder(ruleset) / "settings.toml"
    text = path.read_text("utf-8") if path.exists() else "[settings]\n"
    # Comment the settings out, so that they do not override a variant of the rules.
    text = re.sub(r"(?m)^(?=[^#\[\s])", "# ", text)
    if regions is None:
        return text
    if not hasattr(load_rules(ruleset).settings, "regions"):
        raise Refusal("no_regions", title=ruleset.title)
    load_rules(ruleset, {"settings": {"regions": regions}}, source="--regions")
    return re.sub(r"(?m)^# regions *= *\S+", f"regions = {regions}", text)


def start_game(site: Site, name: str) -> Game:
    """Fills seats with bots, makes the world and queues the reports of turn 0."""
    game = find_game(site, name)
    if game.phase != "forming":
        raise Refusal("started_already", game=game.name)
    ruleset, rules = game_rules(site, name)
    require_sane_schedule(site, game)
    check_site_templates(site)
    with site.transaction():
        seats = starting_seats(site, game, ruleset, rules)
        seated = {player.handle: player for player in site.store.players.of(game.name)}
        temperaments = cycle(ruleset.bot_roles(rules).seated)
        for seat in seats:
            if player := seated.get(seat.handle):
                player.seat = seat
                site.store.players.save(player)
            else:
                seat_player(site, game, seat, next(temperaments))
        record_scenario(site, game, game_scenario(site, game))
        site.show_progress(f"Making the world of {game.name}")
        state = ruleset.setup(rules, seats, dice_for(game, 0))
        position = new_position(site, game, "setup", state, [])
        position.entry.seats = seats
        open_next_turn(site, game, position)
        save_and_report(site, game, position, site.store.players.of(game.name))
        keep_settings(site, game)
        site.log(f"{game.name}: started with {len(seats)} players.")
        clear_alarm(site, Topic("cannot_start", game.name))
    return game


def starting_seats(site: Site, game: Game, ruleset: AnyRuleset, rules: Any) -> list[Seat]:
    """The seats that the game would have if it started now: the taken seats, then the bots."""
    seats = _seats_taken(site, game, rules)
    count = len(seats) + _bots_wanted(site, game, ruleset, len(seats))
    return _filled(ruleset, rules, seats, count)


def trial_seats(site: Site, game: Game, ruleset: AnyRuleset, rules: Any, people: int) -> list[Seat]:
    """Returns the seats, bots included, that the game would have with this many people."""
    limits, bots = ruleset.seats, read_settings(site, game).bots
    fewest = limits.usual if limits.filled_by_bots and not bots else limits.fewest
    count = min(max(people + bots, fewest), limits.most)
    return _filled(ruleset, rules, _seats_taken(site, game, rules), count)


def _filled(ruleset: AnyRuleset, rules: Any, seats: list[Seat], count: int) -> list[Seat]:
    while len(seats) < count:
        seats.append(ruleset.seat(rules, seats, Wish()))
    return seats


def _seats_taken(site: Site, game: Game, rules: Any) -> list[Seat]:
    """The seats of the players who have joined."""
    seats = [player.seat for player in site.store.players.of(game.name)]
    scenario = game_scenario(site, game)
    cast = {seat.handle: seat for seat in scenario.cast(rules)} if scenario else {}
    strangers = [seat.handle for seat in seats if seat.handle not in cast]
    if scenario and cast and strangers and not scenario.content.other_factions:
        raise Refusal("not_in_scenario", player=strangers[0], path=scenario.source)
    # A scenario's own version of a seat replaces the stored one.
    return [cast.get(seat.handle, seat) for seat in seats]


def try_world(site: Site, game: Game, people: int) -> None:
    """Checks that a world can be made for this many people plus the bots. Nothing is saved."""
    ruleset, rules = game_rules(site, game.name)
    site.show_progress(f"Trying the world of {game.name}")
    ruleset.setup(rules, trial_seats(site, game, ruleset, rules, people), dice_for(game, 0))
    site.show_progress("")


def _bots_wanted(site: Site, game: Game, ruleset: AnyRuleset, people: int) -> int:
    seats, bots = ruleset.seats, read_settings(site, game).bots
    path = game_file(site.folder, game.name)
    if seats.filled_by_bots and people + bots:
        bots = max(bots, (seats.fewest if bots else seats.usual) - people)
    if people + bots < seats.fewest:
        raise Refusal(
            "too_few_players",
            game=game.name,
            seated=people + bots,
            fewest=seats.fewest,
            title=ruleset.title,
            path=path,
        )
    if people + bots > seats.most:
        raise Refusal("too_many_bots", title=ruleset.title, most=seats.most, path=path)
    return bots


def start_full_games(site: Site) -> None:
    """Starts each open game that has reached the number of players in its `start_at` setting."""
    for game in site.store.games.all():
        settings = site.game_settings.get(game.name)  # absent while game.toml is broken
        if game.phase == "forming" and settings and settings.hosting.open:
            seated = len(site.store.players.of(game.name))
            if 0 < settings.hosting.start_at <= seated:
                topic = Topic("cannot_start", game.name)
                now_or_last(site, topic, partial(_start_full_game, site, topic))


def _start_full_game(site: Site, topic: Topic) -> None:
    with watched(site, topic):
        if find_game(site, topic.game).phase == "forming":  # the job may have been put off twice
            attempt(site, topic, partial(start_game, site, topic.game))
