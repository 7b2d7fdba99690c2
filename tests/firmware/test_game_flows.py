"""The central roll of each game, from button presses to pixels and to the laptop's log."""

import pytest

from tests.support.pixel_checks import large_type
from tests.support.simulated_pair import account, faces


@pytest.mark.parametrize(
    ("face", "difficulty", "verdict", "why", "tokens"),
    [
        (2, 2, "CRIT SUCCESS", "2 +1 Physical +1 Combat = 4 vs 2", 2),
        (0, 2, "SUCCESS", "0 +1 Physical +1 Combat = 2 vs 2", 2),
        (1, 4, "FAILURE", "1 +1 Physical +1 Combat = 3 vs 4", 2),
        ("X", 2, "CRIT FAILURE", "Hero tokens 2→3", 3),
    ],
)
def test_a_critical_check(player, laptop, face, difficulty, verdict, why, tokens):
    laptop.start("critical")
    player.begin("Rook", "Check", Skill="Combat", Difficulty=difficulty)
    assert "X  0  [1]  2  3" in player.text()
    player.enter(face)
    assert large_type(player) == [verdict]
    assert why in account(player)
    assert faces(laptop.synced_log()[0]) == [(12, face, "entered")]
    assert player.table()[""]["hero_tokens"] == tokens


def test_hero_tokens_add_a_d8_and_run_out(player, laptop):
    laptop.start("critical")
    for left in (1, 0):
        player.begin("Imre", "Check", Difficulty=5, Hero_token="Yes")
        player.enter(1, 4)
        assert large_type(player) == ["SUCCESS"]
        assert f"1 +4 D8 = 5 vs 5 Hero tokens {left + 1}→{left}" in account(player)
    player.begin("Imre", "Check", Hero_token="Yes")
    assert player.screen() == "There is no Hero token left."
    player.press("ok")
    assert player.selected() == "Hero token  ◀ Yes ▶"
    assert len(laptop.synced_log()) == 2


def test_equipment_offers_a_reroll_once_the_dice_are_seen(player, laptop):
    laptop.start("critical")
    player.begin("Zoé", "Check", Skill="Know-how")
    player.enter("X")
    player.pick("Reroll D12")
    player.enter(1)
    assert large_type(player) == ["SUCCESS"]
    (entry,) = laptop.synced_log()
    assert [(die["face"], die["counted"]) for die in entry["dice"]] == [("X", False), (1, True)]


@pytest.mark.parametrize(("face", "verdict"), [(13, "SUCCESS"), (14, "FAILURE")])
def test_a_bastionland_save(player, laptop, face, verdict):
    laptop.start("bastionland")
    player.begin("Ada", "Save", Ability="DEX")
    player.enter(face)
    assert large_type(player) == [verdict]
    assert "DEX 13" in account(player)
    assert laptop.synced_log()[0]["outcome"] == verdict.lower()


@pytest.mark.parametrize(
    ("dice", "verdict", "told", "left"),
    [
        ([1], "NO DAMAGE", "1 -1 armor = 0 damage", {"hp": 3, "str": 14}),
        ([3], "2 DAMAGE", "Bram: HP 3→1", {"hp": 1, "str": 14}),
        ([4], "SCAR 3", "Scars +3", {"hp": 0, "str": 14, "scars": [3]}),
        ([8, 10], "WOUNDED", "10 ≤ STR 10", {"hp": 0, "str": 10}),
        ([8, 11], "CRIT DAMAGE", "STR 14→10", {"str": 10, "conditions": ["critical_damage"]}),
    ],
)
def test_a_bastionland_attack(player, laptop, dice, verdict, told, left):
    laptop.start("bastionland")
    player.hit("Bailiff", "Bram", *dice)
    assert large_type(player) == [verdict]
    assert told in account(player)
    assert left.items() <= player.sheet("Bram").items()
    assert [die["face"] for die in laptop.synced_log()[0]["dice"]] == dice


def test_a_generated_attack_can_have_a_real_save(player, laptop):
    laptop.start("bastionland")
    laptop.edit("Bram", hp=0, armor=0)
    laptop.sync()
    player.begin("Bailiff", "Attack", Dice="Auto", Target="Bram")
    assert player.selected() == "Roll it"
    player.enter(1)
    assert large_type(player) == ["WOUNDED"]
    sources = [(sides, source) for sides, _, source in faces(laptop.synced_log()[-1])]
    assert sources == [(8, "generated"), (20, "entered")]


@pytest.mark.parametrize(
    ("digits", "verdict", "why"),
    [
        ("30", "SUCCESS", "30 +20 bonus = 50 vs 50"),
        ("29", "FAILURE", "29 +20 bonus = 49 vs 50"),
        ("01", "CRIT FAIL", "01 fails"),
        ("42", "WEIRD GOOD", "42 +20 bonus = 62 vs 50"),
        ("0015", "SUCCESS", "100 +15 d100 +20 bonus = 135 vs 50"),
    ],
)
def test_an_exp_task(player, laptop, digits, verdict, why):
    laptop.start("exp")
    player.begin("Tansy", "Task", Bonus=20)
    player.enter(*digits)
    assert [words.replace("ICAL", "") for words in large_type(player)] == [verdict]
    assert why in account(player)
    assert len(laptop.synced_log()) == 1


def test_ok_repeats_a_roll_that_changed_nothing(player, laptop):
    laptop.start("bastionland")
    player.begin("Ada", "Save", Dice="Auto")
    player.press("ok", "ok", "ok")
    assert [entry["title"] for entry in laptop.synced_log()] == ["Ada: STR save"] * 4


@pytest.mark.parametrize("face", [1, 3], ids=["stopped by armor", "damage"])
def test_ok_after_an_attack_moves_to_the_next_seat(player, laptop, face):
    laptop.start("bastionland")
    player.hit("Ada", "Bailiff", face)
    player.press("ok")
    assert player.selected().startswith("Bram")
    assert len(laptop.synced_log()) == 1


def test_ok_never_spends_a_second_token(player, laptop):
    laptop.start("critical")
    player.begin("Rook", "Check", Dice="Auto", Hero_token="Yes")
    player.press("ok")
    assert player.selected().startswith("Zoé")
    player.pick("Rook", "Check", "Athletics")
    assert "Hero token  No" in player.text()
    assert len(laptop.synced_log()) == 1


def test_right_hands_the_same_roll_to_the_next_seat_that_can_act(player, laptop):
    laptop.start("bastionland")
    laptop.edit("Bram", conditions=["dead"])
    laptop.sync()
    player.begin("Ada", "Save", Ability="CHA")
    player.enter(5)
    assert player.text()[-1].endswith("Zoé ▶")
    player.press("right", "ok")
    player.enter(16)
    assert laptop.synced_log()[-1]["text"].startswith("Zoé: CHA save | Failure")


@pytest.mark.parametrize("skill", ["Combat", "-"])
def test_a_checks_attribute_is_handed_on_and_kept_until_the_skill_changes(player, laptop, skill):
    laptop.start("critical")
    player.begin("Rook", "Check", Skill=skill, Attribute="Dexterity")
    player.enter(1)
    player.press("right", "ok", *["ok"] * (skill != "-"))
    player.enter(2)
    assert "2 +1 Dexterity = 3 vs 2" in account(player)
    player.set_up("Rook", "Check")
    player.seek("down", "^Attribute")
    assert player.selected() == "Attribute  ◀ Dexterity ▶"
    player.set("Skill", "Stealth")
    player.seek("down", "^Attribute")
    assert player.selected() == "Attribute  ◀ - ▶"


def test_a_tasks_target_is_handed_on_but_not_its_bonus(player, laptop):
    laptop.start("exp")
    player.begin("Unit 7", "Task", Bonus=10)
    player.enter(5, 5)
    player.begin("Tansy", "Task", Needs=70, Bonus=40)
    player.enter(5, 5)
    player.press("right", "ok")
    player.enter(6, 0)
    assert "60 +10 bonus = 70 vs 70" in account(player)


def test_those_who_ganged_up_are_not_the_next_seat(player, laptop):
    laptop.start("bastionland")
    player.begin("Ada", "Attack", With="Bram")
    player.enter(2, 3)
    assert "Zoé ▶" in account(player)
    player.press("ok")
    assert player.selected().startswith("Zoé")


@pytest.mark.parametrize("pause_ms", [0, 2000])
def test_each_character_is_offered_their_last_choices_after_a_restart(player, laptop, pause_ms):
    laptop.start("critical")
    player.begin("Rook", "Check", Skill="Driving", Difficulty=4)
    player.enter(1)
    player.begin("Imre", "Check", Dice="Auto", Skill="Empathy", Difficulty=2)
    player.wait(pause_ms)
    player.restart()
    player.set_up("Rook", "Check")
    assert player.text()[1:4] == ["Dice  Real", "Skill  Driving", "[Difficulty  ◀ Very hard 4 ▶]"]
    player.set_up("Imre", "Check")
    assert player.text()[1:4] == ["Dice  Auto", "Skill  Empathy", "[Difficulty  ◀ Medium 2 ▶]"]


def test_a_fallen_target_is_not_offered_again(player, laptop):
    laptop.start("bastionland")
    player.hit("Ada", "Mock Heron", 6, 20)
    player.menu("Party", "Ada", "Attack")
    assert player.selected() == "Target  ◀ Bailiff ▶"


def test_the_party_and_a_sheet(player, laptop):
    laptop.start("bastionland")
    player.menu("Party")
    assert player.text()[:3] == ["Party  £10000", "[Ada  4 HP 10 STR]", "Bram  3 HP 14 STR"]
    player.press("down", "right")
    assert "Armor 1" in player.screen()
    assert "Weapons: Musket d8" in player.screen()


@pytest.mark.parametrize(
    ("game", "who", "action", "label", "value", "dice"),
    [
        ("bastionland", "Bram", "Attack", "In melee", "Yes", [1]),
        ("exp", "Tansy", "Attack", "Damage", "d4", [0, 0, 2]),
        ("critical", "Rook", "Check", "Attribute", "Mental", [1]),
    ],
)
def test_what_is_carried_over_is_on_the_first_screen(
    player, laptop, game, who, action, label, value, dice
):
    laptop.start(game)
    player.begin(who, action, **{label: value})
    player.enter(*dice)
    player.set_up(who, action)
    assert f"{label}  {value}" in player.text()


def test_a_bonus_that_is_set_up_for_everyone_goes_to_each(player, laptop):
    laptop.start("critical")
    player.begin("Everyone", "Check", Skill="Empathy", Bonus=2)
    for _ in range(3):
        player.enter(1)
        player.press("ok")
    assert [entry["total"] for entry in laptop.synced_log()] == [3, 3, 4]


def test_long_names_on_a_form_keep_their_numbers(player, laptop):
    laptop.start("exp")
    laptop.do("add-foe", name="Corporate Security Guard", count="2")
    laptop.sync()
    player.set_up("Tansy", "Attack")
    player.press("right", "right")
    assert player.selected().endswith("…2 ▶")


@pytest.mark.parametrize(
    ("game", "who", "action"),
    [
        ("bastionland", "Table", "Save"),
        ("bastionland", "Ada", "Damage"),
        ("exp", "Table", "Attack"),
    ],
)
def test_a_form_can_be_played_as_it_opens(player, laptop, game, who, action):
    laptop.start(game)
    player.do(who, action)
    assert large_type(player)
