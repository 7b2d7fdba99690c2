"""Cards, and editing them in place, in a real browser."""

import pytest
from playwright.sync_api import expect

from dicetower.campaign.party import edit, export_party, import_party
from dicetower.campaign.samples import import_sample
from tests.support.tracker_server import card, eventually, field, id_of, sheet_of


@pytest.fixture
def page(campaign, url, visit):
    return visit(url)


def change(campaign, who, **values):
    edit(campaign, id_of(campaign, who), values)


def open_line(page, name, line):
    card(page, name).locator(f'.line[data-field="{line}"] .line-button').click()
    return card(page, name).locator("form")


def test_cards_show_the_game_in_its_own_terms(page, campaign):
    expect(page.locator("#party article")).to_have_count(3)
    expect(page.locator("#foes article")).to_have_count(2)
    expect(field(page, "Bram", "Armor")).to_have_value("1")
    expect(card(page, "Bram")).to_contain_text("Musket (d8, ranged)")
    change(campaign, "Bram", scars=[3], conditions=["critical_damage"], side="npc")
    moved = page.locator("#foes").get_by_role("article", name="Bram")
    expect(moved.get_by_role("button", name="Scars 3")).to_be_visible()
    expect(moved.get_by_text("Critical damage")).to_be_visible()


def test_a_number_is_saved_by_enter_or_by_leaving_it(page, campaign):
    field(page, "Ada", "HP").click()
    page.keyboard.type("2\n")
    eventually(lambda: sheet_of(campaign, "Ada")["hp"], 2)
    field(page, "Ada", "STR").click()
    for key in ("ArrowDown", "ArrowDown", "Tab"):
        page.keyboard.press(key)
    expect(page.locator(".entry .changed")).to_have_text(["Ada: STR 10→8", "Ada: HP 4→2"])


def test_a_bad_value_shows_its_cause_until_it_is_given_up(page, campaign):
    hp = field(page, "Ada", "HP")
    hp.fill("lots")
    hp.press("Enter")
    expect(card(page, "Ada")).to_contain_text('from 0 to 999, found "lots"')
    expect(hp).to_have_value("lots")
    hp.press("Escape")
    expect(hp).to_have_value("4")
    expect(card(page, "Ada").locator(".error")).to_have_count(0)
    assert campaign.position() == 1


def test_typing_outlives_an_update_and_overwrites_it_only_when_told_to(page, campaign):
    hp = field(page, "Ada", "HP")
    hp.fill("3")
    change(campaign, "Ada", hp=1, dex=5)
    expect(field(page, "Ada", "DEX")).to_have_value("5")
    expect(hp).to_have_value("3")
    expect(hp).to_be_focused()
    hp.press("Enter")
    expect(card(page, "Ada")).to_contain_text("has meanwhile become 1")
    hp.blur()
    assert sheet_of(campaign, "Ada")["hp"] == 1
    hp.press("Enter")
    eventually(lambda: sheet_of(campaign, "Ada")["hp"], 3)


def test_typing_over_a_refused_value_does_not_overwrite_an_unseen_change(page, campaign):
    hp = field(page, "Ada", "HP")
    hp.fill("x")
    hp.press("Enter")
    expect(card(page, "Ada")).to_contain_text("expected a whole number")
    change(campaign, "Ada", hp=1, dex=5)
    expect(field(page, "Ada", "DEX")).to_have_value("5")
    hp.fill("3")
    hp.press("Enter")
    expect(card(page, "Ada")).to_contain_text("has meanwhile become 1")
    assert sheet_of(campaign, "Ada")["hp"] == 1


def test_a_list_is_edited_in_a_form_on_the_card(page, campaign):
    form = open_line(page, "Ada", "weapons")
    form.get_by_role("button", name="Add").click()
    form.get_by_label("Damage").last.select_option("d10")
    form.get_by_label("Blast").last.check()
    form.get_by_role("button", name="Save").click()
    expect(form).to_contain_text("weapons 2: name is missing")
    form.get_by_label("Name").last.fill("Bomb")
    form.get_by_role("button", name="Remove").first.click()
    form.get_by_role("button", name="Save").click()
    expect(form).to_have_count(0)
    assert sheet_of(campaign, "Ada")["weapons"] == [
        {"name": "Bomb", "damage": "d10", "blast": True}
    ]


def test_an_open_form_outlives_an_update(page, campaign):
    form = open_line(page, "Ada", "conditions")
    form.get_by_label("Deprived").check()
    change(campaign, "Ada", conditions=["paralysed"])
    expect(page.locator(".entry")).to_have_count(2)
    form.get_by_role("button", name="Save").click()
    expect(form).to_contain_text("has meanwhile become: Paralysed")
    form.get_by_role("button", name="Save mine anyway").click()
    eventually(lambda: sheet_of(campaign, "Ada")["conditions"], ["deprived"])


EFFECT = {"bonus": -1, "difficulty": 1, "expires": "scene"}
FULL_SHEETS = {
    "critical": {
        "side": "ally",
        "main": "social",
        "skills": ["empathy", "combat"],
        "equipment": [{"name": "Kit", "bonus": {"driving": 2}, "reroll": ["stealth"]}],
        "statuses": [{"name": "Dazed", "effect": EFFECT}],
        "weakness": {"name": "Vain", "effect": {"soak": 1}},
        "combat_table": {"flame": "suppressive_fire", "X": 1},
    },
    "bastionland": {"hp": 1, "scars": [2, 2], "occupants": ["Una"], "items": ["Rope"]},
    "exp": {"conditions": ["on fire"], "weapons": [{"name": "Gun", "damage": "2d6+1"}]},
}
SHARED_SHEETS = {
    "critical": {"statuses": [{"name": "Fog", "effect": EFFECT}], "d8_faces": "1 1 2 2 3 3 4 4"},
    "bastionland": {"scar_table": [{"name": "Limp", "number": 1, "dice": "d6", "raises": "hp"}]},
}


@pytest.mark.parametrize("game", FULL_SHEETS)
def test_saving_every_form_unchanged_changes_nothing(database, url, visit, game):
    party = {"game": game, "characters": [{"name": "Una", **FULL_SHEETS[game]}]}
    campaign = import_party(database, party | {"shared": SHARED_SHEETS.get(game, {})}, "Test")
    page = visit(url)
    card(page, "Una").get_by_role("button", name="More").click()
    if game in SHARED_SHEETS:
        page.get_by_role("button", name="Settings").click()
    lines = page.locator(".line-button:visible").all()  # A PC has no Hidden.
    assert len(lines) >= 6
    for line in lines:
        line.click()
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator("form.editor")).to_have_count(0)
    assert campaign.position() == 1


def test_wound_slots_and_hero_tokens_are_clicked(database, url, visit):
    campaign = import_sample(database, "critical")
    change(campaign, "Zoé", statuses=["Dazed"])
    page = visit(url)
    expect(card(page, "Zoé").locator(".pip")).to_have_text(["Dazed", "Empty"])
    card(page, "Rook").get_by_role("button", name="Add a Wound").first.click()
    expect(card(page, "Rook").locator(".pip")).to_have_text(["Wound", "Empty"])
    card(page, "Mercenary").get_by_role("button", name="Add a Wound").first.click()
    expect(card(page, "Mercenary")).to_contain_text("1 of 3")
    # Two clicks before the first is answered.
    page.get_by_role("button", name="Spend a Hero token").first.evaluate(
        "(token) => { token.click(); token.click(); }"
    )
    eventually(lambda: export_party(campaign)["shared"]["hero_tokens"], 0)


@pytest.mark.parametrize("game", ["critical", "bastionland", "exp", "free"])
def test_nothing_runs_off_a_phone(database, url, visit, game):
    campaign = import_sample(database, game)
    first = export_party(campaign)["characters"][0]["name"]
    change(campaign, first, name="W" * 60, group="W" * 60)
    page = visit(url)
    page.set_viewport_size({"width": 390, "height": 800})
    card(page, "W" * 60).get_by_role("button", name="More").click()
    open_line(page, "W" * 60, "rolls" if game == "free" else "weapons")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
