"""The randomness of a maze.

It is SHAKE-128 of the seed, so it is the same on every machine, and the squares that a racer has seen tell nothing of
the seed. Each use has a label, and so a stream of its own. Any change here changes every seed's maze.
"""

import sys
from array import array
from collections.abc import Iterator
from hashlib import shake_128
from itertools import count

BLOCK = 2048


class Noise:
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def block(self, label: str, number: int, size: int = BLOCK) -> bytes:
        return shake_128(b"%d %b %d" % (self._seed, label.encode(), number)).digest(size)

    def below(self, label: str, limit: int) -> int:
        """One number from 0 up to `limit`."""
        return int.from_bytes(self.block(label, 0, 8)) % limit

    def small_draws(self, label: str) -> Iterator[bytes]:
        """Endless blocks of 8-bit numbers."""
        return (self.block(label, number) for number in count())

    def large_draws(self, label: str) -> Iterator[array[int]]:
        """Endless blocks of 32-bit numbers."""
        for block in self.small_draws(label):
            draws = array("I", block)
            if sys.byteorder == "big":
                draws.byteswap()
            yield draws
