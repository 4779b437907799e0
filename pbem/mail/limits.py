"""Limits the size and complexity of incoming mail, since anybody can write to the site."""

from pbem.core.errors import PbemError

LARGEST_MESSAGE = 10 * 2**20
HEAD_BYTES = 64_000  # enough to hold a message's headers
MOST_PARTS = 200
DEEPEST_NESTING = 20
# The largest message, all in base64, has 135,000 lines.
MOST_LINES = 200_000
MOST_TAGS = 200_000


class OverLimit(PbemError):
    def __init__(self, limit: str) -> None:
        super().__init__(
            f"A message may hold at most {limit}. "
            "Send a fresh one, without attachments or quoted text."
        )


def head_of(raw: bytes) -> bytes:
    """A message's headers, with no body."""
    return raw[:HEAD_BYTES].partition(b"\r\n\r\n")[0].partition(b"\n\n")[0] + b"\n\n"
