"""Trackers for the tests: one in this process with a scripted bridge, and the real demo."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, nullcontext

from dicetower.bridge.sync_once import SyncResult
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.play.face_source import Faces
from dicetower.web.app_state import Tracker
from dicetower.web.players.lan import shared_on
from dicetower.web.server import Server, listen
from shared_rules.engine.play import Play
from shared_rules.engine.roll_action import ROLL
from tests.support.paths import ROOT

PATIENCE_S = 20


class ScriptedBridge:
    """Reports what a test tells it to, and notes what it is asked."""

    def __init__(self):
        self.statuses = []
        self.calls = []

    def handhelds(self):
        return list(self.statuses)

    def bring(self, port):
        self.calls.append(f"bring {port}")

    def notice(self):
        return ""

    def sync(self, port, *, move, adopt):
        self.calls.append(f"{'adopt' if adopt else 'sync'} {port}")
        return SyncResult([], [])

    def follow(self):
        self.calls.append("follow")


@contextmanager
def tracker_in_thread(folder, bridge, port=0, lan=None, smart=None):
    ready = threading.Event()
    tracker = Tracker(folder, bridge, None, smart=smart)
    server = Server(tracker, ready.set)
    with listen(port) as listener, shared_on(lan, tracker) if lan else nullcontext():
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            assert ready.wait(PATIENCE_S)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.stop()
            thread.join()


@contextmanager
def demo_process(*more):
    """Runs `dicetower demo` in a process group of its own, and yields the process and its URL."""
    args = [sys.executable, "-m", "dicetower", "demo", "--no-browser", "--http-port", "0", *more]
    path = [str(ROOT), str(ROOT / "host"), os.environ["PYTHONPATH"]]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(args, env=env, text=True, start_new_session=True, **pipes) as process:
        try:
            urls = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stdout)
            found = next(filter(None, urls), None)
            assert found, process.stderr.read()
            yield process, found[0]
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_S)
            finally:
                process.kill()


def events_of(response):
    """The (name, data) pairs of an open event stream."""
    name = None
    deadline = time.monotonic() + PATIENCE_S
    for line in response.iter_lines():
        assert time.monotonic() < deadline, "the event did not come"
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))


def next_event(events, wanted):
    return next(data for name, data in events if name == wanted)


def eventually(read, expected):
    deadline = time.monotonic() + PATIENCE_S
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    assert found == expected, f"{found!r} never became {expected!r}"


def roll(campaign, expr="d20", dice=None):
    return campaign.record(Play(ROLL, {"expr": expr}).advance({}, Faces(dice).answer))


def newest(campaign):
    return next(campaign.log(newest=True)).entry


def id_of(campaign, name):
    return ids_by_name(campaign.table())[name]


def sheet_of(campaign, name):
    return campaign.table()[id_of(campaign, name)]


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def field(page, name, label):
    return card(page, name).get_by_role("textbox", name=label, exact=True)
