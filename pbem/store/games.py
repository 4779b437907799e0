"""Stores the current details of each game and its players.

A rollback does not undo changes to the players.
"""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct, json

from pbem.core.ruleset import Seat
from pbem.store.database import DamagedRow, Database, Queries
from pbem.store.history import History

Moment = Annotated[datetime, Meta(tz=True)]


class Game(Struct, kw_only=True):
    name: str
    ruleset: str
    seed: bytes
    phase: Literal["forming", "running", "over"] = "forming"
    turn: int = 0  # the last one resolved
    attempt: int = 0  # part of the next turn's dice key, so raising it gives new rolls
    opened: Moment | None = None  # when the time for the next turn's orders began
    deadline: Moment | None = None
    times_held: int = 0  # how often this turn was put off because most players were silent
    paused: bool = False

    @property
    def next_turn(self) -> int:
        return self.turn + 1


class Player(Struct, kw_only=True):
    game: str
    handle: str
    seat: Seat
    addresses: list[str] = []
    password_hash: str = ""
    bot: str = ""  # the temperament that plays when no orders are on file
    away_from: Moment | None = None  # set only for a holiday that was named before it began
    away_until: Moment | None = None
    hours_put_off: float = 0  # how far their absences have moved deadlines, in all
    reset_hash: str = ""  # of a password from #reset that is not yet used
    vacant: bool = False  # whether the waiting list may fill the seat
    joined: int = 0  # the turn after which the faction came into the world
    excused: int = 0  # turns up to this one do not count as missed

    @property
    def key(self) -> str:
        """The text "game:handle", which identifies the seat in memos and allowances."""
        return f"{self.game}:{self.handle}"

    def is_away(self, moment: datetime) -> bool:
        has_left = self.away_from is None or self.away_from <= moment
        return has_left and self.away_until is not None and moment < self.away_until


class Games(Queries):
    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self._checked: set[str] = set()  # once in a command is enough

    def save(self, game: Game) -> None:
        self.db.save("games", game)

    def get(self, name: str) -> Game | None:
        return self.db.first(Game, "games WHERE name = ?", name)

    def all(self) -> list[Game]:
        """Every game that is not damaged."""
        return self._survey("1")[0]

    def running(self) -> list[Game]:
        return self._survey("phase = 'running'")[0]

    def damaged(self) -> dict[str, str]:
        """Returns {name: error} for games whose row, players or latest entry cannot be read."""
        return self._survey("1")[1]

    def damage_of(self, name: str) -> str:
        """Describes the damage to one game, or returns "" if it is undamaged or does not exist."""
        return self._survey("CAST(name AS TEXT) = ?", name)[1].get(name, "")

    def names(self) -> list[str]:
        return list(self._names("1").values())

    def next_turn_of(self, name: str) -> int | None:
        """Returns the number of the game's next turn, or None if there is no such game."""
        # Read only this column, as the others may be damaged.
        sql = "SELECT CAST(turn AS INTEGER) + 1 FROM games WHERE name = ?"
        return next(iter(self.db.column(sql, name)), None)

    def is_over(self, name: str) -> bool:
        return bool(self.db.column("SELECT 1 FROM games WHERE name = ? AND phase = 'over'", name))

    def _names(self, condition: str, *values: object) -> dict[int, str]:
        """Maps rowid to name for each game that meets an SQL condition."""
        # The names are read as bytes, so that a damaged name causes no error.
        sql = (
            f"SELECT rowid, CAST(ifnull(name, '') AS BLOB) FROM games WHERE {condition} ORDER BY 2"
        )
        return {row: name.decode(errors="replace") for row, name in self.db.rows(sql, *values)}

    def _survey(self, condition: str, *values: object) -> tuple[list[Game], dict[str, str]]:
        sound, damaged = [], {}
        for row, name in self._names(condition, *values).items():
            try:
                (game,) = self.db.select(Game, "games WHERE rowid = ?", row)
                if name not in self._checked:
                    self._check(game)
                    self._checked.add(name)
                sound.append(game)
            except DamagedRow as damage:
                damaged[name] = str(damage)
        return sound, damaged

    def _check(self, game: Game) -> None:
        Players(self.db).of(game.name)
        if game.phase != "forming":
            history = History(self.db)
            history.get(history.latest_id(game.name, game.turn))
        with self.db.decoding(f"the deadline of {game.name}"):
            if game.phase == "running" and not (game.opened and game.deadline):
                raise LookupError("it is missing")


class Players(Queries):
    def save(self, player: Player) -> None:
        self.db.save("players", player)

    def remove(self, player: Player) -> None:
        self.db.run("DELETE FROM players WHERE game = ? AND handle = ?", player.game, player.handle)

    def get(self, game: str, handle: str) -> Player | None:
        return self.db.first(Player, "players WHERE game = ? AND handle = ?", game, handle)

    def of(self, game: str) -> list[Player]:
        """A game's players, in the order in which they were seated."""
        return self.db.select(Player, "players WHERE game = ? ORDER BY rowid", game)

    def with_addresses(self) -> list[Player]:
        """Returns the players of all games who have an email address, skipping damaged rows."""
        with suppress(DamagedRow):
            return self.db.select(Player, "players WHERE addresses != '[]' ORDER BY rowid")
        players = []
        for row in self.db.column("SELECT rowid FROM players WHERE addresses != '[]' ORDER BY 1"):
            with suppress(DamagedRow):
                players += self.db.select(Player, "players WHERE rowid = ?", row)
        return players

    def readable_addresses(self, game: str) -> list[str]:
        """The addresses of a damaged game's players, leaving out any that cannot be read."""
        addresses = []
        for text in self.db.column(
            "SELECT CAST(addresses AS BLOB) FROM players WHERE game = ?", game
        ):
            with suppress(ValueError):
                addresses += json.decode(text, type=list[str])
        return list(dict.fromkeys(addresses))
