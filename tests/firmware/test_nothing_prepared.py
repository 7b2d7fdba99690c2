"""A handheld by itself: its own campaigns, characters, sheets and typed dice."""

import json

import pytest

from bench import account
from dicetower.bridge.conversation import NeedsConsent
from dicetower.campaign import shelf
from dicetower.campaign.database import scratch_database
from dicetower.campaign.party import export_party, import_party
from dicetower.sim.cable import sync
from eyes import large_type
from shared_rules.refusal import Refusal

NEW = {"critical": "Critical", "bastionland": "Bastionland", "exp": "EXP", "free": "Free play"}


def start(player, game):
    player.menu("Campaigns", "New: " + NEW[game])


@pytest.mark.parametrize("game", NEW)
def test_a_campaign_from_nothing_reaches_an_empty_laptop_whole(player, laptop, game):
    player.press("ok")
    start(player, game)
    player.press("ok")
    assert player.selected() == "Create"
    player.set_up("Table", "Create")
    player.set("Name", "Type…")
    player.press("ok")
    player.type("Pip")
    player.press("ok")
    player.do("Table", "Add foe", How_many=2)
    player.restart()
    assert laptop.sync().tally["adopted"] == 1
    log = [logged.entry.action for logged in laptop.campaign.log()]
    assert log == ["roll", "import", "create", "add-foe"]
    party = export_party(laptop.campaign)
    assert [sheet["side"] for sheet in party["characters"]] == ["pc", "npc", "npc"]
    assert (party["game"], party["characters"][0]["name"]) == (game, "Pip")
    assert player.table() == laptop.campaign.table()
    assert export_party(import_party(laptop.database, json.loads(json.dumps(party)), "B")) == party


def test_its_own_campaign_does_not_displace_the_laptops_nor_go_to_a_second_one(player, laptop):
    laptop.prepare("exp")
    start(player, "free")
    laptop.sync()
    assert [each.name for each in shelf.campaigns(laptop.database)] == ["exp", "Free play"]
    assert laptop.campaign.game == "exp"
    with scratch_database() as other:
        import_party(other, {"game": "exp", "characters": []}, "Other")
        with pytest.raises(NeedsConsent):
            sync(player, other)


def test_it_changes_campaign_by_itself_and_each_keeps_its_own_rolls(player, laptop):
    laptop.start("bastionland")
    debtors = laptop.campaign
    laptop.start("critical")
    player.menu("Campaigns", "bastionland")
    player.hit("Bailiff", "Ada", 3)
    player.menu("Campaigns", "critical")
    player.begin("Rook", "Check")
    player.enter(1)
    player.menu("Campaigns")
    assert player.text()[1:3] == ["bastionland  ▲1", "[critical  ▲1]"]
    assert [entry["action"] for entry in laptop.synced_log()] == ["check"]
    player.pick("bastionland")
    player.restart()
    assert player.sheet("Ada")["hp"] == 1
    laptop.sync()
    assert player.table() == debtors.table()


def test_a_connected_laptop_is_told_that_the_campaign_has_changed(player, laptop):
    laptop.start("bastionland")
    laptop.prepare("exp")
    conversation = laptop.sync(move=True)
    player.menu("Campaigns", "bastionland")
    player.hit("Bailiff", "Ada", 3)
    assert conversation.sync().position() == 2
    assert laptop.log() == []


@pytest.mark.parametrize(
    ("game", "action", "choices", "dice", "told"),
    [
        ("critical", "Check", {"Difficulty": 3, "Bonus": 2}, [1], "= 3 vs 3"),
        ("bastionland", "Save", {"Score": 12}, [12], "SUCCESS"),
        ("exp", "Task", {"Bonus": 5}, [4, 5], "= 50 vs 50"),
        ("exp", "Attribute", {"Bonus": 9}, [9], "= 18 vs 18"),
    ],
)
def test_a_roll_needs_no_sheet(player, game, action, choices, dice, told):
    start(player, game)
    player.begin("Table", action, **choices)
    player.enter(*dice)
    assert told in account(player)


def test_a_sheet_is_edited_as_one_entry(player, laptop):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit")
    player.set("HP", 2)
    player.pick("Weapons", "Add")
    player.type("Maul")
    player.seek("down", "^Damage")
    player.seek("right", "d10")
    player.seek("down", "^Blast")
    player.press("right", "back")
    player.pick("Sabre", "Remove it")
    player.press("back")
    player.pick("Conditions", "Deprived")
    player.press("back")
    laptop.edit("Ada", pounds=9)
    laptop.sync()
    player.press("back")
    assert large_type(player) == ["EDITED"]
    assert len(laptop.synced_log()) == 2
    wanted = {"hp": 2, "max_hp": 4, "pounds": 9, "conditions": ["deprived"]}
    wanted["weapons"] = [{"name": "Maul", "damage": "d10", "blast": True}]
    assert wanted.items() <= player.sheet("Ada").items()


def test_an_npcs_combat_table_is_edited(player, laptop):
    laptop.start("critical")
    player.menu("Party", "Mercenary", "Edit", "Combat table")
    player.set("Skull", 1)
    player.seek("down", "^Flame")
    player.press("right")
    player.seek("down", "^X")
    player.press("left", "back", "back")
    laptop.synced_log()
    assert player.sheet("Mercenary")["combat_table"] == {
        "X": "suppressive_fire",
        "skull": 1,
        "target": 2,
    }


def test_looking_at_the_editor_logs_nothing(player, laptop):
    laptop.start("critical")
    player.menu("Party", "Zoé", "Edit", "Equipment", "Glass-4", "Effect", "Bonus")
    player.menu()
    assert laptop.synced_log() == []


@pytest.mark.parametrize(("name", "cause"), [("", "cannot be empty"), ("bram", "already a char")])
def test_a_name_has_to_be_there_and_to_be_free(player, laptop, name, cause):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit", "Name")
    player.tap("Clear")
    player.type(name)
    assert cause in player.screen().replace("\n", " ")
    player.menu()
    assert laptop.synced_log() == []


def test_foes_are_refused_before_the_sheets_outgrow_a_sync(player, laptop):
    laptop.start("critical")
    for _ in range(30):
        player.do("Table", "Add foe", How_many=5)
        if "JOINED" not in player.screen():
            break
    assert "no room" in player.screen()
    assert len(laptop.synced_log()) > 5


def test_ordinary_dice_are_entered_by_number_and_say_what_they_stand_for(player, laptop):
    laptop.start("critical")
    player.menu("Party", "Table", "Settings")
    player.seek("down", "^Ordinary dice")
    player.press("right", "ok")
    player.begin("Rook", "Check")
    assert player.text()[1:4] == ["6 counts as 1", "1  2  3  4", "5  [6]  7  8"]
    player.enter(11)
    assert laptop.synced_log()[-1]["dice"][0]["face"] == 3


def test_a_dies_faces_are_edited_and_checked(player, laptop):
    laptop.start("critical")
    player.menu("Party", "Table", "Settings", "d8 faces")
    player.tap("Del")
    player.type("")
    assert "8" in player.screen()
    player.press("ok")
    player.type("9")
    player.press("back")
    player.begin("Rook", "Check", Hero_token="Yes")
    player.enter(1, 9)
    assert laptop.synced_log()[-1]["total"] == 12


def test_typed_notation_points_at_its_error_and_then_rolls(player):
    player.menu("Type dice")
    player.type("4d6k3+*2")
    assert player.text()[:2] == ["4d6k3+*2", "▲"]
    text, mark = player.reader.texts[:2]
    assert text.width - 12 <= mark.x <= text.width - 6
    player.press("ok", "back", "back")
    player.type("2")
    player.set("Dice", "Real")
    player.press("ok")
    player.enter(1, 5, 3, 6)
    assert large_type(player) == ["16"]


def test_generated_explosions_need_no_more_presses_and_have_a_limit(player, laptop):
    laptop.start("free")
    player.menu("Type dice")
    player.type("30d2!+d4")
    player.press("ok")
    assert len(laptop.synced_log()[0]["dice"]) > 31
    player.menu("Type dice")
    player.set("Roll", "Type…")
    player.press("ok")
    player.tap("Clear")
    player.type("140d2!")
    player.press("ok")
    assert "at most 150 dice" in player.screen().replace("\n", " ")
    assert laptop.synced_log()[1]["flags"] == ["abandoned"]


def test_a_roll_is_saved_for_a_character_and_offered_first(player, laptop):
    laptop.start("free")
    player.menu("Party", "Goblin", "Save roll")
    player.type("Bite")
    player.press("ok")
    player.type("4dF")
    player.press("ok")
    player.begin("Goblin", "Bite")
    player.enter(-1, 0, 1, 1)
    assert laptop.synced_log()[-1]["title"] == "Goblin: Bite"
    player.menu("Party", "Goblin")
    assert player.selected() == "Bite  4dF"


@pytest.mark.parametrize("where", ["handheld", "laptop"])
def test_foes_who_are_removed_give_their_room_back(player, laptop, where):
    laptop.start("critical")
    for _ in range(25):
        if where == "handheld":
            player.do("Table", "Add foe", How_many=10)
        else:
            laptop.do("add-foe", count="10")
        laptop.sync()
        for number in range(1, 11):
            laptop.edit(f"Foe {number}", wounds=3)
        laptop.sync()
        player.do("Table", "Remove fallen") if where == "handheld" else laptop.do("remove-fallen")
        laptop.sync()
    assert len(export_party(laptop.campaign)["characters"]) == 4
    assert len(player.table()) < 60 < len(laptop.campaign.table())


def test_an_undo_never_makes_two_of_one_name(player, laptop):
    laptop.start("free")
    player.do("Goblin", "Remove")
    laptop.sync()
    laptop.do("add-foe", name="goblin")
    laptop.sync()
    with pytest.raises(Refusal, match="Rename that one"):
        laptop.campaign.undo(laptop.log()[0]["id"])
    player.menu("History")
    player.press("down", "ok", "ok", "ok")
    assert "Rename that one first" in player.screen().replace("\n", " ")
    assert len(laptop.synced_log()) == 2


def test_with_no_laptop_an_undo_that_would_wait_for_one_is_refused(player):
    start(player, "free")
    player.do("Table", "Add foe")
    player.do("Foe 1", "Damage")
    player.menu("History")
    player.press("down", "ok", "ok", "ok")
    assert "Undo those first" in player.screen().replace("\n", " ")


def test_an_edited_list_keeps_what_a_sync_added_meanwhile(player, laptop):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit", "Weapons", "Add")
    player.type("Maul")
    laptop.do("carry", who="Ada", item="Pike", damage="d8")
    laptop.sync()
    player.menu()
    assert [each["name"] for each in player.sheet("Ada")["weapons"]] == ["Sabre", "Maul", "Pike"]


@pytest.mark.parametrize("depth", [1, 2, 3], ids=["menu", "form", "dice"])
@pytest.mark.parametrize("way", ["undo", "remove"])
def test_a_character_who_goes_while_on_screen_is_no_error(player, laptop, way, depth):
    laptop.start("bastionland")
    laptop.do("add-foe", hp="3")
    laptop.sync()
    player.set_up("Foe 1", "Attack", Dice="Real")
    player.press(*{1: ["back"], 2: [], 3: ["ok"]}[depth])
    laptop.campaign.undo() if way == "undo" else laptop.do("remove", who="Foe 1")
    laptop.sync()
    player.press(*["ok"] * (depth == 3))
    assert "no longer at the table" in player.screen().replace("\n", " ")
    player.menu()
    assert player.sheet("Ada")["hp"] == 4


def test_a_full_handheld_says_why_it_starts_no_campaign(player, laptop):
    laptop.start("exp")
    player.menu("Campaigns")
    player.flash.capacity, player.stored().ledger.full = 0, True
    player.pick("New: Free play")
    assert "is full" in player.screen()
