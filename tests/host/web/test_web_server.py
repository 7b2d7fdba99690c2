"""Starting and stopping the tracker."""

import os
import signal

import httpx
import pytest
from playwright.sync_api import expect

from dicetower.db.database import data_folder
from dicetower.web import server
from shared_rules.errors import Refusal
from tests.support.tracker_server import (
    demo_process,
    events_of,
    field,
    next_event,
    roll,
    tracker_in_thread,
)


@pytest.fixture
def taken_port():
    with server.listen(0) as listener:
        yield listener.getsockname()[1]


def test_a_busy_default_port_gives_way_to_a_free_one_on_loopback(taken_port, monkeypatch):
    monkeypatch.setattr(server, "DEFAULT_PORT", taken_port)
    with server.listen(None) as listener:
        host, port = listener.getsockname()
    assert host == "127.0.0.1"
    assert port != taken_port


def test_a_port_that_was_asked_for_is_not_swapped(taken_port, tmp_path, bridge):
    with pytest.raises(Refusal, match=f"port {taken_port}: it is in use"):
        server.serve(tmp_path, bridge, None, taken_port, False)
    with pytest.raises(Refusal, match="0 to 65535"):
        server.serve(tmp_path, bridge, None, 70_000, False)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="Windows cannot send these signals to a child")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_quietly_with_a_page_open(stop):
    with (
        demo_process() as (process, url),
        httpx.stream("GET", f"{url}/page/events", trust_env=False) as response,
    ):
        events = events_of(response)
        next_event(events, "screen")
        # A terminal sends Ctrl-C to the handheld's process too.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        assert process.wait(5) == 0
        assert process.stderr.read() == ""


def test_a_page_says_that_the_server_has_gone_and_catches_up_after(campaign, bridge, visit):
    with tracker_in_thread(data_folder(), bridge) as url:
        page = visit(url)
        expect(page.locator("#simulator")).to_be_hidden()
        field(page, "Ada", "HP").fill("2")
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The tracker does not answer")).to_be_visible()
    roll(campaign, "2d6")
    with tracker_in_thread(data_folder(), bridge, httpx.URL(url).port):
        expect(page.locator(".entry .title")).to_have_text(["2d6", "The Debtors"])
        expect(page.locator("#connection")).to_have_text("Live")
        page.keyboard.press("Enter")
        expect(page.locator(".entry").first).to_contain_text("Ada: HP 4→2")
