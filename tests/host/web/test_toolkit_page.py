"""Critical's toolkit in a browser."""

import pytest
from playwright.sync_api import expect
from toolkit_support import kit_fixture  # noqa: F401

from dicetower.campaign.samples import import_sample
from tests.support.tracker_server import card, eventually, sheet_of

START_S = 1_800_000_000


@pytest.fixture
def page(kit, url, visit):
    return visit(url)


def button(page, name):
    """In the open dialog if there is one, and else in the toolkit."""
    scope = page.locator("dialog[open]").last
    scope = scope if scope.count() else page.locator("#toolkit")
    return scope.get_by_role("button", name=name, exact=True)


def closed(page):
    expect(page.locator("dialog[open]")).to_have_count(0)


def title(page):
    return page.get_by_label("Scene title")


def test_an_episode_from_preparation_to_its_end(kit, page):
    toolkit = page.locator("#toolkit")
    button(page, "Prepare").click()
    page.get_by_label("Title of scene 1").fill("Ambush")
    page.get_by_label("Kind of scene 1").get_by_label("Action").check()
    page.get_by_label("Title of scene 2").fill("The <b>ferry</b>")
    button(page, "Move scene 1 down").click()
    button(page, "New component").click()
    page.keyboard.type("Manifest")
    page.get_by_label("What the players read").fill("Pier 9")
    button(page, "Add, then another").click()
    expect(page.get_by_text("Manifest is ready")).to_be_visible()
    page.keyboard.type("Keycard")
    page.get_by_role("radio", name="Clue token").check()
    button(page, "Add").click()
    expect(page.locator("dialog[open]")).to_have_count(1)
    button(page, "Close").click()  # This saves the scenes too.
    expect(title(page)).to_have_value("The <b>ferry</b>")
    assert len(kit.campaign.marks("scene")) == 1
    assert kit.players() == {"scene": None, "components": [], "counters": []}

    toolkit.get_by_label("Roleplay").check()
    button(page, "Show the scene").click()
    button(page, "Show Manifest").dblclick()
    button(page, "Give Keycard").click()
    button(page, "Zoé").click()
    expect(toolkit).to_contain_text("With Zoé")
    assert kit.players()["scene"] == {"title": "The <b>ferry</b>", "kind": "Roleplay"}
    assert kit.places() == {"Manifest": "shown", "Keycard": "given"}

    button(page, "End scene").dblclick()
    expect(title(page)).to_have_value("Ambush")
    expect(toolkit.get_by_label("Action")).to_be_checked()
    button(page, "Use Keycard").click()
    expect(button(page, "Show Keycard")).to_be_focused()

    kit.play("use", who="Imre", item="Medical Drone")
    kit.play("damage", who="Rook", amount="1")
    kit.play("give-status", who="Rook", status="Dazzled")
    kit.play("damage", who="Imre", amount="2")
    button(page, "Healing").click()
    healing = page.get_by_role("dialog", name="Healing")
    expect(healing).to_contain_text("2 Wounds")
    healing.get_by_label("Dazzled").check()
    expect(healing).to_contain_text("Removes Dazzled")
    button(page, "Heal").click()
    closed(page)
    rook, imre = (sheet_of(kit.campaign, name) for name in ("Rook", "Imre"))
    assert (rook["wounds"], rook.get("statuses"), imre["wounds"]) == (1, None, 1)
    button(page, "Recharge").click()
    eventually(lambda: sheet_of(kit.campaign, "Imre")["equipment"][0].get("used"), None)

    button(page, "End episode").click()
    expect(toolkit).to_contain_text("Episode 2 · Scene 1")
    expect(toolkit).not_to_contain_text("Manifest")
    page.locator("#log").get_by_role("button", name="Undo Episode 1 | Episode over").click()
    expect(button(page, "Take back Manifest")).to_be_visible()
    expect(toolkit).to_contain_text("Episode 1 · Scene 2")


def test_the_clock_agrees_across_tabs_and_reloads_and_runs_over(kit, url, tabs, visit, monkeypatch):
    def it_is(minutes):
        now_s = START_S + minutes * 60
        monkeypatch.setattr("dicetower.web.games.critical.now_ms", lambda: now_s * 1000)
        tabs.clock.set_fixed_time(now_s)

    it_is(0)
    first, second = visit(url), visit(url)
    first.keyboard.press("t")
    first.keyboard.press("Enter")
    expect(button(second, "Pause the clock")).to_be_visible()
    it_is(12)
    first.reload()
    for tab in (first, second):
        expect(tab.get_by_role("timer")).to_have_text("18:00 left")
    it_is(33)
    expect(first.get_by_role("timer")).to_have_text("3:00 over")
    button(second, "Pause the clock").click()
    expect(button(first, "Resume the clock")).to_be_visible()
    button(first, "Reset the clock").click()
    expect(second.get_by_role("timer")).to_have_text("30:00 left")


def test_a_title_goes_to_the_scene_that_it_was_typed_for(kit, page):
    kit.plan(2, title="Ambush")
    title(page).press_sequentially("Fer")
    kit.play("end-scene")
    expect(page.locator("#toolkit")).to_contain_text("Scene 2")
    page.keyboard.type("ry\n")
    expect(title(page)).to_have_value("Ambush")
    assert [each["title"] for each in kit.state()["scenes"]] == ["Ferry", "Ambush"]


def test_a_title_that_crosses_another_is_held_back_until_it_is_saved_again(kit, page):
    title(page).fill("Mine")
    kit.plan(1, title="Theirs")
    title(page).press("Enter")
    expect(page.locator("#toolkit").get_by_role("alert")).to_contain_text('become "Theirs"')
    title(page).blur()
    expect(title(page)).to_have_value("Mine")
    assert kit.state()["scenes"][0]["title"] == "Theirs"
    title(page).press("Enter")
    eventually(lambda: kit.state()["scenes"][0]["title"], "Mine")


def test_prepared_scenes_that_cross_others_are_kept_and_episodes_stay_apart(kit, page):
    button(page, "Prepare").click()
    page.get_by_label("Title of scene 2").fill("Mine")
    kit.plan(2, title="Theirs", kinds=["action"])
    expect(page.locator("#toolkit")).to_contain_text("Next: Theirs")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Save again")
    page.get_by_role("combobox", name="Episode").select_option("2")
    expect(page.get_by_label("Title of scene 2")).to_have_value("")
    page.get_by_label("Title of scene 1").fill("Later")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    found = [(each["episode"], each["title"], each["kinds"]) for each in kit.state()["scenes"]]
    assert found == [(1, "Mine", ["action"]), (2, "Later", [])]


def test_a_counter_by_keyboard_and_from_two_tabs(kit, page, url, visit):
    other = visit(url)
    button(page, "New counter").press("Enter")
    page.keyboard.type("Alarm")
    page.get_by_label("Maximum").fill("5")
    page.keyboard.press("Enter")
    for tab in (page, other, page):
        tab.get_by_role("button", name="Alarm: one more").press("Space")
    expect(page.get_by_label("Counters")).to_contain_text("3/5")
    expect(button(page, "Alarm: one more")).to_be_focused()

    button(page, "Edit Alarm").press("Enter")
    page.get_by_role("textbox", name="Value").fill("0")
    button(other, "Alarm: one less").click()
    expect(page.get_by_label("Counters")).to_contain_text("2/5")
    page.keyboard.press("Enter")
    button(page, "Save mine anyway").click()
    expect(other.get_by_label("Counters")).to_contain_text("0/5")
    closed(page)
    button(page, "Edit Alarm").press("Enter")
    button(page, "Delete").press("Enter")
    expect(other.get_by_label("Counters")).to_be_hidden()
    expect(page.locator("#toolkit :focus")).to_have_count(1)


def test_a_refused_form_keeps_what_was_typed(kit, page):
    kit.add("components", "Photo")
    button(page, "New component").click()
    page.get_by_label("What the players read").fill("A long description")
    page.get_by_role("dialog").get_by_label("Name").fill("photo")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("already")
    expect(page.get_by_label("What the players read")).to_have_value("A long description")


def test_a_full_toolkit_leaves_cards_in_view_and_folds_away(kit, page, database):
    for number in range(12):
        kit.add("components", f"Clue {number}")
        kit.add("counters", f"Counter {number}")
    expect(button(page, "Edit Counter 11")).to_be_attached()
    for name in ("Rook", "Zoé"):
        expect(card(page, name)).to_be_in_viewport(ratio=1)
    page.locator("#toolkit").get_by_role("button", name="Episode 1").click()
    expect(card(page, "Mercenary")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("timer")).to_be_visible()
    import_sample(database, "exp")
    expect(page.locator("#toolkit")).to_be_hidden()
