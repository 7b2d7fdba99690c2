"""The handheld's end of one link. It speaks only when asked, since nobody may be reading."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from shared_rules.protocol.frames import MORE, NUDGE, REPLY, Decoder, encode
from shared_rules.protocol.server import Responder

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from handheld.drivers.board import Board

    class Stream(Protocol):
        def read(self) -> bytes: ...

        def write(self, data: bytes) -> None: ...


_SILENCE_MS = const(5000)
_ANSWER_MS = const(600)  # A laptop that is there answers a nudge well within this.


class Connection:
    def __init__(
        self,
        board: Board,
        stream: Stream,
        handle: Callable[[bytes], bytes],
        make_room: Callable[[], None],
    ) -> None:
        """Serves `stream`, and calls `make_room` before gathering a message of several frames."""
        self._make_room = make_room
        self._board = board
        self._stream = stream
        self._decoder = Decoder()
        self._responder = Responder(handle)
        self._heard_at = board.now()
        self._patience_ms = 0

    def serve(self) -> bool:
        """Answers whatever has arrived, and says whether anything had."""
        data = self._stream.read()
        if data:
            for frame in self._decoder.feed(data):
                self._heard_at, self._patience_ms = self._board.now(), _SILENCE_MS
                if frame[0] & MORE:
                    self._make_room()
                self._stream.write(self._responder.answer(frame))
        return bool(data)

    def nudge(self) -> None:
        self._stream.write(encode(REPLY | NUDGE, 0))
        if self.alive():
            self._heard_at, self._patience_ms = self._board.now(), _ANSWER_MS

    def alive(self) -> bool:
        if self._patience_ms and not self._board.within(self._patience_ms, self._heard_at):
            self._patience_ms = 0
        return self._patience_ms > 0
