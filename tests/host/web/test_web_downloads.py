"""The log as a stream, notes through the tracker's files, and what a server prints."""

import asyncio
import json
import logging
import threading

import pytest

from dicetower.campaign import catalog
from dicetower.campaign.delete_campaign import delete_campaign
from dicetower.campaign.gm_notes import all_notes, write_notes
from dicetower.campaign.samples import import_sample
from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.formats.exports import log_of
from dicetower.web.http_socket import configure
from dicetower.web.streaming import Streamed
from tests.support.long_log import LongLog


@pytest.mark.slow
def test_a_long_log_is_sent_in_chunks_and_whole(client, database):
    log = LongLog(database)
    log.grow_to(1500)
    response = client.get(f"/api/campaigns/{log.campaign.id}/export/log")
    assert response.headers["Transfer-Encoding"] == "chunked"
    assert response.json() == json.loads(json.dumps(list(log_of(log.campaign, players=False))))


def test_a_download_that_is_given_up_is_closed_on_its_own_thread():
    threads, closed = set(), threading.Event()

    def endless():
        try:
            while True:
                threads.add(threading.get_ident())
                yield b"more"
        finally:
            threads.add(threading.get_ident())
            closed.set()

    async def hang_up():
        return {"type": "http.disconnect"}

    async def send(message):
        pass

    response = Streamed(endless(), "text/csv", {})
    asyncio.run(response({"type": "http"}, hang_up, send))
    assert closed.wait(30)
    assert len(threads) == 1


def test_the_gms_party_file_brings_the_notes_back(client, database, campaign):
    write_notes(campaign, ids_by_name(campaign.table())["Bailiff"], "Takes bribes")
    path = f"/api/campaigns/{campaign.id}/export/party"
    assert "bribes" not in client.get(path, params={"players": True}).text
    assert client.post("/api/campaigns?name=Copy", content=client.get(path).content).is_success
    assert list(all_notes(catalog.by_name(database, "Copy")).values()) == ["Takes bribes"]


def test_restoring_a_deleted_campaign_replaces_no_other(client, database, campaign):
    copy = delete_campaign(campaign)
    other = import_sample(database, "exp")
    assert client.post("/api/restore", content=copy.read_bytes()).json() == {
        "campaigns": [campaign.name],
        "kept_as": None,
        "remarks": ["Nothing was replaced."],
    }
    assert [each.id for each in catalog.campaigns(database)] == [other.id, campaign.id]


def test_setting_up_a_second_server_never_lets_the_first_one_chatter(monkeypatch):
    configure(None)
    logger, chatty = logging.getLogger("uvicorn.error"), []
    set_level = logging.Logger.setLevel

    def watch(self, level):
        set_level(self, level)
        chatty.append(logger.isEnabledFor(logging.INFO))

    monkeypatch.setattr(logging.Logger, "setLevel", watch)
    configure(None)
    assert set(chatty) == {False}
