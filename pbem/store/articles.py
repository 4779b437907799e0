"""What players have written for the gazette."""

from msgspec import Struct

from pbem.store.database import Queries


class Article(Struct, kw_only=True):
    id: int = 0
    game: str
    turn: int  # after which it is printed
    author: str
    anonymous: bool
    text: str


class Articles(Queries):
    def add(self, article: Article) -> None:
        self.db.save("articles", article)

    def of(self, game: str, turn: int, *, or_later: bool = False) -> list[Article]:
        """Returns the gazette articles for a turn, sorted by their text."""
        turns = "turn >= ?" if or_later else "turn = ?"
        # Sorting by time of arrival would hint at who wrote each article.
        source = f"articles WHERE game = ? AND {turns} ORDER BY text, anonymous"
        return self.db.select(Article, source, game, turn)
