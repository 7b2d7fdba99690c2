"""A handheld whose flash fills gives up its oldest history, and never the party's state."""

import pytest
from several_handhelds import CutBefore, back_up, clone, quick_rolls

from dicetower.bridge.requests import LinkError
from dicetower.bridge.sync_session import SyncSession
from dicetower.campaign import catalog
from dicetower.campaign.party import export_party
from dicetower.play.conflicts import open_conflicts
from tests.support.simulated_pair import WatchedPlayer

pytestmark = pytest.mark.slow

SMALL = 22 * 4096


@pytest.fixture
def player(tmp_path):
    player = WatchedPlayer(tmp_path / "small", SMALL)
    player.keeps_code = True
    player.restart()
    return player


def fill(player, beyond=1):
    """Rolls until that many entries have been given up, and returns how many it rolled."""
    count = 0
    while player.stored().log.given_up < beyond:
        count += len(quick_rolls(player, 50))
        assert count < 3000
    return count


def sheet(laptop, name):
    return next(x for x in export_party(laptop.campaign)["characters"] if x["name"] == name)


def accounted_for(laptop):
    """The handhelds' entries in the log, and those that its gaps stand for."""
    theirs = [each.entry for each in laptop.campaign.log() if each.origin != "laptop"]
    return sum(entry.result["count"] if entry.action == "gap" else 1 for entry in theirs)


def pull_without_settling(laptop, player):
    with pytest.raises(LinkError, match="pulled"):
        SyncSession(CutBefore(player, "settle"), laptop.database).sync()


def test_it_warns_before_it_gives_anything_up(player, laptop):
    player.flash.capacity = 30 * 4096
    laptop.start("exp")
    quick_rolls(player, 20)
    assert player.text()[0].endswith("▲20")
    while "Full" not in player.text()[0]:
        quick_rolls(player, 10)
    assert player.stored().log.given_up == 0
    player.press("back")
    assert "Sync soon" in player.screen()
    player.press("ok")
    laptop.sync()
    assert "Full" not in player.screen()
    assert "gap" not in [entry["action"] for entry in laptop.log()]


def test_the_gap_shows_in_the_log_and_keeps_the_party(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    count = 1 + fill(player, 150)
    player.restart()
    assert player.sheet("Ada")["hp"] == 1
    given_up = player.stored().log.given_up
    gap, *rolls = laptop.synced_log()
    assert gap["text"].startswith(f"Gap | {given_up} entries given up")
    assert gap["changed"] == ["Ada: HP 4→1"]
    assert not gap["undoable"]
    assert [entry["action"] for entry in rolls] == ["roll"] * (count - given_up)
    assert open_conflicts(laptop.campaign) == []


@pytest.mark.parametrize("synced", [False, True], ids=["its roll too", "without its roll"])
def test_a_redo_is_folded_and_counts_once(player, laptop, synced):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    if synced:
        laptop.sync()
    for row in ("Undo last", "Redo") * 33:  # More than a gap keeps of different entries' undos.
        player.menu(row)
        player.press("ok")
    fill(player, 200)
    log = laptop.synced_log()
    assert sheet(laptop, "Ada")["hp"] == 1
    assert not [entry for entry in log if entry["undone"]]
    assert open_conflicts(laptop.campaign) == []


def test_history_that_the_laptop_has_goes_first(player, laptop):
    laptop.start("exp")
    ids = []
    for _ in range(8):
        ids += quick_rolls(player, 120)
        laptop.sync()
    assert player.stored().log.journal.first > 0
    assert [entry["id"] for entry in laptop.log()] == ids


def test_entries_that_arrived_before_they_were_folded_count_once(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 1)
    pull_without_settling(laptop, player)
    player.hit("Bailiff", "Ada", 1)
    count = 2 + fill(player)
    pull_without_settling(laptop, player)
    count += fill(player, player.stored().log.given_up + 1)
    laptop.synced_log()
    assert sheet(laptop, "Ada")["hp"] == 2
    assert accounted_for(laptop) == count


def test_a_fold_in_the_middle_of_a_sync_loses_nothing(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    counts = [1, fill(player)]
    more = lambda: counts.append(fill(player, player.stored().log.given_up + 1))  # noqa: E731
    SyncSession(CutBefore(player, "gap", more), laptop.database).sync()
    assert len(counts) == 3
    assert (accounted_for(laptop), sheet(laptop, "Ada")["hp"]) == (sum(counts), 1)


def test_a_gap_adds_to_what_happened_on_the_laptop_and_goes_before_the_gm(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    fill(player)
    laptop.edit("Ada", hp=9, max_hp=9)
    laptop.synced_log()
    assert sheet(laptop, "Ada")["hp"] == 6
    assert len(open_conflicts(laptop.campaign)) == 1


def test_a_copy_of_the_handheld_brings_back_the_folded_rolls_as_history(player, laptop, tmp_path):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    copy = clone(player, tmp_path / "copy")
    fill(player)
    laptop.sync()
    laptop.sync(copy)
    assert [die["face"] for die in laptop.log()[-1]["dice"]] == [3]
    assert sheet(laptop, "Ada")["hp"] == copy.sheet("Ada")["hp"] == 1


def test_a_folded_undo_of_an_entry_that_the_laptop_has_still_strikes_it(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    laptop.sync()
    player.menu("Undo last")
    player.press("ok", "ok")
    fill(player)
    assert laptop.synced_log()[0]["undone"]
    assert sheet(laptop, "Ada")["hp"] == 4


def test_a_restored_laptop_gets_the_gap_again(player, laptop):
    laptop.start("bastionland")
    restore = back_up(laptop.database)
    player.hit("Bailiff", "Ada", 3)
    count = 1 + fill(player)
    laptop.sync()
    restore()
    laptop.sync(move=True)
    assert (accounted_for(laptop), sheet(laptop, "Ada")["hp"]) == (count, 1)


@pytest.mark.parametrize("lost", [None, "table"])
def test_a_campaign_that_began_in_the_gap_becomes_one_on_the_laptop(player, laptop, lost):
    player.menu("Campaigns", "New: Free play")
    player.do("Table", "Add foe", How_many=2)
    table = dict(player.table())
    fill(player)
    if lost:
        (player.flash.folder / player.stored().log.journal.folder / lost).write_bytes(b"?")
        player.restart()
        assert player.table() == table
    laptop.sync()
    assert laptop.campaign.table() == table == player.table()
    assert len(laptop.read_notices()) == bool(lost)


def test_a_closed_campaign_gives_way_to_the_open_one(player, laptop):
    laptop.start("bastionland")
    first = laptop.campaign
    player.hit("Bailiff", "Ada", 3)
    count = 1 + len(quick_rolls(player, 560))
    player.menu("Campaigns", "New: EXP")
    ids = quick_rolls(player, 250)
    assert player.stored().log.given_up == 0
    laptop.sync()
    assert laptop.log()[0]["action"] == "gap"
    assert (accounted_for(laptop), sheet(laptop, "Ada")["hp"]) == (count, 1)
    (second,) = [each for each in catalog.campaigns(laptop.database) if each.id != first.id]
    assert [each.entry.id for each in second.log(1)] == ids
