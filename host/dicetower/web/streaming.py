"""A download that is sent as it is made, so that it never has to fit in memory."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from starlette.responses import StreamingResponse

if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from starlette.types import Receive, Scope, Send


class Streamed(StreamingResponse):
    """Runs a generator on one thread, as SQLite requires, and closes it even if the client leaves.

    The first chunk is made at once, so that a failure there is answered as any other is.
    """

    def __init__(
        self, chunks: Generator[bytes, None, None], media_type: str, headers: dict[str, str]
    ) -> None:
        self._chunks = chunks
        self._thread = ThreadPoolExecutor(1, "download")
        super().__init__(self._from(self._next()), headers=headers, media_type=media_type)

    def _next(self) -> bytes | None:
        return self._thread.submit(next, self._chunks, None).result()

    def _from(self, chunk: bytes | None) -> Iterator[bytes]:
        while chunk is not None:
            yield chunk
            chunk = self._next()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._thread.submit(self._chunks.close)
            self._thread.shutdown(wait=False)
