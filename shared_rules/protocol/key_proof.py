"""How a laptop and a handheld show each other that they hold one key, without sending it."""

from __future__ import annotations

from hashlib import sha256

KEY_BYTES = 32
NONCE_BYTES = 16


def hmac(key: bytes, message: bytes) -> bytes:
    """Computes HMAC-SHA256 for keys of up to 64 bytes, as MicroPython has no `hmac`."""
    block = key + bytes(64 - len(key))
    for pad in (0x36, 0x5C):
        message = sha256(bytes([byte ^ pad for byte in block]) + message).digest()
    return message


def proofs(key: bytes, nonces: bytes, chip: str) -> tuple[bytes, bytes]:
    """Returns the laptop's proof and the handheld's, which differ so that neither can be echoed."""
    about = nonces + chip.encode()
    return hmac(key, b"laptop" + about), hmac(key, b"handheld" + about)
