"""A total, or the highest of a pool, typed into the tracker."""

from playwright.sync_api import expect

from dicetower.play.actions import play_action
from tests.support.tracker_server import eventually, newest


def start(page, expr):
    page.get_by_text("Real dice", exact=True).click()
    page.get_by_label("Dice notation").fill(expr)
    page.keyboard.press("Enter")
    form = page.get_by_role("form", name="Unfinished roll")
    expect(form.locator("input:focus")).to_be_visible()
    return form


def test_a_total_is_typed_checked_and_asked_for_again_next_time(campaign, url, visit):
    page = visit(url)
    form = start(page, "d20+8d6")
    page.keyboard.type("17=49\n")
    expect(form.get_by_role("alert")).to_contain_text("'49' cannot be the total of 8d6")
    page.keyboard.type("28\n")
    expect(page.locator("#log .entry").first.locator(".die")).to_have_text(["d20 17", "8d6 28"])
    assert newest(campaign).dice == [[20, 17, 1], [6, 28, 17, 8]]
    form = start(page, "{d6,d8}kh1")
    form.get_by_label("Highest of d6, d8").fill("7")
    form.get_by_role("button", name="Done").click()
    expect(page.locator("#log .entry").first.locator(".die")).to_have_text(["highest of d6, d8 7"])


def test_an_empty_total_is_generated_die_by_die(campaign, url, visit):
    form = start(visit(url), "3d6")
    form.get_by_role("button", name="Enter the total").click()
    form.get_by_role("button", name="Generate the rest").click()
    eventually(lambda: [die[2] for die in newest(campaign).dice], [0, 0, 0])


def test_a_roll_that_needs_its_faces_offers_no_total(campaign, url, visit):
    form = start(visit(url), "4d6kh3")
    expect(form.locator("input")).to_have_count(4)
    expect(form.get_by_role("button", name="Enter")).to_have_count(0)


def test_the_players_see_the_one_number(campaign, url, tabs):
    play_action(campaign, "attack", {"who": "Zoé", "target": "Bailiff"}, "highest=4")
    page = tabs.new_page()
    page.goto(url + "/players/")
    expect(page.locator("#last-roll .die")).to_have_text(["highest of 2d6 4"])
