"""Serves the players' view on the LAN, with a listener, a thread and an application of its own."""

from __future__ import annotations

import sys
import threading
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from dicetower.web.http_socket import configure, listen_on
from dicetower.web.players.address import NO_LAN, lan_addresses, read_address
from dicetower.web.players.app import make_lan_app
from dicetower.web.players.feed import Feed
from dicetower.web.players.link import Link
from dicetower.web.players.sharing import Sharing
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.web.app_state import Tracker

DEFAULT_PORT = 8421
MAX_CONNECTIONS = 128  # The GM's page and the database draw on the same stock of open files.


class Lan(NamedTuple):
    """Where to listen. `others` are this computer's other addresses, if it chose among several."""

    address: str
    port: int | None = None
    others: tuple[str, ...] = ()


def choose_lan(address: str | None, port: int | None) -> Lan:
    if address is not None:
        return Lan(read_address(address), port)
    found = lan_addresses()
    if not found:
        raise Refusal(NO_LAN)
    return Lan(found[0], port, tuple(found[1:]))


class _Bounded(H11Protocol):
    """Limits the open connections. uvicorn's own limit would keep any number of idle ones."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS:
            transport.abort()


@contextmanager
def shared_on(lan: Lan, tracker: Tracker) -> Iterator[Sharing]:
    with listen_on(lan.address, lan.port, DEFAULT_PORT, "--lan-port") as listener:
        sharing = Sharing(Link(tracker.folder, *listener.getsockname()), Feed(tracker))
        server = uvicorn.Server(configure(make_lan_app(sharing.feed, sharing.link), http=_Bounded))
        thread = threading.Thread(target=server.run, args=([listener],), name="lan", daemon=True)
        thread.start()
        tracker.sharing = sharing
        try:
            yield sharing
        finally:
            tracker.stopping = server.should_exit = True
            thread.join()


def invitation(lan: Lan, link: Link) -> str:
    """Returns the text that tells the GM, in the terminal, how players can join."""
    lines = [f"Players on your network can watch at {link.url}"]
    if (sys.stdout.encoding or "").lower() in ("utf-8", "utf8"):
        lines.append(link.as_text(coloured=sys.stdout.isatty()))
    else:
        lines.append("The QR code is in the tracker, under Players' view.")
    if lan.others:
        lines.append(f"If they cannot reach it, try --lan-address {' or '.join(lan.others)}")
    return "\n".join(lines)
