"""The event stream, and the routes that only the page uses."""

import statistics
import threading
import time

import pytest

from dicetower.campaign import catalog
from dicetower.db import handheld_notices
from tests.support.tracker_server import events_of, eventually, next_event, roll

pytestmark = pytest.mark.slow


@pytest.fixture
def events(client):
    with client.stream("GET", "/page/events") as response:
        yield events_of(response)


def test_a_stream_starts_with_the_whole_state(campaign, events):
    first = dict(next(events) for _ in range(3))
    assert [each["name"] for each in first["overview"]["campaigns"]] == ["The Debtors"]
    assert len(first["overview"]["party"]["characters"]) == 5
    assert (first["handhelds"]["devices"], first["screen"]) == ([], None)


def test_a_commit_is_sent_at_once(campaign, events):
    next_event(events, "overview")
    delays = []
    for _ in range(15):
        logged = roll(campaign)
        committed = time.monotonic()
        assert next_event(events, "overview")["log"]["entries"][0]["id"] == logged.entry.id
        delays.append(time.monotonic() - committed)
    assert statistics.median(delays) < 0.15  # The aim is 0.05; the rest is for a busy machine.


def test_a_closed_stream_leaves_no_thread_behind(client):
    def streams():
        return sum(thread.name.startswith("events") for thread in threading.enumerate())

    with client.stream("GET", "/page/events") as response:
        events = events_of(response)
        next_event(events, "overview")
        assert streams() >= 1
    eventually(streams, 0)


def test_a_campaign_of_an_unknown_game_leaves_the_others_on_offer(database, campaign, events):
    next_event(events, "overview")
    with database.writing():
        catalog.use(catalog.create(database, "From the future", "chess"))
    overview = next_event(events, "overview")
    assert "does not know the game 'chess'" in overview["problem"]
    assert len(overview["campaigns"]) == 2


def test_a_storage_error_is_sent_to_the_page(database, client):
    database.sql.execute("PRAGMA user_version = 99")
    with client.stream("GET", "/page/events") as response:
        assert "update dicetower" in next_event(events_of(response), "broken")


def test_a_handheld_is_brought_only_if_there_is_a_campaign(client, bridge):
    assert "no campaign yet" in client.post("/page/bring", json={"port": "COM3"}).json()["error"]
    client.post("/page/sample", json={"game": "exp"})
    assert client.post("/page/bring", json={"port": "COM3"}).status_code == 204
    assert bridge.calls == ["follow", "bring COM3"]


def test_a_dismissed_notice_goes(client, database, events):
    next_event(events, "overview")
    handheld_notices.keep(database, "Otter", handheld_notices.FAULT, b"MemoryError")
    (notice,) = next_event(events, "overview")["notices"]
    client.delete(f"/page/notices/{notice['id']}")
    assert next_event(events, "overview")["notices"] == []
