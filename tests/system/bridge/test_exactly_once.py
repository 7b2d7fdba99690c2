"""Rolls reach the laptop once, and edits reach the handheld, whatever happens in between."""

import random
from contextlib import suppress

import pytest

from dicetower.bridge.requests import LinkError
from dicetower.bridge.sync_session import SyncSession
from dicetower.sim.cable import Cable
from shared_rules.engine.definitions import GAMES
from tests.support.heavy_session import full_table
from tests.support.pixel_checks import large_type
from tests.support.simulated_pair import WatchedPlayer


class BadCable(Cable):
    """Calls `mishap` before each frame; what that returns says what becomes of the frame."""

    def __init__(self, handheld, mishap):
        super().__init__(handheld)
        self.mishap = mishap

    def write(self, data):
        match self.mishap():
            case "lost":
                pass
            case "garbled":
                super().write(data[:9] + b"!" + data[10:])
            case "doubled":
                super().write(data)
                super().write(data)
            case "answer lost":
                self.handheld.talk(data)
            case "boot text":
                self.handheld.board.port.write(b"ets Jun  8 2016\r\nrst:0x1 ~ boot:0x13")
                super().write(data)
            case "laptop killed":
                self.handheld.talk(data)
                raise LinkError("killed")
            case _:
                super().write(data)


def roll(player):
    if not player.text()[0].startswith("Quick roll"):
        player.menu("Quick roll")
    player.press("ok")
    return int(*large_type(player))


def totals(laptop):
    return [entry["total"] for entry in laptop.synced_log() if entry["action"] == "roll"]


def test_rolls_from_before_the_first_sync_join_the_current_campaign(player, laptop):
    shown = [roll(player) for _ in range(3)]
    player.restart()
    shown.append(roll(player))
    laptop.prepare("critical")
    assert laptop.sync().tally["received"] == 4
    assert laptop.sync().tally["received"] == 0
    assert totals(laptop) == shown
    assert {entry["origin"] for entry in laptop.log()} == {laptop.sync().hello.name}


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["restart", "roll", "laptop killed", "answer lost"])
@pytest.mark.parametrize("frame", range(10))
def test_a_mishap_at_each_frame_of_a_sync(player, laptop, mishap, frame):
    laptop.start("bastionland")
    player.hit("Bailiff", "Zoé", 2)
    shown = [roll(player) for _ in range(24)]
    laptop.edit("Ada", hp=1)
    plan = [None] * frame + [mishap]

    def happen():
        event = plan.pop(0) if plan else None
        if event == "restart":
            player.restart()
        elif event == "roll":
            shown.append(roll(player))
        return event

    with suppress(LinkError):
        SyncSession(BadCable(player, happen).wire(), laptop.database).sync()
    assert not plan
    assert totals(laptop) == shown
    assert (player.sheet("Ada")["hp"], player.sheet("Zoé")["hp"]) == (1, 4)
    player.menu("History")
    assert player.screen().count("Edited") == 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_an_evening_on_a_bad_cable(player, laptop, seed):
    rng = random.Random(seed)
    laptop.prepare("bastionland")
    shown = []
    events = ["lost", "garbled", "doubled", "answer lost", "boot text"] * 2 + [None] * 30
    events += ["laptop killed", "restart", "roll", "edit"]

    def happen():
        event = rng.choice(events)
        if event == "restart":
            player.restart()
        elif event == "roll":
            shown.append(roll(player))
        elif event == "edit":
            laptop.edit("Bram", pounds=rng.randrange(99))
        return event

    for _ in range(30):
        shown += [roll(player) for _ in range(rng.randrange(6))]
        player.wait(rng.choice([0, 2000]))
        session = SyncSession(BadCable(player, happen).wire(), laptop.database)
        with suppress(LinkError):
            session.sync()
            shown.append(roll(player))
            session.sync()
    assert totals(laptop) == shown


def test_a_roll_nudges_a_laptop_that_is_listening(player, laptop):
    laptop.prepare("exp")
    wire = Cable(player).wire()
    SyncSession(wire, laptop.database).sync()
    assert player.text()[0].endswith("●")
    assert not wire.nudged()
    roll(player)
    assert wire.nudged()
    player.wait(1000)
    assert player.text()[0].endswith("▲1")


def test_an_edit_appears_on_the_screen_that_is_showing(player, laptop):
    laptop.start("bastionland")
    player.menu("Party")
    laptop.edit("Ada", name="Adèle", hp=2)
    laptop.sync()
    assert player.selected() == "Adèle  2 HP 10 STR"


def test_an_edit_in_the_middle_of_a_roll_counts_and_keeps_the_dice(player, laptop):
    laptop.start("bastionland")
    player.hit("Zoé", "Bailiff", 5)
    laptop.edit("Bailiff", armor=3)
    laptop.sync()
    player.enter(1)
    assert large_type(player) == ["2 DAMAGE"]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_full_table_and_a_long_absence(player, laptop, game):
    laptop.start(game, full_table(game))
    name = full_table(game)["characters"][0]["name"]
    for number in range(80):
        laptop.edit(name, name=(name := f"Name {number}"))
    laptop.synced_log()
    player.restart()
    assert len(player.table()) == 21
    assert player.sheet("Name 79")["seat"] == 0


def test_two_hits_that_cross_both_count_and_the_first_can_be_undone(player, laptop):
    laptop.start("bastionland")
    first = laptop.do("attack", "3", who="Bailiff", target="Ada")
    player.hit("Bailiff", "Ada", 3)
    assert laptop.synced_log()[-1]["notes"][-1] == "Ada owes a STR save against 8."
    assert (player.sheet("Ada")["hp"], player.sheet("Ada")["str"]) == (0, 8)
    laptop.campaign.undo(first.entry.id)
    laptop.synced_log()
    assert (player.sheet("Ada")["hp"], player.sheet("Ada")["str"]) == (1, 10)


def test_a_loss_that_the_laptop_finds_was_not_due_is_given_back(player, laptop):
    laptop.start("bastionland")
    laptop.edit("Ada", hp=9, max_hp=9)
    player.hit("Bailiff", "Ada", 6, 1)
    assert player.sheet("Ada")["str"] == 8
    laptop.synced_log()
    assert (player.sheet("Ada")["hp"], player.sheet("Ada")["str"]) == (3, 10)


def test_the_last_hero_token_spent_on_both_sides(player, laptop):
    laptop.start("critical")
    check = {"who": "Imre", "skill": "empathy", "difficulty": "2", "hero": "yes"}
    laptop.do("check", "1,1", **check)
    laptop.sync()
    laptop.do("check", "1,1", **check)
    player.begin("Rook", "Check", Hero_token="Yes")
    player.enter(1, 1)
    assert "spent twice" in laptop.synced_log()[-1]["notes"][-1]
    assert player.table()[""]["hero_tokens"] == 0


def test_the_same_undo_on_both_sides_is_one_undo(player, laptop):
    laptop.start("bastionland")
    player.hit("Bailiff", "Ada", 1)
    player.hit("Bailiff", "Ada", 2)
    laptop.sync()
    laptop.campaign.undo()
    player.menu("Undo last")
    player.press("ok")
    laptop.synced_log()
    assert player.sheet("Ada")["hp"] == 3


@pytest.mark.slow
def test_two_handhelds_see_each_others_rolls(player, laptop, tmp_path):
    other = WatchedPlayer(tmp_path / "other")
    other.flash.urandom = lambda count: b"\1" * count
    (other.flash.folder / "data" / "settings").unlink()
    other.restart()
    laptop.start("bastionland")
    laptop.sync(other)
    player.hit("Bailiff", "Zoé", 1)
    other.hit("Bailiff", "Zoé", 2)
    for each in (player, other, player):
        laptop.sync(each)
    assert player.table() == other.table() == laptop.campaign.table()
    assert other.sheet("Zoé")["hp"] == 3
    player.menu("History")
    assert [line.strip("[]")[-8:] for line in player.text()[1:]] == ["2 damage", "1 damage"]
