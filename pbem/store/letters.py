"""Stores the letters that players send each other, so that quotations can be checked."""

from msgspec import Struct

from pbem.store.database import Queries


class Relayed(Struct, kw_only=True):
    id: int = 0
    game: str
    author: str  # empty if the letter was anonymous
    addressed_to: list[str]  # as the author wrote it, such as "all"
    readers: list[str]  # handles
    text: str


class Letters(Queries):
    def add(self, letter: Relayed) -> None:
        self.db.save("letters", letter)

    def read_by(self, game: str, player: str, most: int) -> list[Relayed]:
        """Returns the last `most` letters that were sent to a player, newest first."""
        source = "letters WHERE game = ? AND instr(readers, ?) ORDER BY id DESC LIMIT ?"
        return self.db.select(Relayed, source, game, f'"{player}"', most)
