"""Runs the demo's site, where bots play by mail and the clock skips ahead to each deadline."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import cycle
from pathlib import Path

from msgspec import Struct, structs

from pbem.core.errors import PbemError
from pbem.core.picture import Layer, Point
from pbem.core.ruleset import AnyRuleset, Wish
from pbem.demo.player import MailPlayer
from pbem.demo.servers import EmbeddedServers
from pbem.host.admin.init import init_site
from pbem.host.admin.status import GameStatus, game_status
from pbem.host.players.new_game import new_game, start_game
from pbem.host.players.seats import add_player
from pbem.host.site.files import write_private
from pbem.host.site.log import LOG_FILE
from pbem.host.site.lookup import find_game, find_player
from pbem.host.site.settings import Limits, game_file
from pbem.host.site.site import Site, open_site, wall_clock
from pbem.host.tick import tick
from pbem.loading.rulesets import load_rules, tables_folder
from pbem.playtest.match import take_seats

ADDRESS = "games@example.org"
GM = "gm@example.org"
# The same world and dice each time, so that the demo is always worth watching.
_SEED = 1

_Place = tuple[str, str, Point]  # in a game, on a layer of its map


class Round(Struct, frozen=True):
    """What happened at one deadline of the demo."""

    letters: int
    orders: int
    battles: int
    witness: Path  # the report that shows the most fighting
    heat: tuple[int, int]  # in that report: battles that cost its reader land, and all battles


class Demo:
    """The demo's site and its players."""

    def __init__(self, folder: Path, servers: EmbeddedServers, start: datetime) -> None:
        self.folder = folder
        self.players: list[MailPlayer] = []
        self._servers = servers
        self._now = start
        for address in (ADDRESS, GM):
            servers.add(address)
        init_site(folder, ADDRESS, GM)

    @contextmanager
    def _site(self) -> Iterator[Site]:
        with open_site(self.folder, now=self._now) as site:
            # The mail settings stay out of pbem.toml, so the site works offline after the demo.
            site.settings = structs.replace(
                site.settings,
                imap=self._servers.imap(ADDRESS),
                smtp=self._servers.smtp(),
                limits=Limits(messages_a_day=0),
            )
            yield site
            if site.failed or site.warnings:
                raise PbemError(" ".join(["The demo has stopped.", *site.warnings]))

    def open_game(self, game: str, ruleset: AnyRuleset) -> None:
        """Creates and starts a game with the ruleset's usual number of players, all bots."""
        rules = load_rules(ruleset)
        seats = take_seats(ruleset, rules, [Wish()] * ruleset.seats.usual)
        with self._site() as site:
            new_game(site, game, ruleset.name, seed=_SEED)
        if (tables_folder(ruleset) / "variants" / "demo.toml").exists():
            settings = game_file(self.folder, game)
            write_private(settings, b'variant = "demo"\n' + settings.read_bytes())
        with self._site() as site:
            for seat, temperament in zip(seats, cycle(ruleset.bot_roles(rules).seated)):
                address = f"{seat.handle}@{game}.example.org"
                self._servers.add(address)
                player = MailPlayer(
                    ruleset=ruleset,
                    game=game,
                    handle=seat.handle,
                    temperament=temperament,
                    address=address,
                    password=add_player(site, game, address, Wish())[1],
                    imap=self._servers.imap(address),
                    smtp=self._servers.smtp(),
                    since=wall_clock(),
                    folder=self.folder / "mail" / game / seat.handle,
                )
                self.players.append(player)
            start_game(site, game)
        self._tick()

    def play_round(self) -> Round:
        """Plays one turn: the bots mail their orders, and a tick runs at the deadline."""
        sent = [orders for p in self.players if (orders := p.answer_report()) is not None]
        with self._site() as site:
            self._now = max(game.deadline for game in site.store.games.running() if game.deadline)
        held = {player.address: _land(player) for player in self.players}
        seen = [(_battles(p), held[p.address] - _land(p), p.page) for p in self._tick()]
        if not seen:
            raise PbemError(f"The demo has stopped, as no turn ran. See {self.folder / LOG_FILE}.")
        battles = {battle for places, _, _ in seen for battle in places}
        heat, witness = max(
            ((len(places & lost), len(places)), page) for places, lost, page in seen
        )
        return Round(len(sent), sum(map(len, sent)), len(battles), witness, heat)

    def _tick(self) -> list[MailPlayer]:
        """Runs a tick and reads the players' mail. Returns the players who got a new report."""
        with self._site() as site:
            tick(site)
        turns = [player.turn for player in self.players]
        for player in self.players:
            player.read_mail()
        return [p for p, turn in zip(self.players, turns, strict=True) if p.turn > turn]

    def status(self, game: str) -> GameStatus:
        with self._site() as site:
            return game_status(site, find_game(site, game))

    def leave_to_bots(self, players: Sequence[MailPlayer]) -> None:
        """Lets the host's built-in bots take over these players' seats."""
        # Built-in bots need no mail servers, so they can play on after the demo.
        with self._site() as site, site.transaction():
            for player in players:
                seated = find_player(site, find_game(site, player.game), player.handle)
                seated.bot, seated.addresses = player.temperament, []
                site.store.players.save(seated)


def _layers(player: MailPlayer) -> Sequence[Layer]:
    return player.ruleset.picture(player.view).layers if player.ruleset.picture else ()


def _battles(player: MailPlayer) -> set[_Place]:
    marks = ((layer.title, mark) for layer in _layers(player) for mark in layer.marks)
    return {(player.game, title, mark.at) for title, mark in marks if mark.shape == "battle"}


def _land(player: MailPlayer) -> set[_Place]:
    tiles = ((layer.title, tile) for layer in _layers(player) for tile in layer.tiles)
    return {(player.game, title, tile.at) for title, tile in tiles if tile.owner == player.handle}
