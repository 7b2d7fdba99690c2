"""A tracker whose "LAN" is a second loopback address."""

import socket
from contextlib import contextmanager

import httpx

from dicetower.db.database import data_folder
from dicetower.web.players.lan import Lan
from tests.support.tracker_server import (
    PATIENCE_S,
    ScriptedBridge,
    events_of,
    next_event,
    tracker_in_thread,
)


def _second_loopback():
    """macOS has only the one."""
    with socket.socket() as trial:
        try:
            trial.bind(("127.0.0.2", 0))
        except OSError:
            return "127.0.0.1"
    return "127.0.0.2"


ADDRESS = _second_loopback()


def fetch(method, url, **more):
    return httpx.request(method, url, trust_env=False, timeout=PATIENCE_S, **more)


@contextmanager
def shared_tracker(port=0):
    """Yields the GM's URL and the players' link."""
    with tracker_in_thread(data_folder(), ScriptedBridge(), lan=Lan(ADDRESS, port)) as url:
        yield url, fetch("GET", f"{url}/api/players").json()["lan"]


@contextmanager
def watching(link):
    with httpx.stream("GET", f"{link}/events", trust_env=False, timeout=PATIENCE_S) as response:
        yield events_of(response)


def view_at(link):
    with watching(link) as events:
        return next_event(events, "view")
