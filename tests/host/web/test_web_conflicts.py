"""The list of what the GM has to settle, in a real browser, fed by real handhelds."""

import pytest
from playwright.sync_api import expect

from dicetower.db.database import data_folder
from dicetower.play.conflicts import open_conflicts
from shared_rules.dice.die import ENTERED
from tests.support.tracker_server import field, newest, sheet_of, tracker_in_thread


@pytest.fixture
def crossed(laptop, player):
    """A save is owed and a foe is made twice, once the handheld syncs."""
    laptop.start("bastionland")
    laptop.do("attack", "3", who="Bailiff", target="Ada")
    laptop.do("add-foe", hp="3")
    player.hit("Bailiff", "Ada", 3)
    player.do("Table", "Add foe")
    return laptop


def test_conflicts_come_live_and_go_with_a_cure_or_a_click(crossed, url, visit):
    page = visit(url)
    expect(page.locator("#conflicts")).to_be_hidden()
    crossed.sync()
    expect(page.get_by_role("heading", name="2 to settle")).to_be_in_viewport()
    owed, twin = page.locator(".conflict").all()
    expect(owed).to_contain_text("Ada owes a STR save against 8.")
    expect(owed).to_contain_text("laptop: Bailiff → Ada, 3 damage (Ada: HP 4→1)")
    expect(owed).to_contain_text("Now: Ada, 0 HP 8 STR")
    expect(page.locator("#conflicts-news")).to_contain_text("2 to settle")

    twin.get_by_role("button", name="Settled").click()
    expect(page.locator("#conflicts-flag")).to_have_text("1 to settle")
    expect(field(page, "Foe 2", "HP")).to_be_visible()
    owed.get_by_role("button", name="Roll the save").dblclick()
    expect(page.locator("#conflicts")).to_be_hidden()
    expect(page.locator("#conflicts-flag")).to_be_hidden()
    assert [entry["action"] for entry in crossed.synced_log()][4:] == ["save"]


def test_they_outlast_a_restart_and_keep_names_as_text(crossed, bridge, visit):
    crossed.sync()
    crossed.edit("Ada", name="<img src=x>")
    with tracker_in_thread(data_folder(), bridge) as url:
        expect(visit(url).locator(".conflict")).to_have_count(2)
    with tracker_in_thread(data_folder(), bridge) as url:
        page = visit(url)
        expect(page.locator(".conflict .title").first).to_contain_text("<img src=x> owes")
        expect(page.locator("#conflicts img")).to_have_count(0)
        page.get_by_role("button", name="All settled").click()
        expect(page.locator("#conflicts")).to_be_hidden()
    assert open_conflicts(crossed.campaign) == []


def test_the_count_leads_to_the_list_on_a_phone_and_follows_the_campaign(crossed, url, visit):
    crossed.sync()
    page = visit(url)
    page.set_viewport_size({"width": 375, "height": 560})
    page.get_by_role("button", name="2 to settle").click()
    expect(page.locator(".conflict").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    crossed.prepare("free")
    expect(page.locator("#conflicts")).to_be_hidden()


def test_with_real_dice_the_owed_save_asks_for_its_face(crossed, url, visit):
    crossed.sync()
    page, position = visit(url), crossed.campaign.position()
    page.get_by_label("Real dice").check()
    page.get_by_role("button", name="Roll the save").click()
    expect(page.get_by_label("Face of the d20")).to_be_focused()
    page.keyboard.type("21\n")
    expect(page.locator(".conflict").first).to_contain_text("'21' is not a face")
    assert crossed.campaign.position() == position
    page.keyboard.type("19\n")
    expect(page.locator("#conflicts-flag")).to_have_text("1 to settle")
    assert newest(crossed.campaign).dice == [[20, 19, ENTERED]]
    assert sheet_of(crossed.campaign, "Ada")["conditions"] == ["critical_damage"]


def test_those_of_another_campaign_are_announced_and_one_click_away(crossed, url, visit):
    page, name = visit(url), crossed.campaign.name
    crossed.sync()
    crossed.prepare("free")
    elsewhere = page.get_by_role("button", name=f"2 to settle in {name}")
    elsewhere.click()
    expect(page.locator(".conflict")).to_have_count(2)
    expect(elsewhere).to_have_count(0)


@pytest.mark.slow
def test_a_request_that_is_out_of_date_changes_nothing(crossed, client):
    crossed.sync()
    path, position = f"/page/campaigns/{crossed.campaign.id}/conflicts", crossed.campaign.position()
    assert "not on offer" in client.post(f"{path}/1", json={"cure": "remove"}).json()["error"]
    assert client.delete(path, params={"upto": 1}).status_code == 204
    assert "no open conflict" in client.post(f"{path}/1", json={"cure": "roll"}).json()["error"]
    assert [conflict.id for conflict in open_conflicts(crossed.campaign)] == [2]
    assert crossed.campaign.position() == position
