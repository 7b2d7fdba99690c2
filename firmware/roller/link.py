"""The handheld's end of the cable. It speaks only when asked, since nobody may be reading."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.link.frames import NUDGE, REPLY, Decoder, encode
from shared_rules.link.responder import Responder

if TYPE_CHECKING:
    from collections.abc import Callable

    from roller.board.assembly import Board

_SILENCE_MS = 5000


class Link:
    def __init__(self, board: Board, handle: Callable[[bytes], bytes]) -> None:
        self._board = board
        self._decoder = Decoder()
        self._responder = Responder(handle)
        self._heard_at = None

    def serve(self) -> bool:
        """Answers whatever has arrived, and says whether anything had."""
        data = self._board.serial.read()
        if data:
            for frame in self._decoder.feed(data):
                self._heard_at = self._board.now()
                self._board.serial.write(self._responder.answer(frame))
        return bool(data)

    def nudge(self) -> None:
        self._board.serial.write(encode(REPLY | NUDGE, 0))

    def alive(self) -> bool:
        if self._heard_at is not None and not self._board.within(_SILENCE_MS, self._heard_at):
            self._heard_at = None
        return self._heard_at is not None
