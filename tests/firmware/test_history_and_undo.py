"""History, undo, corrections and abandoned rolls on the handheld."""

import pytest

from tests.support.pixel_checks import large_type, struck
from tests.support.simulated_pair import faces


@pytest.fixture(autouse=True)
def _bastionland(laptop):
    laptop.start("bastionland")


def health(player, name):
    return player.sheet(name)["hp"], player.sheet(name)["str"]


def test_history_pages_through_every_roll_newest_first(player, laptop):
    totals = []
    for _ in range(150):  # More than one file of the journal holds.
        player.press("ok")
        totals += large_type(player)
    player.menu("History")
    listed = []
    for _ in range(25):
        listed += [line.strip("[]").split()[-1] for line in player.text()[1:]]
        player.press("right")
    assert listed == totals[::-1]
    player.press(*["left"] * 24, "down", "ok")
    assert large_type(player) == [totals[-2]]


def test_undo_asks_first_and_then_restores_the_sheet(player, laptop):
    player.hit("Bailiff", "Ada", 7, 20)
    player.menu("Undo last")
    player.press("back")
    assert health(player, "Ada") == (0, 7)
    player.press("ok", "ok")
    assert large_type(player) == ["UNDONE"]
    assert health(player, "Ada") == (4, 10)
    assert "conditions" not in player.sheet("Ada")
    player.menu("History")
    assert struck(player) == ["Bailiff → Ada"]
    assert [entry["undone"] for entry in laptop.synced_log()] == [True, False]


def test_undo_goes_further_back_until_nothing_is_left(player, laptop):
    player.hit("Bailiff", "Ada", 1)
    player.hit("Bailiff", "Ada", 2)
    for hp in (3, 4):
        player.menu("Undo last")
        player.press("ok")
        assert health(player, "Ada") == (hp, 10)
    player.menu("Undo last")
    assert player.screen() == "There is nothing to undo."
    assert len(laptop.synced_log()) == 4


def test_an_undo_that_others_built_on_waits_for_the_laptop(player, laptop):
    player.hit("Bailiff", "Ada", 1)
    player.hit("Bailiff", "Ada", 2)
    player.menu("History")
    player.press("down", "ok", "ok")
    player.pick("Undo")
    assert "Waiting for the laptop" in player.screen()
    assert health(player, "Ada") == (1, 10)
    laptop.synced_log()
    assert health(player, "Ada") == (2, 10)


def test_the_handheld_undoes_what_the_laptop_did(player, laptop):
    laptop.do("attack", "3", who="Bailiff", target="Ada")
    laptop.sync()
    player.menu("Undo last")
    assert large_type(player) == ["3 DAMAGE"]
    player.press("ok")
    assert health(player, "Ada") == (4, 10)
    assert laptop.synced_log()[0]["undone"]


def test_an_undo_on_the_laptop_strikes_the_roll_through(player, laptop):
    player.hit("Bailiff", "Ada", 3)
    player.menu("History")
    laptop.sync()
    assert struck(player) == []
    laptop.campaign.undo()
    laptop.sync()
    assert struck(player) == ["Bailiff → Ada"]


@pytest.mark.parametrize("since", [59, 60, 61, 100])
def test_an_undo_is_heard_of_however_much_has_happened_since(player, laptop, since):
    player.hit("Bailiff", "Ada", 3)
    laptop.sync()
    laptop.campaign.undo()
    for _ in range(since):
        laptop.do("save", who="Bram", ability="dex")
    laptop.sync()
    player.menu("History")
    player.press(*["right"] * 11)
    assert struck(player) == ["Bailiff → Ada"]


def test_a_face_is_corrected_without_entering_the_others_again(player, laptop):
    player.hit("Zoé", "Mock Heron", 2, 6, 15)
    player.press("left")
    player.pick("Change 6")
    player.enter(5)
    assert large_type(player) == ["CRIT DAMAGE"]
    assert health(player, "Mock Heron") == (0, 4)
    wrong, undo, right = laptop.synced_log()
    assert (wrong["undone"], undo["verdict"], right["undone"]) == (True, "Corrected", False)
    assert [die["face"] for die in right["dice"]] == [2, 5, 15]


def test_a_correction_asks_for_a_die_that_has_become_due(player, laptop):
    player.hit("Bailiff", "Ada", 2)
    player.press("left", "ok")
    player.enter(6)
    assert "6 damage: STR save!" in player.text()
    player.enter(3)
    assert health(player, "Ada") == (0, 8)
    assert len(laptop.synced_log()) == 3


def test_a_correction_gives_nobody_another_targets_die(player, laptop):
    laptop.edit("Ada", weapons=[{"name": "Bomb", "damage": "d8", "blast": True}])
    laptop.sync()
    player.begin("Ada", "Attack", Target="Bailiff", **{"  and": "Mock Heron"})
    player.enter(8, 19, 5, 2)
    player.press("left")
    player.pick("Change 8")
    player.enter(2)
    assert (health(player, "Bailiff"), health(player, "Mock Heron")) == ((4, 12), (0, 4))
    assert "conditions" not in player.sheet("Mock Heron")
    player.press("left")
    player.pick("Change 19")
    assert player.screen().replace("\n", " ") == "That die plays no part in the roll."
    assert len(laptop.synced_log()) == 4


def correct_oldest(player, *faces):
    player.menu("History")
    player.press(*["down"] * 5, "ok", "ok", "ok")
    player.enter(*faces)


@pytest.mark.parametrize("where", ["handheld", "laptop"])
def test_a_corrected_save_is_against_the_score_of_its_time(player, laptop, where):
    player.begin("Ada", "Save")
    player.enter(8)
    if where == "handheld":
        player.hit("Bailiff", "Ada", 8, 1)
    else:
        laptop.sync()
        laptop.edit("Ada", hp=0, str=6)
        laptop.sync()
    correct_oldest(player, 7)
    assert player.text()[1:3] == ["SUCCESS", "7 ≤ STR 10"]
    assert health(player, "Ada") == (0, 6)
    assert len(laptop.synced_log()) == 4


def test_a_corrected_attack_has_the_weapon_of_its_time(player, laptop):
    player.hit("Ada", "Bailiff", 5)
    laptop.sync()
    laptop.edit("Ada", weapons=[{"name": "Axe", "damage": "d8"}])
    laptop.sync()
    correct_oldest(player, 3)
    assert faces(laptop.synced_log()[-1]) == [(6, 3, "entered")]
    assert health(player, "Bailiff") == (3, 12)


def test_a_correction_that_would_cross_a_later_hit_is_refused(player, laptop):
    player.hit("Ada", "Bailiff", 1)
    player.hit("Bram", "Bailiff", 6)
    correct_oldest(player, 3)
    assert "Undo those first" in player.screen().replace("\n", " ")
    assert len(laptop.synced_log()) == 2


def test_a_choice_that_was_made_on_the_wrong_face_is_offered_again(player, laptop):
    laptop.start("critical")
    player.begin("Zoé", "Check", Skill="Know-how")
    player.enter(1)
    player.pick("Keep it")
    player.press("left", "ok")
    player.enter("X")
    assert "Reroll D12 (X)" in player.text()


def test_the_same_face_again_is_no_correction(player, laptop):
    player.hit("Bailiff", "Ada", 2)
    correct_oldest(player, 2)
    assert len(laptop.synced_log()) == 1


def test_back_in_the_middle_of_a_correction_asks_first(player, laptop):
    player.hit("Bailiff", "Ada", 2)
    correct_oldest(player, 6)
    player.press("back")
    assert player.text()[1:] == ["[Carry on]", "Keep the old roll  back"]
    player.press("back")
    assert len(laptop.synced_log()) == 1


def test_a_result_that_is_showing_says_when_the_tracker_undoes_it(player, laptop):
    player.hit("Bailiff", "Ada", 2)
    laptop.sync()
    laptop.campaign.undo()
    laptop.sync()
    assert "Undone." in player.text()
    assert "fix" not in player.screen()


def test_leaving_a_correction_leaves_the_roll_standing(player, laptop):
    player.hit("Bailiff", "Ada", 2)
    player.press("left", "ok", "back")
    assert health(player, "Ada") == (2, 10)
    assert [entry["undone"] for entry in laptop.synced_log()] == [False]


def test_a_roll_that_others_built_on_is_not_corrected(player, laptop):
    player.hit("Bailiff", "Ada", 1)
    player.hit("Bailiff", "Ada", 2)
    player.menu("History")
    player.press("down", "ok", "ok", "ok")
    assert "Undo those first" in player.screen().replace("\n", " ")
    assert len(laptop.synced_log()) == 2


def test_a_generated_die_cannot_be_changed(player):
    player.begin("Ada", "Save", Dice="Auto")
    player.press("left")
    assert player.text()[1:] == ["[Undo]"]


def test_a_face_is_corrected_in_the_middle_of_a_roll(player, laptop):
    player.hit("Zoé", "Bailiff", 6)
    player.press("back")
    player.pick("Change 6")
    player.enter(1, 3)
    (entry,) = laptop.synced_log()
    assert faces(entry) == [(6, 1, "entered"), (6, 3, "entered")]


def test_abandoning_a_roll_after_its_dice_leaves_a_line_and_no_change(player, laptop):
    player.hit("Bailiff", "Ada", 8)
    player.press("back", "back")
    assert health(player, "Ada") == (4, 10)
    assert player.selected() == "Target  ◀ Ada ▶"
    (entry,) = laptop.synced_log()
    assert (entry["flags"], faces(entry)) == (["abandoned"], [(8, 8, "entered")])


def test_backing_out_before_any_die_leaves_nothing(player, laptop):
    player.begin("Ada", "Save")
    player.press("back")
    assert laptop.synced_log() == []
