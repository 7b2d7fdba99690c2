"""Smart dice on the page, from a virtual die through real bleak."""

import pytest
from bumble_air import World
from playwright.sync_api import expect
from virtual_die import VirtualDie, evening_in, evening_of
from web_support import newest

NAME = "<b>Red</b>"


@pytest.fixture
def world():
    world = World(247)
    yield world
    world.close()


@pytest.fixture
def evening(world, campaign):
    with evening_of(world) as evening:
        yield evening


def waiting(page):
    return page.get_by_role("form", name="Unfinished roll")


def test_a_die_is_found_added_and_given_to_a_player(world, evening, visit):
    die, page = VirtualDie(world, "?", 7, NAME), visit(evening.url)
    panel = page.get_by_role("region", name="Smart dice")
    panel.get_by_role("button", name="Find Pixels dice").click()
    panel.get_by_role("button", name=f"Add {NAME}").click()
    panel.get_by_label(f"Size of {NAME}").select_option("d20")
    expect(panel).to_contain_text(f"{NAME} d20 · Connected · 80%")
    panel.get_by_label(f"Whose {NAME} is").select_option("For Zoé")
    evening.throw(die, 12)
    expect(panel).to_contain_text("12: no roll was waiting for it")
    assert evening.state(die)["characters"] == ["Zoé"]
    panel.get_by_role("button", name=f"Forget {NAME}").click()
    expect(panel.get_by_label(f"Whose {NAME} is")).to_have_count(0)


def test_two_tabs_see_a_throw_fill_one_place_and_keep_what_was_typed(
    world, evening, campaign, visit
):
    die = evening.add(VirtualDie(world, "d6", 7))
    other, page = visit(evening.url), visit(evening.url)
    evening.start("roll", expr="2d6+d8")
    waiting(page).locator("input").first.fill("2")
    expect(page.locator("#smart-prompt")).to_have_text("Or throw a smart die.")
    evening.throw(die, 5)
    for tab in (page, other):
        expect(waiting(tab).locator(".die")).to_have_text(["d6 5"])
        expect(waiting(tab).locator("input")).to_have_count(2)
    page.keyboard.type("8\n")
    expect(waiting(other)).to_be_hidden()
    assert newest(campaign).dice == [[6, 5, 2], [6, 2, 1], [8, 8, 1]]
    evening.start("roll", expr="d6+100")
    evening.throw(die, 3)
    expect(page.locator("#latest .verdict")).to_have_text("103")


def test_a_new_character_is_rolled_with_a_smart_die(world, evening, campaign, visit):
    die, page = evening.add(VirtualDie(world, "d6", 7)), visit(evening.url)
    page.get_by_text("Real dice", exact=True).click()
    page.get_by_role("button", name="New character").click()
    guide = page.get_by_role("dialog", name="New character")
    while not guide.get_by_role("button", name="Roll", exact=True).count():
        step = guide.locator("[aria-current]").inner_text()
        guide.get_by_role("button", name="Next").click()
        expect(guide.locator("[aria-current]")).not_to_have_text(step)
    guide.get_by_role("button", name="Roll", exact=True).click()
    evening.await_roll()
    for left in range(11, 0, -1):
        expect(guide.locator(".face input")).to_have_count(left)
        evening.after(die, die.throw, 4)
    expect(guide.get_by_label("STR", exact=True)).to_have_value("12")


def test_with_no_bluetooth_the_panel_says_so(campaign, visit):
    with evening_in(None) as evening:
        panel = visit(evening.url).get_by_role("region", name="Smart dice")
        panel.get_by_role("button", name="Find Pixels dice").click()
        expect(panel.get_by_role("status")).to_contain_text("Real dice can still be typed in")
