"""What is typed into the page is what counts, or is refused by name."""

import pytest
from playwright.sync_api import expect

from dicetower.campaign.party import edit
from dicetower.campaign.samples import import_sample
from dicetower.play.actions import play_action
from tests.support.tracker_server import card, eventually, field, id_of, newest, sheet_of


def enter(control, text):
    control.click()
    control.page.keyboard.type(text + "\n")


def test_a_signed_number_changes_the_value_each_time(campaign, url, visit):
    page = visit(url)
    debt = page.get_by_role("textbox", name="Debt")
    for typed, becomes in (("+500", "10500"), ("+500", "11000"), ("-2000", "9000")):
        enter(debt, typed)
        expect(debt).to_have_value(becomes)
    page.keyboard.press("Enter")
    debt.blur()
    enter(field(page, "Ada", "HP"), "-1")
    expect(field(page, "Ada", "HP")).to_have_value("3")
    assert campaign.position() == 5


def test_the_same_change_typed_twice_before_an_answer_counts_twice(campaign, url, visit):
    page, held = visit(url), []

    def hold(route):
        held.append(route)

    page.route("**/sheets/*", hold, times=1)
    with page.expect_request("**/sheets/*"):
        enter(field(page, "Ada", "STR"), "-2")
    page.keyboard.type("-2\n")
    held[0].continue_()
    expect(field(page, "Ada", "STR")).to_have_value("6")


def test_negative_numbers_and_bonuses(database, url, visit):
    campaign, page = import_sample(database, "exp"), visit(url)
    hps = field(page, "Tansy", "HPS")
    enter(hps, "=-2")
    expect(hps).to_have_value("-2")
    hps.press("ArrowDown")
    hps.press("Enter")
    expect(hps).to_have_value("-3")
    hps.fill("-3")
    hps.blur()
    expect(hps).to_have_value("-6")
    enter(field(page, "Tansy", "Attack bonus"), "+150")
    eventually(lambda: sheet_of(campaign, "Tansy")["attack_bonus"], 150)


def test_every_entry_replaces_the_number_and_the_maximum_holds(campaign, url, visit):
    page = visit(url)
    strength = field(page, "Ada", "STR")
    for typed in "541":
        enter(strength, typed)
        expect(page.locator("#log .changed").first).to_contain_text(f"→{typed}")
        assert sheet_of(campaign, "Ada")["str"] == int(typed)
    enter(strength, "45")
    expect(card(page, "Ada").get_by_role("alert")).to_contain_text("45 is over Max STR 10")
    expect(strength).to_have_value("45")
    assert sheet_of(campaign, "Ada")["str"] == 1
    enter(strength, "4")
    eventually(lambda: sheet_of(campaign, "Ada")["str"], 4)


def test_a_name_is_selected_on_entry_and_a_second_click_places_the_caret(campaign, url, visit):
    page = visit(url)
    enter(field(page, "Ada", "Name"), "+2")
    enter(field(page, "+2", "Name"), "Eve")
    name = field(page, "Eve", "Name")
    name.click()
    enter(name, "lyn")
    expect(card(page, "Evelyn")).to_be_visible()


@pytest.mark.parametrize("typed", ["2d6", "1e2", "1,5", "2.5", "3 4"])
def test_an_amount_that_is_no_whole_number_is_refused_and_kept(database, url, visit, typed):
    campaign, page = import_sample(database, "free"), visit(url)
    amount = page.get_by_label("Amount")
    enter(amount, typed)
    expect(page.locator("#action-error")).to_contain_text("amount: expected a whole number")
    expect(page.locator("#action-error")).to_contain_text(typed)
    expect(amount).to_have_value(typed)
    assert campaign.position() == 1
    enter(amount, "2")
    eventually(lambda: newest(campaign).params.get("amount"), 2)


def test_a_roll_that_its_own_dice_refuse_is_logged(campaign, client):
    path, body = f"/page/campaigns/{campaign.id}/roll", {"expr": "d20/(d2/3)"}
    assert client.post(path, json={"action": "roll", "params": body}).status_code == 400
    assert newest(campaign).result["flags"] == ["abandoned"]


def test_a_foes_wound_pips_set_and_clear_out(database, url, visit):
    campaign, foe = import_sample(database, "critical"), card(visit(url), "Mercenary")
    for count in (1, 2, 3):
        foe.get_by_role("button", name="Add a Wound").first.click()
        expect(foe).to_contain_text(f"{count} of 3")
    assert sheet_of(campaign, "Mercenary")["conditions"] == ["out"]
    foe.get_by_role("button", name="Heal a Wound").first.click()
    expect(foe).to_contain_text("2 of 3")
    assert not sheet_of(campaign, "Mercenary").get("conditions")


def test_a_pcs_wound_pips_set_and_clear_out(database, url, visit):
    campaign, rook = import_sample(database, "critical"), card(visit(url), "Rook")
    for pips in (["Wound", "Empty"], ["Wound", "Wound", "+ Out"], ["Exhausted", "Out"]):
        rook.get_by_role("button", name="Add a Wound").first.click()
        expect(rook.locator(".pip")).to_have_text(pips)
    assert sheet_of(campaign, "Rook")["conditions"] == ["exhausted", "out"]
    rook.get_by_role("button", name="Clear Out").click()
    expect(rook.locator(".pip")).to_have_text(["Exhausted", "Empty"])


def test_the_last_foe_typed_to_nothing_ends_the_fight(database, url, visit):
    campaign = import_sample(database, "free")
    play_action(campaign, "initiative", {"seated": "yes"}, None)
    page = visit(url)
    expect(page.locator(".round")).to_be_visible()
    enter(field(page, "Goblin", "HP"), "0")
    expect(page.locator(".round")).to_be_hidden()


@pytest.mark.slow
def test_the_api_takes_typed_text_or_values_but_not_both(campaign, client):
    ada = id_of(campaign, "Ada")
    edit(campaign, ada, {"hp": 3})
    path = f"/api/campaigns/{campaign.id}/sheets/{ada}"
    for body in ({}, {"typed": {"hp": "-1"}, "values": {"hp": 1}}):
        assert "values or typed" in client.patch(path, json=body).json()["error"]
    assert client.patch(path, json={"typed": {"hp": "-1"}}).status_code == 200
    assert sheet_of(campaign, "Ada")["hp"] == 2
