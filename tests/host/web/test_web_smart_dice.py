"""Smart dice on the page, from a virtual die through real bleak."""

import pytest
from playwright.sync_api import expect

from tests.support.bumble_link import World
from tests.support.tracker_server import eventually, newest
from tests.support.virtual_die import VirtualDie, evening_in, evening_of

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


def await_typed(evening, *places):
    def typed():
        roll = evening.smart._target.waiting
        return roll and set(roll.typed)

    eventually(typed, set(places))


def values(form):
    return [box.input_value() for box in form.locator("input").all()]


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
    await_typed(evening, 0)
    evening.throw(die, 5)
    for tab in (page, other):
        expect(waiting(tab).locator(".die")).to_have_text(["d6 5"])
        expect(waiting(tab).locator("input")).to_have_count(2)
    page.keyboard.type(" 8\n")
    expect(waiting(other)).to_be_hidden()
    assert newest(campaign).dice == [[6, 2, 1], [6, 5, 2], [8, 8, 1]]
    evening.start("roll", expr="d6+100")
    evening.throw(die, 3)
    expect(page.locator("#latest .verdict")).to_have_text("103")


def test_a_throw_takes_the_empty_box_and_leaves_the_caret(world, evening, campaign, visit):
    die, page = evening.add(VirtualDie(world, "d20", 7)), visit(evening.url)
    evening.start("roll", expr="d20-d20-d20")
    waiting(page).locator("input").first.press("1")
    await_typed(evening, 0)
    evening.throw(die, 5)
    expect(waiting(page).locator("input")).to_have_count(2)
    page.keyboard.type("7 2\n")
    expect(waiting(page)).to_be_hidden()
    assert newest(campaign).dice == [[20, 17, 1], [20, 5, 2], [20, 2, 1]]


def test_a_typed_face_or_total_is_kept_until_it_is_emptied_or_its_page_goes(world, evening, visit):
    die, page = evening.add(VirtualDie(world, "d6", 7)), visit(evening.url)
    evening.start("roll", expr="8d6+d8+d6")
    waiting(page).get_by_role("button", name="Enter the total").click()
    boxes = waiting(page).locator("input")
    boxes.first.fill("28")
    boxes.last.fill("2")
    await_typed(evening, *range(8), 9)
    assert "its box is typed in" in evening.throw(die, 5)
    assert values(waiting(page)) == ["28", "", "2"]
    boxes.last.fill("")
    await_typed(evening, *range(8))
    assert evening.throw(die, 4) == "4: taken in the tracker"
    expect(boxes).to_have_count(2)
    assert values(waiting(page)) == ["28", ""]
    page.reload()
    await_typed(evening)


def test_a_face_that_the_server_had_not_heard_of_is_named_and_not_moved(world, evening, visit):
    die, page = evening.add(VirtualDie(world, "d6", 7)), visit(evening.url)
    page.route("**/typed", lambda route: route.fulfill(status=204))
    evening.start("roll", expr="d6-d6")
    waiting(page).locator("input").first.fill("6")
    evening.throw(die, 1)
    expect(waiting(page).get_by_role("alert")).to_contain_text("had moved on: 6 (d6)")
    assert values(waiting(page)) == [""]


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
    expect(guide.locator(".face input")).to_have_count(11)
    page.keyboard.type("6 6 5")
    await_typed(evening, 0, 1, 2)
    for left in range(10, 2, -1):
        evening.after(die, die.throw, 4)
        expect(guide.locator(".face input")).to_have_count(left)
    page.keyboard.press("Enter")
    expect(guide.get_by_label("STR", exact=True)).to_have_value("17")
    expect(guide.get_by_label("DEX", exact=True)).to_have_value("12")


def test_with_no_bluetooth_the_panel_says_so(campaign, visit):
    with evening_in(None) as evening:
        panel = visit(evening.url).get_by_role("region", name="Smart dice")
        panel.get_by_role("button", name="Find Pixels dice").click()
        expect(panel.get_by_role("status")).to_contain_text("Real dice can still be typed in")
