"""Agrees a key over the air that a listener cannot work out: X25519, as in RFC 7748.

It does not run in constant time. Each secret is used for one pairing and then dropped.
"""

from __future__ import annotations

from hashlib import sha256
from typing import TYPE_CHECKING

from shared_rules.protocol.key_proof import hmac
from shared_rules.protocol.packing import pack

if TYPE_CHECKING:
    from collections.abc import Iterator

BASE = b"\x09"


def multiply(secret: bytes, point: bytes) -> Iterator[bytes]:
    """Multiplies a point by a secret, in steps so that a board can do it between presses.

    It yields empty bytes after each step, and last the product.
    """
    prime = (1 << 255) - 19
    scalar = int.from_bytes(secret, "little") % (1 << 254) >> 3 << 3 | 1 << 254
    start = int.from_bytes(point, "little") % (1 << 255)
    low, high = (1, 0), (start, 1)
    for place in range(254, -1, -1):
        bit = scalar >> place & 1
        (x, z), (other_x, other_z) = (high, low) if bit else (low, high)
        plus, minus = x + z, x - z
        one, two = (other_x - other_z) * plus % prime, (other_x + other_z) * minus % prime
        added = (one + two) ** 2 % prime, start * (one - two) ** 2 % prime
        plus, minus = plus * plus % prime, minus * minus % prime
        doubled = plus * minus % prime, (plus - minus) * (plus + 121665 * (plus - minus)) % prime
        low, high = (added, doubled) if bit else (doubled, added)
        if not place % 8:
            yield b""
    yield (low[0] * pow(low[1], prime - 2, prime) % prime).to_bytes(32, "little")


def transcript(publics: bytes, chip: str, laptop: str, name: str) -> bytes:
    """Packs all that both sides said, so that changing any of it changes the number and the key."""
    return pack([publics, chip, laptop, name])


def number(said: bytes) -> str:
    """Returns the six digits that both sides show."""
    digits = str(1_000_000 + int.from_bytes(sha256(said).digest()[:8], "big") % 1_000_000)
    return digits[1:4] + " " + digits[4:]


def agreed_key(product: bytes, said: bytes) -> bytes:
    return hmac(product, said)
