"""How a laptop and a handheld show each other that they hold one key, without sending it."""

from __future__ import annotations

from hashlib import sha256

KEY_BYTES = 32
NONCE_BYTES = 16


def hmac(key: bytes, message: bytes) -> bytes:
    """HMAC-SHA256 for keys of up to 64 bytes, as MicroPython has none."""
    block = key + bytes(64 - len(key))
    for pad in (0x36, 0x5C):
        message = sha256(bytes([byte ^ pad for byte in block]) + message).digest()
    return message


def proofs(key: bytes, nonces: bytes, chip: str) -> tuple[bytes, bytes]:
    """The laptop's and the handheld's. They differ, so that neither can be sent back."""
    about = nonces + chip.encode()
    return hmac(key, b"laptop" + about), hmac(key, b"handheld" + about)
