"""A handheld that goes round the table, with the GM's screens behind a code."""

import pytest
from secret_table import LURKER, WEAKNESS, asks_for_code, rows, secret_party, share, unlocked

from tests.support.button_driver import CODE
from tests.support.simulated_pair import account

WRONG = (*CODE[:-1], "ok")


@pytest.fixture(autouse=True)
def _shared(player, laptop):
    laptop.start("critical", secret_party("critical"))
    share(player)


def unlock(player):
    player.menu("Unlock")
    player.press(*CODE, "ok")
    assert unlocked(player)


def test_any_pc_or_ally_plays_without_the_code(player):
    for who in ("Zoé", "Guide", "Everyone"):
        player.begin(who, "Check")
        player.enter(3)
        assert "SUCCESS" in player.screen() or "FAILURE" in player.screen()
    assert not unlocked(player)


@pytest.mark.parametrize(
    ("way", "title"),
    [
        (("Party", "Table"), "Table"),
        (("Party", "Mercenary"), "Mercenary"),
        (("Party", "Rook", "Remove"), "Rook: Remove"),
        (("Party", "Guide", "NPC attack"), "Guide: NPC"),
        (("Campaigns",), "Campaigns"),
        (("Handheld",), "Handheld"),
    ],
)
def test_the_gms_screens_ask_for_the_code_and_carry_on(player, way, title):
    player.menu(*way)
    assert asks_for_code(player)
    player.press("back")
    assert way[-1] in player.selected()
    player.press("ok", *CODE, "ok")
    assert player.text()[0].startswith(title)
    assert unlocked(player)
    player.press("back")
    assert way[-1] in player.selected()


def test_a_foes_sheet_lacks_its_weakness_and_editing_it_asks(player):
    player.menu("Party")
    player.seek("down", "Mercenary")
    player.press("right")
    assert "Health 3" in player.screen().replace("\u00a0", " ")
    assert "Weakness" not in player.screen()
    player.press("ok", *CODE, "ok")
    assert "Weakness" in rows(player)
    player.press("back", "right")
    assert WEAKNESS in player.screen()


def test_the_code_is_dots_and_a_wrong_one_looks_the_same_until_ok(player):
    seen = []
    for keys in (CODE, ["left"] * len(CODE)):
        player.menu("Unlock")
        player.press(*keys)
        seen.append(player.pixels())
        assert player.screen().count("●") == len(CODE)
        player.press(*["back"] * len(CODE))
    assert seen[0] == seen[1]


def test_wrong_codes_are_slowed_down(player):
    player.menu("Unlock")
    player.press(*WRONG * 2)
    assert "Wait" not in player.screen()
    player.press(*WRONG, "back", "ok", *CODE, "ok")
    assert "Wait" in player.screen()
    player.wait(10_000)
    assert "Wait" not in player.screen()
    player.press(*WRONG)
    player.wait(15_000)
    assert "Wait" in player.screen()
    player.wait(5_000)
    player.press(*CODE, "ok")
    assert unlocked(player)


def test_it_locks_from_the_menu_and_at_a_start(player):
    unlock(player)
    assert player.text()[1] == "[Lock]"
    player.press("ok")
    assert not unlocked(player)
    unlock(player)
    player.restart()
    player.menu("Party", "Table")
    assert asks_for_code(player)


@pytest.mark.parametrize("way", [(), ("Party",), ("Quick roll",)])
def test_it_locks_when_left_alone_between_rolls(player, way):
    unlock(player)
    player.menu(*way)
    player.wait(19_000)
    player.press("right" if way != ("Party",) else "left")
    player.wait(19_000)
    assert unlocked(player)
    assert (LURKER in player.screen()) == (way == ("Party",))
    player.wait(1_000)
    assert not unlocked(player)
    assert LURKER not in player.screen()


def test_it_does_not_lock_in_the_middle_of_the_gms_roll(player):
    unlock(player)
    player.begin("Mercenary", "NPC attack")
    player.wait(60_000)
    player.enter("target")
    assert "The GM's dice" in account(player)


def test_the_gms_entries_are_out_of_the_history_and_undoing_one_asks(player):
    player.do("Rook", "Damage")
    unlock(player)
    player.do(LURKER, "Remove")
    player.begin("Mercenary", "NPC attack", Target="Zoé")
    player.enter("target")
    player.menu("Lock", "History")
    assert [line.strip("[")[:4] for line in player.text()[1:] if "Import" not in line] == ["Rook"]
    player.menu("Undo last")
    assert asks_for_code(player)
    player.press(*CODE, "ok", "ok")
    assert not player.sheet("Zoé").get("wounds")


def test_a_hidden_foe_that_is_removed_here_stays_hidden_as_on_the_laptop(player, laptop):
    unlock(player)
    player.do(LURKER, "Remove")
    here = dict(player.table())
    laptop.sync()
    assert here == laptop.campaign.table()


def test_a_public_entry_of_the_gms_can_be_read_but_not_undone(player):
    unlock(player)
    player.do("Mercenary", "Damage")
    player.menu("Lock", "History")
    player.press("ok")
    assert player.text()[0].startswith("Mercenary")
    player.press("ok")
    assert asks_for_code(player)


@pytest.mark.parametrize("resumed", [True, False])
def test_a_restart_does_not_resume_a_secret_roll_in_the_open(player, laptop, resumed):
    unlock(player)
    player.begin("Table", "GM roll", **{"How many": 2})
    player.enter(player.selected())
    player.restart()
    assert asks_for_code(player)
    if resumed:
        player.press(*CODE, "ok")
        player.enter(player.selected())
    else:
        player.press("back")
    assert [len(entry["dice"]) for entry in laptop.synced_log()] == [2 if resumed else 1]


def test_hiding_someone_on_the_laptop_closes_what_shows_them(player, laptop):
    player.hit("Rook", "Mercenary", 3)
    assert "Merc" in account(player)
    laptop.sync()
    laptop.edit("Mercenary", hidden=True)
    laptop.sync()
    assert player.screen().startswith("The GM has changed")
    player.menu("History")
    assert "Rook" not in player.screen()


def test_becoming_the_gms_closes_the_code(player):
    player.menu("Party", "Table")
    player.stored().assign({"role": "gm"})
    player.wait()
    assert LURKER in player.screen()


def test_one_that_was_shared_with_no_code_asks_for_a_new_one(player):
    player.stored().assign({"code": ""})
    player.menu("Party", "Table")
    assert player.text()[0].startswith("New code")
    player.press(*CODE, "ok", *CODE, "ok")
    assert player.text()[0].startswith("Table")
