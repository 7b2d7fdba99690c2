"""What is kept between calls so that a long campaign is as quick as a short one."""

from contextlib import suppress
from random import Random

import pytest

from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.evenings import evenings
from dicetower.campaign.samples import import_sample
from dicetower.db import log as db_log
from dicetower.db.database import open_database
from dicetower.db.log import can_undo
from dicetower.games.critical.toolkit.cached_state import current_state
from dicetower.play.actions import play_action
from dicetower.play.conflicts import open_conflicts
from dicetower.web.players.view import players_view
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import unpack
from tests.support.long_log import LongLog

pytestmark = pytest.mark.slow


def rows_read_for_a_turn(folder, entries):
    with open_database(folder) as database:
        log = LongLog(database)
        log.grow_to(entries)
        campaign, rows = log.campaign, []
        for _ in range(2):  # The first turn reads what is then kept.
            rows.clear()
            database.sql.row_factory = lambda cursor, row: rows.append(row) or row
            play_action(campaign, "damage", {"who": "Rook", "amount": "1"}, None)
            Reporter(campaign).report(campaign.undo())
            for read in (current_state, evenings, open_conflicts):
                read(campaign)
            players_view(database)
        return len(rows)


def test_a_turn_reads_no_more_rows_of_a_longer_campaign(tmp_path):
    short, long = (rows_read_for_a_turn(tmp_path / str(size), size) for size in (3000, 6000))
    assert 0 < long <= short


@pytest.mark.parametrize("seed", range(3))
def test_the_kept_table_is_the_stored_one_whatever_happens(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(db_log, "_LEAST_TO_CACHE", 0)
    monkeypatch.setattr(db_log, "_MOST_TO_CATCH_UP", 3)
    pick = Random(seed).choice

    def someone():
        return pick([each["name"] for each in campaign.table().values() if "name" in each])

    def roll_back():
        with suppress(ZeroDivisionError), database.writing():
            play_action(campaign, "remove", {"who": someone()}, None)
            campaign.table()
            raise ZeroDivisionError

    moves = [
        lambda: play_action(campaign, "add-foe", {"name": f"Foe {turn}", "health": "99"}, None),
        lambda: play_action(campaign, "remove", {"who": someone()}, None),
        lambda: play_action(campaign, "damage", {"who": someone(), "amount": "1"}, None),
        lambda: [campaign.undo(it.entry.id) for it in [pick(list(campaign.log()))] if can_undo(it)],
        roll_back,
    ]
    with open_database(tmp_path) as database:
        campaign = import_sample(database, "critical")
        for turn in range(150):
            with suppress(Refusal, IndexError):
                pick(moves)()
            rows = database.sql.execute("SELECT id, body FROM sheets ORDER BY id")
            stored = [(subject, unpack(body)) for subject, body in rows]
            if pick([True, False]):
                assert list(campaign.table().items()) == stored, turn
        assert any("removed" in sheet for _, sheet in stored)
