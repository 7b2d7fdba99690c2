"""Frames: "~", then flags, sequence number, payload and CRC-32 in base64, then a newline.

They are ASCII because the handheld's serial port is also its REPL, where the byte 3 means
Ctrl-C. Whatever lies between frames, such as boot text, is skipped.
"""

from __future__ import annotations

from binascii import a2b_base64, b2a_base64, crc32
from struct import pack, unpack_from

# A full frame is 254 bytes, which fits the 260-byte input buffer of an ESP32.
MAX_PAYLOAD = 180
_MAX_LINE = 256

FIRST = 0x01  # The first piece of a message.
MORE = 0x02  # Another piece follows.
NEXT = 0x04  # Asks for the next piece of a reply.
LOST = 0x08  # The handheld does not have the message that this frame continues.
NUDGE = 0x10  # The handheld has news.
REPLY = 0x80  # From the handheld. A REPL echoes the laptop's own frames, which lack this.


def encode(flags: int, sequence: int, payload: bytes = b"") -> bytes:
    body = pack(">BH", flags, sequence) + payload
    return b"~" + b2a_base64(body + pack(">I", crc32(body)))


class Decoder:
    def __init__(self) -> None:
        self._held = b""

    def feed(self, data: bytes) -> list[tuple[int, int, bytes]]:
        """Returns the undamaged frames that data completes, as (flags, sequence, payload)."""
        lines = (self._held + data).split(b"\n")
        self._held = _last_start(lines.pop())
        frames = []
        for line in lines:
            try:
                raw = a2b_base64(_last_start(line)[1:])
            except ValueError:
                continue
            if len(raw) >= 7 and pack(">I", crc32(raw[:-4])) == raw[-4:]:
                flags, sequence = unpack_from(">BH", raw)
                frames.append((flags, sequence, raw[3:-4]))
        return frames


def _last_start(line: bytes) -> bytes:
    start = line.rfind(b"~")
    return line[start:] if start >= 0 and len(line) - start <= _MAX_LINE else b""
