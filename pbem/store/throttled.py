"""Stores blocks that must wait to be handled.

A block waits if too many wrong passwords were tried for its seat, or if its game is damaged.
"""

from msgspec import Struct

from pbem.store.database import Queries

DAMAGED = "damaged"  # the lane of the blocks that wait for their game to be mended


class ThrottledBlock(Struct, kw_only=True):
    id: int = 0
    message: int  # its id in the inbox
    game: str
    player: str
    lane: str  # the kind of sender whose guesses it waits behind
    directive: str
    fingerprint: str
    password_hash: str  # the seat's, when the block came
    block: str  # as JSON


class ThrottledBlocks(Queries):
    def add(self, block: ThrottledBlock) -> None:
        self.db.save("throttled_blocks", block)

    def count_by_lane(self) -> dict[tuple[str, str, str], int]:
        """Counts the waiting blocks for each game, player and lane (the kind of sender)."""
        sql = "SELECT game, player, lane, count(*) FROM throttled_blocks GROUP BY 1, 2, 3"
        return {(game, player, lane): count for game, player, lane, count in self.db.run(sql)}

    def first_in(self, game: str, player: str, lane: str) -> ThrottledBlock | None:
        source = "throttled_blocks WHERE game = ? AND player = ? AND lane = ? ORDER BY id"
        return self.db.first(ThrottledBlock, source, game, player, lane)

    def for_damage(self, game: str) -> list[ThrottledBlock]:
        source = "throttled_blocks WHERE game = ? AND lane = ? ORDER BY id"
        return self.db.select(ThrottledBlock, source, game, DAMAGED)

    def messages_for(self, game: str) -> list[int]:
        """Returns the ids of messages that have blocks waiting for this game, oldest first."""
        sql = "SELECT message FROM throttled_blocks WHERE game = ? GROUP BY 1 ORDER BY min(id)"
        return self.db.column(sql, game)

    def of_message(self, message: int) -> list[ThrottledBlock]:
        return self.db.select(
            ThrottledBlock, "throttled_blocks WHERE message = ? ORDER BY id", message
        )

    def remove(self, block: ThrottledBlock) -> None:
        self.db.run("DELETE FROM throttled_blocks WHERE id = ?", block.id)

    def forget_copies(self, game: str, player: str, fingerprint: str) -> None:
        sql = "DELETE FROM throttled_blocks WHERE game = ? AND player = ? AND fingerprint = ?"
        self.db.run(sql, game, player, fingerprint)

    def forget_seat(self, game: str, player: str) -> None:
        self.db.run("DELETE FROM throttled_blocks WHERE game = ? AND player = ?", game, player)

    def forget_message(self, message: int) -> None:
        self.db.run("DELETE FROM throttled_blocks WHERE message = ?", message)
