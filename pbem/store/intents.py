"""Stores each player's vote and WAIT request for a turn, hidden from other players."""

from datetime import datetime

from msgspec import Struct

from pbem.store.database import Queries


class Intent(Struct, kw_only=True):
    game: str
    turn: int
    player: str
    vote: str = ""
    voted: datetime | None = None  # when the vote was written
    waits: datetime | None = None  # when WAIT was written, to stop the turn running early
    has_bad_lines: bool = False  # in the latest block; hidden from other players
    changed: datetime | None = None  # when the latest block was answered


class Intents(Queries):
    def save(self, intent: Intent) -> None:
        self.db.save("intents", intent)

    def get(self, game: str, turn: int, player: str) -> Intent:
        source = "intents WHERE game = ? AND turn = ? AND player = ?"
        found = self.db.first(Intent, source, game, turn, player)
        return found or Intent(game=game, turn=turn, player=player)

    def of(self, game: str, turn: int) -> dict[str, Intent]:
        found = self.db.select(Intent, "intents WHERE game = ? AND turn = ?", game, turn)
        return {intent.player: intent for intent in found}

    def clear_votes(self, game: str) -> None:
        self.db.run("UPDATE intents SET vote = '', voted = NULL WHERE game = ?", game)

    def forget(self, game: str, player: str) -> None:
        self.db.run("DELETE FROM intents WHERE game = ? AND player = ?", game, player)
