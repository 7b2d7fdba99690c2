"""Undo and Redo in the page: buttons, the note, the question and the shortcuts."""

import pytest
from playwright.sync_api import expect

from dicetower.campaign.party import edit
from dicetower.campaign.samples import import_sample
from dicetower.play.actions import play_action
from tests.support.tracker_server import card, field, id_of, roll, sheet_of


def in_log(page, logged):
    return page.locator(f'#log [data-id="{logged.entry.id}"]')


def test_undoing_a_joining_asks_and_redo_brings_back_the_later_edits(campaign, url, visit):
    joined = play_action(campaign, "add-foe", {"name": "Rat", "hp": "4"}, None)
    edit(campaign, id_of(campaign, "Rat"), {"armor": 2})
    page = visit(url)
    in_log(page, joined).get_by_role("button", name="Undo").click()
    question = page.get_by_role("alertdialog")
    expect(question).to_contain_text("removes Rat")
    page.keyboard.press("Enter")
    expect(question).to_have_count(0)
    assert campaign.position() == 3
    in_log(page, joined).get_by_role("button", name="Undo").click()
    question.get_by_role("button", name="Undo").click()
    expect(card(page, "Rat")).to_have_count(0)
    page.locator("#toast").get_by_role("button", name="Redo").click()
    expect(field(page, "Rat", "Armor")).to_have_value("2")


def test_an_entry_on_an_older_page_is_undone_and_redone(campaign, url, visit):
    hit = edit(campaign, id_of(campaign, "Ada"), {"hp": 1})
    for _ in range(35):
        roll(campaign)
    page = visit(url)
    page.get_by_role("button", name="Show older").click()
    for button, hp in (("Undo", "4"), ("Redo", "1"), ("Undo", "4")):
        in_log(page, hit).get_by_role("button", name=button).click()
        expect(field(page, "Ada", "HP")).to_have_value(hp)
    expect(in_log(page, hit).locator("del")).to_be_visible()


def test_the_shortcuts_walk_back_and_forth_but_leave_a_text_field_alone(campaign, url, visit):
    for hp in (3, 2):
        edit(campaign, id_of(campaign, "Ada"), {"hp": hp})
    page = visit(url)
    expect(page.locator("#history")).to_contain_text("+Shift+Z")
    notation = page.get_by_label("Dice notation")
    notation.press_sequentially("2")
    page.keyboard.press("ControlOrMeta+z")
    expect(notation).to_have_value("")
    notation.blur()
    presses = ("Control+z", "Meta+z", "Control+Shift+Z", "Control+y")
    for keys, hp in zip(presses, "3432", strict=True):
        page.keyboard.press(keys)
        expect(field(page, "Ada", "HP")).to_have_value(hp)
    expect(page.locator("#toast")).to_contain_text("Redone: Ada: HP 3→2")
    page.keyboard.press("Control+y")
    expect(page.locator("#toast")).to_contain_text("no undo to take back")
    assert campaign.position() == 7


def test_an_undo_note_goes_with_its_campaign(database, url, visit):
    import_sample(database, "free")
    import_sample(database, "bastionland")
    page = visit(url)
    page.clock.install()
    page.clock.pause_at("2100-01-01")  # So that it cannot go by timing out.
    page.get_by_role("button", name="Remove Bailiff").click()
    expect(page.locator("#toast")).to_contain_text("Removed Bailiff")
    page.get_by_role("combobox", name="Campaign").select_option(label="The Old Mine")
    expect(page.locator("#toast")).to_be_empty()


@pytest.mark.slow
def test_the_api_redoes_by_the_entry_or_by_its_undo(campaign, client):
    hit = edit(campaign, id_of(campaign, "Ada"), {"hp": 1}).entry.id
    log = f"/api/campaigns/{campaign.id}/log"
    assert client.post(f"{log}/{hit}/redo").status_code == 400
    assert client.post(f"{log}/nope/redo").status_code == 404
    for by_undo in (False, True):
        undo = client.post(f"{log}/{hit}/undo").json()["id"]
        assert client.post(f"{log}/{undo if by_undo else hit}/redo").json()["redoes"] == hit
        assert sheet_of(campaign, "Ada")["hp"] == 1
