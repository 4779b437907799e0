"""Dice that anyone with the seed can replay, on any version of Python."""

import json
from collections.abc import Iterable, Sequence
from hashlib import blake2b, sha256
from typing import TypeVar

T = TypeVar("T")
Key = tuple[str | int, ...]


class Stream:
    """A repeatable sequence of random rolls."""

    def __init__(self, seed: bytes, key: Key) -> None:
        self._seed = seed
        self._label = json.dumps(key).encode()
        self._blocks = 0
        self._unused = b""

    def _take(self, size: int) -> int:
        while len(self._unused) < size:
            block = self._label + self._blocks.to_bytes(8)
            self._unused += blake2b(block, key=self._seed).digest()
            self._blocks += 1
        taken, self._unused = self._unused[:size], self._unused[size:]
        return int.from_bytes(taken)

    def roll(self, count: int, sides: int) -> int:
        """Rolls `count` dice, and returns their total."""
        # Every other kind of draw is made through this method.
        size = (sides.bit_length() + 7) // 8
        # Values in the last, incomplete run of `sides` would favour the low faces.
        fair = 256**size // sides * sides
        total = count
        for _ in range(count):
            value = self._take(size)
            while value >= fair:
                value = self._take(size)
            total += value % sides
        return total

    def die(self, sides: int = 6) -> int:
        return self.roll(1, sides)

    def chance(self, percent: int) -> bool:
        return self.die(100) <= percent

    def choice(self, options: Sequence[T]) -> T:
        return options[self.die(len(options)) - 1]

    def weighted(self, options: Sequence[tuple[T, int]]) -> T:
        """Picks an option from (option, weight) pairs, with a chance in proportion to weight."""
        left = self.die(sum(weight for _, weight in options))
        for option, weight in options[:-1]:
            left -= weight
            if left <= 0:
                return option
        return options[-1][0]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.die(last + 1) - 1
            result[last], result[other] = result[other], result[last]
        return result


class Dice:
    """Gives out a separate stream of random rolls for each key, such as ("food", "ermor").

    Rolling from one stream never affects another. A key that is used again continues its stream.
    """

    def __init__(self, seed: bytes, *prefix: str | int) -> None:
        self._seed = seed
        self._prefix = prefix
        self._streams: dict[Key, Stream] = {}

    def __call__(self, *key: str | int) -> Stream:
        if key not in self._streams:
            self._streams[key] = Stream(self._seed, (*self._prefix, *key))
        return self._streams[key]


def seed_from_number(number: int) -> bytes:
    """Makes a seed from a number. Use it only in tests and simulations, as it is easy to guess."""
    return sha256(str(number).encode()).digest()


def seed_hash(seed: bytes) -> str:
    """Returns the SHA-256 hash of the seed's hex text.

    Players get the hash when a game starts, so that they can check the seed when the game ends.
    """
    return sha256(seed.hex().encode()).hexdigest()
