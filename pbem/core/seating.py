"""Assigns seats in games where players pick their side from a fixed list."""

import re
from collections.abc import Mapping, Sequence

from pbem.core.errors import PbemError, did_you_mean, either
from pbem.core.ruleset import Seat, Wish
from pbem.core.text import tidy


def seat_from_list(names: Mapping[str, str], taken: Sequence[Seat], wish: Wish) -> Seat:
    """Gives a new player the side that they asked for, or a free side if they did not ask.

    `names` maps each side's handle to its name.
    """
    if wish.sheet:
        raise PbemError("This game's sides all start alike, so leave the faction sheet out.")
    seated = {seat.handle for seat in taken}
    free = [handle for handle in names if handle not in seated]
    if not free:
        raise PbemError(f"All {len(names)} seats are taken. Join another game.")
    wanted = tidy(wish.faction).casefold() or free[0]
    handle = next((key for key, name in names.items() if wanted in (key, name.casefold())), "")
    if not handle:
        hint = did_you_mean(wanted, free) or f" Choose {either(free)}."
        raise PbemError(f"This game has no side called '{wanted[:40]}'.{hint}")
    if handle in seated:
        raise PbemError(f"{names[handle]} is taken. Choose {either(free)}.")
    return Seat(handle, names[handle])


def check_handles(names: Mapping[str, str], *reserved: str) -> None:
    for handle in names:
        if not re.fullmatch("[a-z]+", handle) or handle in reserved:
            raise ValueError(f"'{handle}' cannot be a handle; use another word, in lower case")


def leaders(ranks: Mapping[str, tuple[int, ...]]) -> tuple[str, ...]:
    """Returns the players who have the highest rank. A rank is a score and its tie-breakers."""
    best = max(ranks.values(), default=())
    return tuple(handle for handle, rank in ranks.items() if rank == best)
