"""Flash that format 1 wrote opens whole, can be played on, and syncs with its laptop."""

from pathlib import Path

from dicetower.campaign import catalog
from tests.support import stored_fixtures
from tests.support.pixel_checks import struck

player, laptop = stored_fixtures.player, stored_fixtures.laptop
FIXTURE = Path(__file__).resolve().parent.parent / "fixtures" / "handheld-1"
QUICK = ["1025", "1019", "1103", "1086", "1084", "1008", "1091", "984", "985", "1012"]
WAITING = ["1 damage", "2 damage", "Corrected", "Scar 3", "Abandoned", "Failure", "Undone"]
CUT_OFF = "Abandoned"


def test_the_party_the_history_and_the_last_choices_are_there(player):
    player.menu("Party")
    assert player.text()[:4] == [
        "Party  £10000 ▲8",
        "Ada  0 HP 10 STR",
        "Bram  0 HP 14 STR",
        "[Zoé  5 HP 7 STR]",
    ]
    player.pick("Bram", "Save")
    assert player.selected() == "Ability  ◀ CHA ▶"
    player.menu("History")
    assert player.text()[1:3] == ["[Zoé: Attack  Abandoned]", "Bram: CHA save  Failure"]
    assert struck(player) == ["Bailiff → Ada"] * 2
    player.press("right")
    assert [line.strip("[]").split()[-1] for line in player.text()[2:]] == QUICK[:4:-1]


def test_what_was_waiting_arrives_once_and_play_goes_on(player, laptop):
    player.hit("Ada", "Bailiff", 3)
    assert laptop.sync().hello.name == "handheld-7w5Mf"
    verdicts = [entry["verdict"] for entry in laptop.synced_log()]
    assert verdicts == ["Scar 3", "Edited", *QUICK, *WAITING, CUT_OFF, "2 damage"]
    assert player.sheet("Ada")["hp"] == 1
    assert "MemoryError" in laptop.read_notices()[0]


def test_the_campaign_that_it_had_left_is_there_too(player, laptop):
    catalog.use(catalog.by_name(laptop.database, "critical"))
    laptop.sync(move=True)
    player.menu("History")
    player.press("ok")
    assert player.text()[:2] == ["Zoé: Know-how 2", "CRIT SUCCESS"]
    assert player.table()[""]["hero_tokens"] == 1
