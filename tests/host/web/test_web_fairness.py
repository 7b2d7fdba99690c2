"""The Fairness dialog and its route."""

from playwright.sync_api import expect

from dicetower.campaign.samples import import_sample
from dicetower.play.actions import play_action
from shared_rules.state.entry import Entry
from tests.support.tracker_server import roll


def open_fairness(page):
    page.get_by_role("button", name="Fairness").click()
    return page.get_by_role("dialog", name="Fairness")


def test_the_route_answers_as_the_command_does(client, campaign, run):
    roll(campaign, "40d6")
    path = f"/api/campaigns/{campaign.id}/fairness"
    assert client.get(path).json() == run("fairness --json") != []
    assert client.get(path, params={"players": "perhaps"}).status_code == 400
    assert client.get("/api/campaigns/nobody/fairness").status_code == 404


def test_the_page_follows_the_rolls(visit, url, campaign):
    box = open_fairness(visit(url))
    expect(box).to_contain_text("There are no faces to judge yet, leaving out the GM's secret")
    roll(campaign, "2d20", "20,20")
    card = box.get_by_role("article", name="d20, entered")
    expect(card).to_contain_text("It needs 98 more rolls")
    play_action(campaign, "save", {"who": "Ada", "ability": "str"}, "4")
    card.get_by_text("By player (2)").click()
    expect(card.get_by_role("heading", name="Ada")).to_be_visible()
    roll(campaign, "97d20", ",".join(["20"] * 97))
    expect(box.get_by_role("status")).to_have_text("Suspect: d20, entered.")
    expect(card.get_by_role("img", name="20: 99, where 5 were expected").first).to_be_visible()
    expect(card.get_by_role("heading", name="Ada")).to_be_visible()


def test_secret_dice_are_shown_only_when_asked_for(visit, url, database):
    campaign = import_sample(database, "critical")
    play_action(campaign, "npc-attack", {"who": "Mercenary", "target": "Rook"}, None)
    box = open_fairness(visit(url))
    expect(box).to_contain_text("There are no faces to judge yet, leaving out the GM's secret")
    box.get_by_label("With the GM's secret dice").check()
    expect(box.get_by_role("article", name="D6, generated")).to_be_visible()
    box.get_by_label("With the GM's secret dice").uncheck()
    expect(box.get_by_role("article")).to_have_count(0)


def test_a_name_stays_text_and_fits_a_phone(visit, url, campaign):
    name = "<img src=x>" + "W" * 40
    campaign.record(Entry("mark-die", {"name": name}, {}, [[20, 7, 1]] * 100, []))
    roll(campaign, "60d1000+60d37")
    page = visit(url)
    page.set_viewport_size({"width": 390, "height": 800})
    tested = page.locator("#log .entry", has_text="100 thrown")
    expect(tested).to_be_visible()
    expect(tested.locator(".die")).to_have_count(0)
    box = open_fairness(page)
    expect(box.get_by_role("heading", name=f"{name} (d20)")).to_be_visible()
    assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
