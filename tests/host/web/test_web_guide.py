"""Making a character step by step, in a real browser."""

import pytest
from playwright.sync_api import expect

from dicetower.campaign.party import edit, export_party, import_party
from dicetower.web import pending_roll
from tests.support.tracker_server import card, eventually, id_of, newest, sheet_of


@pytest.fixture
def start(database, url, visit):
    def in_empty_campaign(game):
        campaign = import_party(database, {"game": game, "characters": []}, "Test")
        page = visit(url)
        page.get_by_role("button", name="Make the first character").click()
        return campaign, page, on_step(page, None)

    return in_empty_campaign


def on_step(page, title):
    guide = page.get_by_role("dialog", name="New character")
    expect(guide.locator("[aria-current=step]")).to_contain_text(title or "")
    return guide


def go_on(page, title):
    page.keyboard.press("Enter")
    return on_step(page, title)


def to_the_dice(page, name):
    page.get_by_role("button", name="New character").click()
    guide = on_step(page, "Name")
    page.keyboard.type(name)
    if guide.get_by_label("Replaces").count():
        guide.get_by_label("Replaces").select_option("Ada")
    guide.get_by_role("button", name="Next").click()
    on_step(page, "Abilities").get_by_label("I throw my own").check()
    page.keyboard.press("Enter")
    expect(guide.get_by_role("textbox")).to_have_count(11)
    return guide


def test_a_critical_character_is_made_and_given_a_weapon(start):
    campaign, page, guide = start("critical")
    go_on(page, "Name")
    page.keyboard.type("Vex")
    go_on(page, "Background").get_by_label("Mercenary").check()
    guide.get_by_role("button", name="Back").click()
    expect(guide.get_by_label("Name")).to_have_value("Vex")
    guide.get_by_role("button", name="Back").click()
    guide.get_by_label("Coder").check()
    go_on(page, "Name")
    expect(go_on(page, "Background").get_by_label("Mercenary")).to_have_count(0)
    for skill in ("Driving", "Empathy"):
        guide.get_by_label(skill).check()
    page.keyboard.press("Enter")
    expect(guide).to_contain_text("three different skills")
    guide.get_by_label("Stealth").check()
    go_on(page, "Equipment").get_by_label("Glass-4").check()
    guide.get_by_role("button", name="Create").dblclick()
    guide.get_by_role("button", name="Weapons").click()
    guide.get_by_role("button", name="Add").click()
    guide.get_by_label("Damage").fill("2")
    guide.get_by_role("button", name="Done").click()
    expect(guide).to_contain_text("name is missing")
    guide.get_by_label("Name").fill("Taser")
    guide.get_by_role("button", name="Done").click()
    expect(page.get_by_role("button", name="Play as Vex")).to_be_focused()
    (vex,) = export_party(campaign)["characters"]
    assert (vex["main"], vex["skills"]) == ("dexterity", ["stealth", "driving", "empathy"])
    assert [vex[kind][0]["name"] for kind in ("weapons", "equipment")] == ["Taser", "Glass-4"]


@pytest.mark.parametrize(
    ("game", "steps"), [("bastionland", ["Abilities"]), ("exp", ["In a fight"]), ("free", [])]
)
def test_the_keyboard_alone_makes_one(start, game, steps):
    campaign, page, _ = start(game)
    page.keyboard.type("Pip")
    for title in (*steps, "Finish"):
        go_on(page, title)
    page.keyboard.press("Enter")
    expect(card(page, "Pip")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Play as Pip")).to_be_focused()
    assert (campaign.position(), newest(campaign).action) == (2, "create")


def test_real_dice_make_the_replacement_of_a_dead_hunter(campaign, url, visit):
    edit(campaign, id_of(campaign, "Ada"), {"conditions": ["dead"]})
    page = visit(url)
    guide = to_the_dice(page, "Pip")
    page.keyboard.type("1 2 3 4 5 6 1 1 1 4 7\n")
    expect(guide.get_by_role("alert")).to_contain_text("7")
    page.keyboard.type("5\n")
    on_step(page, "Finish").get_by_label("Armor").fill("1")
    guide.get_by_role("button", name="Done").click()
    expect(guide).to_have_count(0)
    scores = [sheet_of(campaign, "Pip")[key] for key in ("str", "dex", "hp", "pounds", "armor")]
    assert scores == [6, 15, 4, 5, 1]
    assert export_party(campaign)["shared"]["debt"] == 11_000


def test_a_taken_name_is_refused_at_its_step_and_leaving_holds_no_roll(campaign, url, visit):
    page = visit(url)
    page.get_by_role("button", name="New character").click()
    guide = on_step(page, "Name")
    page.keyboard.type("ada\n")
    expect(guide).to_contain_text("already a character called")
    page.keyboard.press("Escape")
    to_the_dice(page, "Pip").get_by_role("button", name="Close").click()
    eventually(lambda: pending_roll.find(campaign), None)
    assert campaign.position() == 1


def test_a_roll_given_up_in_another_tab_goes_back_a_step(campaign, url, visit):
    page = visit(url)
    guide = to_the_dice(page, "Pip")
    visit(url).locator("#unfinished").get_by_role("button", name="Cancel").click()
    expect(guide.get_by_label("I throw my own")).to_be_checked()
