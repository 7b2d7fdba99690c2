"""Campaigns are named, renamed and deleted, and a full handheld asks what is to go."""

import itertools
import shutil

import pytest

from dicetower.campaign import catalog
from shared_rules.errors import Refusal
from tests.support.button_driver import Player
from tests.support.pixel_checks import large_type
from tests.support.simulated_pair import WatchedPlayer

BLOCK = 4096


class PowerCut(BaseException):
    pass


def folders(player):
    return sorted(path.name for path in (player.flash.folder / "data" / "campaigns").iterdir())


def manage(player, name, what):
    player.menu("Campaigns")
    player.seek("down", "^" + name)
    player.press("right")
    player.pick(what)


def roll_until_full(player):
    """Returns how many rolls were made."""
    player.menu("Quick roll")
    player.press("left", *["up"] * 99)
    for count in range(500):
        Player.press(player, "ok")
        if "is full" in player.screen():
            return count
    raise AssertionError("it never says that it is full")


def two_campaigns(player):
    """Returns the id of the first, which has three rolls and is closed."""
    player.menu("Campaigns", "New: EXP")
    player.menu("Quick roll")
    player.press("ok", "ok", "ok")
    first = player.stored().campaign
    player.menu("Campaigns", "New: Free play")
    return first


def test_a_new_campaign_is_named(player, laptop):
    player.menu("Campaigns")
    player.seek("down", "^New: EXP")
    player.press("right")
    player.type("Friday")
    assert player.text()[0].startswith("Party")
    laptop.sync()
    assert (laptop.campaign.name, laptop.campaign.game) == ("Friday", "exp")


@pytest.mark.parametrize("old", ["EXP", "Free play"], ids=["closed", "open"])
def test_a_new_name_is_kept_and_reaches_the_laptop(player, laptop, old):
    two_campaigns(player)
    laptop.sync()
    manage(player, old, "Rename")
    player.tap("Clear")
    player.type("Friday")
    assert player.selected().startswith("Friday")
    player.restart()
    laptop.sync()
    names = {each.name for each in catalog.campaigns(laptop.database)}
    assert names == {"EXP", "Free play", "Friday"} - {old}


@pytest.mark.parametrize(
    ("name", "cause"), [("", "cannot be empty"), ("exp", "already a campaign")]
)
def test_a_name_has_to_be_there_and_to_be_free(player, name, cause):
    two_campaigns(player)
    manage(player, "Free play", "Rename")
    player.tap("Clear")
    player.type(name)
    assert cause in player.screen().replace("\n", " ")


def test_deleting_asks_and_counts_what_is_not_synced(player):
    first = two_campaigns(player)
    manage(player, "EXP", "Delete")
    assert "not synced: 4" in " ".join(player.text())
    player.press("ok")
    assert first in folders(player)
    manage(player, "EXP", "Delete")
    player.pick("Delete it")
    assert folders(player) == [player.stored().campaign]
    assert player.text()[1].startswith("[Free play")


def test_the_open_campaign_and_then_the_last_are_deleted(player, laptop):
    first = two_campaigns(player)
    manage(player, "Free play", "Delete")
    player.pick("Delete it")
    assert (player.stored().campaign, player.table()[""]["game"]) == (first, "exp")
    manage(player, "EXP", "Delete")
    player.pick("Delete it")
    player.restart()
    player.press("ok")
    laptop.start("bastionland")
    assert [entry["action"] for entry in laptop.synced_log()] == ["roll"]


@pytest.mark.parametrize("name", ["EXP", "Free play"], ids=["closed", "open"])
def test_a_power_cut_leaves_all_of_a_deleted_campaign_or_none(player, tmp_path, name):
    two_campaigns(player)
    player.menu("Campaigns")
    both = {line.strip("[]") for line in player.text()[1:3]}
    outcomes = []
    for step in itertools.count():
        copy = WatchedPlayer(shutil.copytree(player.flash.folder, tmp_path / str(step)))
        manage(copy, name, "Delete")
        calls, verbs = itertools.count(), ("commit", "rename", "remove", "rmdir")

        def mortal(call, calls=calls, step=step):
            def maybe(*args, **options):
                if next(calls) >= step:
                    raise PowerCut
                call(*args, **options)

            return maybe

        for verb in verbs:
            setattr(copy.flash, verb, mortal(getattr(copy.flash, verb)))
        try:
            copy.pick("Delete it")
            break
        except PowerCut:
            copy = WatchedPlayer(copy.flash.folder)
        copy.menu("Campaigns")
        rows = {line.strip("[]") for line in copy.text()[1:-1] if "New: " not in line}
        assert rows in (both, {row for row in both if not row.startswith(name)})
        assert (len(folders(copy)), copy.stored().faults) == (len(rows), [])
        outcomes.append(len(rows))
    assert set(outcomes) == {1, 2}


def test_a_full_handheld_gives_up_nothing_until_it_is_told_to(player, laptop):
    player.flash.capacity = 22 * BLOCK
    laptop.start("exp")
    count = roll_until_full(player)
    player.press(*["ok"] * 6)
    player.pick("Give up oldest rolls")
    player.press("ok")
    player.wait(2000)
    assert player.stored().log.given_up == 0
    player.give_up_rolls()
    player.press("ok")
    gap, *rolls = laptop.synced_log()
    assert gap["text"].startswith(f"Gap | {count + 1 - len(rolls)} entries given up")


def test_a_sync_makes_room_with_nothing_given_up(player, laptop):
    player.flash.capacity = 22 * BLOCK
    laptop.start("exp")
    count = roll_until_full(player)
    laptop.sync()
    player.press("ok", "ok")
    assert [entry["action"] for entry in laptop.synced_log()] == ["roll"] * (count + 1)


def test_the_roll_in_hand_waits_while_a_campaign_is_deleted(player, laptop):
    player.menu("Campaigns", "New: Free play")
    laptop.start("bastionland")
    player.begin("Ada", "Save")
    commit = player.flash.commit

    def no_room_beside_another_campaign(path, data, append):
        if len(folders(player)) > 1:
            raise OSError(28, "ENOSPC")
        commit(path, data, append)

    player.flash.commit = no_room_beside_another_campaign
    player.enter(4)
    player.press("back", "up")
    player.pick("Delete a campaign")
    assert "bastionland" not in player.screen()
    player.pick("Free play", "Delete it")
    assert large_type(player) == ["SUCCESS"]
    assert [die["face"] for entry in laptop.synced_log() for die in entry["dice"]] == [4]


def test_an_edit_waits_for_room(player, laptop):
    laptop.start("bastionland")
    player.menu("Party", "Ada", "Edit")
    player.set("HP", 2)
    capacity, player.flash.capacity = player.flash.capacity, 0
    player.press("back")
    player.pick("Try again")
    assert "is full" in player.screen()
    player.flash.capacity = capacity
    player.pick("Try again")
    assert (large_type(player), player.sheet("Ada")["hp"]) == (["EDITED"], 2)


def test_a_switch_with_no_room_says_so_and_stays(player, laptop):
    first = two_campaigns(player)
    laptop.sync()
    here, capacity = player.stored().campaign, player.flash.capacity
    player.flash.capacity = 0
    laptop.prepare("bastionland")
    with pytest.raises(Refusal, match="full"):
        laptop.sync(move=True)
    player.menu("Campaigns", "EXP")
    assert "Delete a campaign" in player.screen()
    assert (player.stored().campaign, folders(player)) == (here, sorted([first, here]))
    player.flash.capacity = capacity
