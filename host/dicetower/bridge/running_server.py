"""Lets a command reach a `serve` that runs on the same data, and so holds the handhelds."""

from __future__ import annotations

import json
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from typing import TYPE_CHECKING, Any

from dicetower.db.paths import write_file
from dicetower.file_lock import take_lock, wait_for_lock
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

_LOCK = "serve.lock"  # Held while it runs, since the other file outlives a crash.
_PORT = "serve.port"
_TIMEOUT_S = {"GET": 5, "POST": 600}  # A sync of a full handheld over Bluetooth is slow.


@contextmanager
def announced(folder: Path, port: int) -> Iterator[None]:
    """Publishes the tracker's port for as long as it runs.

    A second tracker on the same data, or one on a full disk, runs unannounced.
    """
    with ExitStack() as stack:
        with suppress(OSError):
            lock = stack.enter_context((folder / _LOCK).open("a"))
            if wait_for_lock(lock):
                write_file(folder / _PORT, [b"%d" % port])
        yield


def _port(folder: Path) -> int | None:
    with suppress(OSError, ValueError), (folder / _LOCK).open("r+") as lock:
        return None if take_lock(lock) else int((folder / _PORT).read_text(encoding="ascii"))
    return None


def ask_tracker(folder: Path, method: str, path: str, body: Any = None) -> Any:
    """Sends the running tracker a request, and returns its JSON, or None if none is running."""
    if (port := _port(folder)) is None:
        return None
    if method != "GET":
        ask_tracker(folder, "GET", "/api/handhelds")  # One that is suspended is found out quickly.
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=_TIMEOUT_S[method])) as connection:
            data = None if body is None else json.dumps(body)
            connection.request(method, path, data, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = json.load(response)
    except (OSError, HTTPException, ValueError) as error:
        raise Refusal(f"`dicetower serve` is running, but does not answer: {error}") from None
    if response.status >= 400:
        raise Refusal(answer["error"])
    return answer
