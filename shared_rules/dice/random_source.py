"""Fair dice from SHA-256 in counter mode.

A board's own sources are too weak to trust alone, so they only seed this one.
"""

from __future__ import annotations

from hashlib import sha256
from typing import TYPE_CHECKING

from shared_rules.dice.die import GENERATED
from shared_rules.on_demand import on_demand

if TYPE_CHECKING:
    from collections.abc import Callable

    from shared_rules.dice.die import Die, Thrown

_ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def below(limit: int, next_byte: Callable[[], int]) -> int:
    """A number from 0 to limit - 1 (at most 65,536), each exactly as likely as the others."""
    span = 256 if limit <= 256 else 65536
    share = span // limit
    while True:
        draw = next_byte() if span == 256 else next_byte() << 8 | next_byte()
        # Draws past the last whole share would favour some faces, so they are thrown away.
        if draw < share * limit:
            return draw // share


class FairSource:
    def __init__(self, seed: bytes) -> None:
        self._key = sha256(b"seed" + seed).digest()
        self._blocks = 0
        self._block = b""
        self._used = 0

    def stir(self, noise: bytes) -> None:
        """Mixes noise in. Poor noise cannot make the source worse."""
        self._key = sha256(b"stir" + self._key + noise).digest()
        self._block = b""

    @on_demand
    def next_seed(self) -> bytes:
        """A seed to save for the next boot. It tells nothing of this run's dice."""
        seed: bytes = sha256(b"next" + self._key).digest()
        return seed

    def byte(self) -> int:
        if self._used >= len(self._block):
            self._blocks += 1
            self._block = sha256(b"dice" + self._key + str(self._blocks).encode()).digest()
            self._used = 0
        self._used += 1
        return self._block[self._used - 1]

    def throw(self, die: Die) -> Thrown:
        return [die.kind, die.face(below(die.sides, self.byte)), GENERATED]

    @on_demand
    def tag(self, length: int) -> str:
        """Random letters and digits, for ids."""
        return "".join([_ALPHABET[below(62, self.byte)] for _ in range(length)])
