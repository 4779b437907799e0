"""The whole numbers that rule tables and orders may hold."""

from typing import Annotated

from msgspec import Meta

from pbem.core.errors import PbemError

Count = Annotated[int, Meta(ge=0, le=1000)]
Positive = Annotated[int, Meta(ge=1, le=1000)]
Percent = Annotated[int, Meta(ge=0, le=100)]


def at_least_one(number: str) -> int:
    """A NUMBER in an order that would do nothing with 0."""
    if int(number) == 0:
        raise PbemError("The number must be 1 or more; to do nothing, leave the line out.")
    return int(number)
