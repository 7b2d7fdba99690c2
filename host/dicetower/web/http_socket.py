"""Opens a port, and sets up the HTTP server that answers on it."""

from __future__ import annotations

import errno
import os
import socket
from typing import TYPE_CHECKING, Any

import uvicorn

from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from starlette.types import ASGIApp


def listen_on(address: str, port: int | None, usual: int, option: str) -> socket.socket:
    """Opens the given port, or else the usual one or any free one.

    `option` is the flag to suggest.
    """
    if port is None:
        try:
            return listen_on(address, usual, usual, option)
        except Refusal:
            return listen_on(address, 0, usual, option)
    if not 0 <= port <= 65535:
        raise Refusal(f"the HTTP port is a number from 0 to 65535, not {port}")
    # Unless the protocol is named, asyncio leaves Nagle's algorithm on, at 40 ms a reply.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":  # On Windows this option would share a port that is in use.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((address, port))
        listener.listen()
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRNOTAVAIL:
            raise Refusal(f"cannot serve on {address}: it is not this computer's address") from None
        why = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise Refusal(f"cannot serve on port {port}: {why}; pick another {option}") from None
    return listener


def configure(app: ASGIApp, **more: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        # uvicorn's own set-up lowers the level for a moment, for every server in the process.
        # With none, Python prints the errors to standard error.
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
        **more,
    )
