"""The laptop's half of an exchange. It has no I/O, so every transport can share it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.protocol.frames import FIRST, LOST, MAX_PAYLOAD, MORE, NEXT

if TYPE_CHECKING:
    from collections.abc import Generator

MAX_REPLY = 65536


class BrokenExchangeError(Exception):
    """The handheld lost its place, most likely by restarting."""


def exchange(request: bytes) -> Generator[tuple[int, bytes], tuple[int, bytes], bytes]:
    """Yields each frame's flags and payload, is sent its answer's, and returns the reply."""
    flags, reply = 0, b""
    for start in range(0, len(request), MAX_PAYLOAD):
        end = start + MAX_PAYLOAD
        marks = (0 if start else FIRST) | (MORE if end < len(request) else 0)
        flags, reply = yield marks, request[start:end]
        if flags & LOST:
            raise BrokenExchangeError("the handheld lost the start of a message")
    while flags & MORE:
        flags, piece = yield NEXT, b""
        reply += piece
        if flags & LOST or not piece or len(reply) > MAX_REPLY:
            raise BrokenExchangeError("the handheld's reply broke off")
    return reply
