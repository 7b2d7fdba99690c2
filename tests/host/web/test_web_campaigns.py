"""Naming, renaming and deleting campaigns in the page, and the switcher's room."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from dicetower.campaign import catalog
from dicetower.campaign.samples import import_sample
from dicetower.db.database import data_folder
from tests.support.tracker_server import card


def names(database):
    return [each.name for each in catalog.campaigns(database)]


def test_a_campaign_is_named_however_it_is_made(database, url, visit):
    page = visit(url)
    name = page.get_by_label("Campaign name")
    name.fill("x" * 61)
    page.get_by_role("button", name="EXP: sample party").click()
    expect(page.locator("#start-error")).to_contain_text("longer than 60")
    expect(name).to_have_value("x" * 61)
    name.fill("Monday")
    page.get_by_role("button", name="EXP: sample party").click()
    page.get_by_role("button", name="New campaign").click()
    expect(name).to_have_value("")
    name.fill("Tuesday & co")
    page.get_by_role("button", name="EXP: nobody yet").click()
    page.get_by_role("button", name="New campaign").click()
    name.fill("Friday")
    party = b'{"game": "free", "characters": []}'
    page.set_input_files("#party-file", {"name": "a.json", "mimeType": "text/x", "buffer": party})
    expect(page).to_have_title("Friday · dicetower")
    assert names(database) == ["Monday", "Tuesday & co", "Friday"]


def test_a_campaign_is_renamed_unless_the_name_is_taken(database, campaign, url, visit):
    import_sample(database, "free")
    page = visit(url)
    page.get_by_role("button", name="Manage").click()
    name = page.get_by_label("Name of The Debtors")
    name.fill("the old mine")
    name.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("already")
    name.fill("<b>Friday")
    name.press("Enter")
    expect(page.locator("#campaign option")).to_have_text(["<b>Friday", "The Old Mine"])
    assert catalog.current(database).name == "The Old Mine"


def test_deleting_asks_and_names_a_copy_that_restores_it(database, campaign, url, visit):
    page = visit(url)
    page.get_by_role("button", name="Manage").click()
    page.get_by_role("button", name="Delete The Debtors").click()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alertdialog")).to_have_count(0)
    assert names(database) == ["The Debtors"]
    page.get_by_role("button", name="Delete The Debtors").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Delete").click()
    news = page.locator("#manage-dialog .news")
    expect(news).to_contain_text("Deleted The Debtors")
    (copy,) = data_folder().glob("deleted-*")
    expect(news).to_contain_text(str(copy))
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="Start a campaign")).to_be_visible()
    page.get_by_role("button", name="Files").click()
    page.set_input_files("#backup-file", copy)
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page).to_have_title("The Debtors · dicetower")
    page.keyboard.press("Escape")
    expect(card(page, "Ada")).to_be_visible()


def test_the_api_renames_and_deletes(campaign, client):
    path = f"/api/campaigns/{campaign.id}"
    assert client.patch(path, json={"name": " "}).status_code == 400
    assert client.patch(path, json={"name": "Friday"}).json()["name"] == "Friday"
    assert Path(client.delete(path).json()["copy"]).is_file()
    assert client.delete(path).status_code == 404


@pytest.mark.parametrize("game", ["critical", "bastionland"])
def test_the_switcher_shows_the_name_at_any_width(database, url, visit, game):
    import_sample(database, game)
    page = visit(url)
    switcher = page.locator("#campaign")
    page.set_viewport_size({"width": 1700, "height": 800})
    whole = switcher.bounding_box()["width"]
    for width in (320, 390, *range(760, 1500, 40)):
        page.set_viewport_size({"width": width, "height": 800})
        assert switcher.bounding_box()["width"] >= whole - 1, width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
