"""Long and many clues, from the GM's form to the players' TV."""

import pytest
from playwright.sync_api import expect

from dicetower.campaign import marks
from dicetower.campaign.samples import import_sample
from dicetower.games.critical.toolkit.cached_state import current_state
from tests.support.tracker_server import card

LINE = "The night porter saw a grey van leave the east gate at ten past two. "


@pytest.fixture
def campaign(database):
    return import_sample(database, "critical")


def show(campaign, number, lines=4):
    clue = {"id": str(number), "name": f"Clue {number}", "text": LINE * lines + f"End {number}."}
    marks.record(campaign, "component", clue | {"do": "show", "episode": 1, "kind": "card"})


@pytest.mark.parametrize("size", [(1920, 1080), (1280, 720)])
def test_the_tv_has_the_newest_clue_whole_and_pages_through_the_rest(
    campaign, url, tabs, visit, size
):
    for number in range(30):
        show(campaign, number)
    tabs.clock.install()
    page = visit(f"{url}/players")
    page.set_viewport_size({"width": size[0], "height": size[1]})
    show(campaign, 30, lines=20)
    for name in ("Clue 30", "Rook", "Mercenary"):
        expect(card(page, name)).to_be_in_viewport(ratio=1)
    pane, tops = page.locator("#clue-side"), []
    for _ in range(30):
        page.clock.fast_forward(15_000)
        tops.append(pane.evaluate("it => it.scrollHeight - it.scrollTop - it.clientHeight"))
    assert min(tops) <= 1


def test_a_clue_that_is_shown_again_is_the_newest(campaign, url, visit):
    for number in (1, 2, 1):
        show(campaign, number)
    expect(visit(f"{url}/players").locator("#clues h3")).to_have_text(["Clue 1", "Clue 2"])


def test_the_form_keeps_all_that_is_typed_or_refuses_it_by_name(campaign, url, visit):
    page = visit(url)
    page.get_by_role("button", name="New component").first.click()
    form = page.locator("#kit-form")
    name, text = form.get_by_label("Name"), form.get_by_label("What the players read")
    episode = form.get_by_role("textbox", name="Episode")
    for field, typed, cause, good in (
        (name, "n" * 201, "name: is longer than 200", "A letter"),
        (episode, "2d6", 'Episode: expected a whole number, found "2d6"', "1"),
        (text, "t" * 10_001, "text: has 10,001 characters", LINE * 100 + "End."),
    ):
        field.clear()
        field.focus()
        page.keyboard.insert_text(typed)
        page.keyboard.press("Tab")
        form.get_by_role("button", name="Add", exact=True).click()
        expect(form.get_by_role("alert")).to_contain_text(cause)
        expect(field).to_have_value(typed)
        field.fill(good)
    form.get_by_role("button", name="Add", exact=True).click()
    expect(form).to_have_count(0)
    (clue,) = current_state(campaign).components.values()
    assert clue.text == LINE * 100 + "End."
