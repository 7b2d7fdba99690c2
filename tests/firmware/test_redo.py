"""Any undo can be taken back on the handheld, and the laptop agrees."""

from dicetower.play.conflicts import open_conflicts
from shared_rules.state.sheets import seated
from tests.support.pixel_checks import large_type, struck


def undo(player):
    player.menu("Undo last")
    player.press("ok")


def redo(player):
    player.menu("Redo")
    player.press("ok")


def said(player):
    return player.screen().replace("\n", " ")


def test_undos_are_taken_back_newest_first(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 1)
    player.hit("Bailiff", "Ada", 2)
    undo(player)
    undo(player)
    for hp in (3, 1):
        redo(player)
        assert (large_type(player), player.sheet("Ada")["hp"]) == (["REDONE"], hp)
        player.restart()
    player.menu("Redo")
    assert "no undo to take back" in said(player)
    undo(player)
    assert player.sheet("Ada")["hp"] == 3
    assert [entry["undone"] for entry in laptop.synced_log()[:2]] == [False, True]
    assert open_conflicts(laptop.campaign) == []


def test_history_redoes_an_entry_and_follows_the_laptop(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 3)
    undo(player)
    player.menu("History")
    assert len(struck(player)) == 1
    player.press("ok", "ok", "ok", "ok")
    assert (struck(player), player.sheet("Ada")["hp"]) == ([], 1)
    laptop.sync()
    for change, lines in ((laptop.campaign.undo, 1), (laptop.campaign.redo, 0)):
        change()
        laptop.sync()
        assert len(struck(player)) == lines


def test_the_laptops_undo_is_redone_on_the_handheld(player, laptop):
    laptop.start("bastionland")
    laptop.do("attack", "3", who="Bailiff", target="Ada")
    laptop.campaign.undo()
    laptop.sync()
    redo(player)
    assert player.sheet("Ada")["hp"] == 1
    assert not laptop.synced_log()[0]["undone"]


def test_a_redo_that_later_changes_depend_on_waits_for_the_laptop(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 1)
    undo(player)
    player.hit("Bailiff", "Ada", 2)
    redo(player)
    assert "Waiting for the laptop" in said(player)
    laptop.synced_log()
    assert player.sheet("Ada")["hp"] == 1


def test_a_corrected_roll_is_not_redone(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 1)
    player.press("left")
    player.pick("Change 1")
    player.enter(2)
    player.menu("Redo")
    assert "no undo to take back" in said(player)
    player.menu("History")
    player.press("down", "ok", "ok", "ok")
    assert "has been corrected" in said(player)
    assert player.sheet("Ada")["hp"] == 2


def test_undoing_a_newcomer_asks_and_redo_brings_their_edits_back(player, laptop):
    laptop.start("free")
    count = len(seated(player.table()))
    player.do("Table", "Add foe")
    player.do("Foe 1", "Damage")
    sheet = player.sheet("Foe 1")
    player.menu("History")
    player.press("down", "ok", "ok")
    player.pick("Undo")
    assert "This removes Foe 1" in said(player)
    assert len(laptop.synced_log()) == 2
    player.press("ok")
    laptop.sync()
    assert len(seated(player.table())) == count
    redo(player)
    laptop.synced_log()
    assert player.sheet("Foe 1") == sheet
