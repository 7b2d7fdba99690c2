"""What the Play panel offers after an action, and that a second Enter does no harm."""

import pytest
from playwright.sync_api import expect

from dicetower.campaign.samples import import_sample
from dicetower.play.actions import play_action
from tests.support.tracker_server import card, newest, sheet_of


def who(page):
    return page.locator("#who option:checked")


def choose(page, name, action):
    page.get_by_role("button", name=f"Play as {name}").click()
    expect(who(page)).to_have_text(name)
    expect(page.locator("#action :focus")).to_be_visible()
    with page.expect_response("**/form"):
        if page.locator(f'#menu [value="{action}"]').count():
            page.locator(f'#menu [value="{action}"]').dispatch_event("change")
        else:
            page.get_by_label("Other actions").select_option(action)


def enter_twice(page):
    """The second comes once the form has moved on."""
    with page.expect_response("**/roll"):
        page.keyboard.press("Enter")
    expect(page.locator("#log .entry")).not_to_have_count(1)
    expect(page.locator("#action :focus")).to_be_visible()
    for _ in range(100):  # Enter is ignored while the first is being played.
        page.keyboard.press("Enter")
        page.wait_for_timeout(100)
        if page.locator("#action-error").inner_text():
            return


FOES = {"free": "Goblin", "critical": "Mercenary", "bastionland": "Bailiff", "exp": "Glass Eel"}


@pytest.mark.parametrize("fighting", [False, True])
@pytest.mark.parametrize("game", FOES)
def test_a_second_enter_after_damage_hurts_nobody(database, url, visit, game, fighting):
    campaign = import_sample(database, game)
    if fighting:
        play_action(campaign, "initiative", {}, None)
    page, position = visit(url), campaign.position()
    choose(page, FOES[game], "damage")
    page.get_by_label("Amount").fill("1")
    enter_twice(page)
    assert campaign.position() == position + 1
    expect(who(page)).to_have_text(FOES[game])
    expect(page.get_by_label("Amount")).to_have_value("")


def test_a_turn_in_free_play_comes_with_no_damage_ready(database, url, visit):
    campaign = import_sample(database, "free")
    play_action(campaign, "initiative", {"seated": "yes"}, None)
    play_action(campaign, "damage", {"who": "Wren", "amount": "3"}, None)
    page, before = visit(url), sheet_of(campaign, "Osgood")["hp"]
    page.get_by_role("button", name="End turn").click()
    expect(who(page)).to_have_text("Osgood")
    page.locator("#go").click()
    expect(page.locator("#action-error")).to_have_text("Amount: is needed")
    assert sheet_of(campaign, "Osgood")["hp"] == before


def test_outside_a_fight_an_attack_that_nobody_chose_needs_enter_twice(campaign, url, visit):
    page = visit(url)
    choose(page, "Ada", "deprive")
    page.locator("#go").focus()
    enter_twice(page)
    expect(page.locator("#action-error")).to_have_text("Press Enter again for Attack.")
    assert newest(campaign).action == "deprive"
    page.keyboard.press("Enter")
    expect(page.locator("#log .title").first).to_contain_text("Ada →")


def test_every_tab_leaves_declare_when_the_fight_ends(campaign, url, visit):
    play_action(campaign, "initiative", {"first": "pc"}, None)
    pages = [visit(url), visit(url)]
    for page in pages:
        expect(page.locator("#go")).to_have_text("Declare")
    pages[0].get_by_role("button", name="End fight").click()
    for page in pages:
        expect(page.locator("#menu .chip:has(:checked)")).to_have_text("Attack")


def test_a_second_tab_leaves_whoever_has_just_acted(campaign, url, visit):
    play_action(campaign, "initiative", {"first": "pc"}, None)
    first, second = visit(url), visit(url)
    choose(second, "Ada", "declare")
    for name in ("Bram", "Zoé"):
        first.locator("#go").click()
        for page in (first, second):
            expect(who(page)).to_have_text(name)


def test_a_scar_with_no_table_offers_no_roll_that_must_fail(campaign, url, visit):
    play_action(campaign, "attack", {"who": "Bailiff", "target": "Ada"}, "4")
    page = visit(url)
    expect(card(page, "Ada").get_by_role("button", name="Scars 4")).to_be_visible()
    expect(page.get_by_role("group", name="Due")).to_have_count(0)
