"""The players' page, and the GM's controls for it, in a real browser."""

import httpx
import pytest
from players_support import shared_tracker
from playwright.sync_api import expect

from dicetower.campaign import marks
from dicetower.campaign.party import edit
from dicetower.campaign.samples import import_sample
from dicetower.play.actions import play_action
from tests.support.tracker_server import card, id_of, roll


def do(campaign, action, dice=None, **params):
    return play_action(campaign, action, params, dice)


def test_it_follows_the_current_campaign_in_each_games_terms(database, url, visit):
    page = visit(f"{url}/players")
    expect(page.get_by_text("once the GM starts a campaign")).to_be_visible()

    campaign = import_sample(database, "bastionland")
    expect(page.get_by_text("There is no roll to show yet")).to_be_visible()
    do(campaign, "attack", "4", who="Bailiff", target="Ada")
    expect(card(page, "Ada")).to_contain_text("HP0/4STR10/10DEX13/13CHA9/9Scar 4")
    expect(card(page, "Bailiff")).to_have_text("BailiffHP5/5STR12/12Armor1")
    expect(page.locator("#last-roll .verdict")).to_have_text("Scar 4")
    expect(page.get_by_role("log")).to_contain_text("Ada: HP 4→0")
    campaign.undo()
    expect(page.locator("#log del")).to_contain_text("Scar 4")
    expect(page.get_by_role("log")).to_contain_text("Undone: ")

    campaign = import_sample(database, "critical")
    do(campaign, "damage", who="Rook", amount="1")
    expect(card(page, "Rook").get_by_role("listitem")).to_have_text(["Wound", "Empty"])
    expect(page.locator("#pool").get_by_role("img")).to_have_accessible_name("2 of 4")
    clue = {"do": "show", "id": "a", "episode": 1, "name": "Ticket", "text": "One way"}
    marks.record(campaign, "component", clue | {"kind": "card"})
    expect(card(page, "Ticket")).to_contain_text("One way")

    campaign = import_sample(database, "exp")
    do(campaign, "initiative", "19,2,3")
    expect(card(page, "Tansy")).to_contain_text("To actHPS38/38")
    expect(page.locator("#turn")).to_contain_text("Round 1 Tansy then")


def test_the_gms_preparation_stays_off_the_screen(campaign, url, visit):
    page = visit(f"{url}/players")
    edit(campaign, id_of(campaign, "Bailiff"), {"weapons": [{"name": "Cannon", "damage": "d12"}]})
    edit(campaign, id_of(campaign, "Mock Heron"), {"in_scene": False})
    edit(campaign, id_of(campaign, "Ada"), {"hp": 1})
    expect(page.locator("#log .story")).to_have_text(["Ada: HP 4→1"])
    expect(page.locator("#foes h3")).to_have_text(["Bailiff"])


def test_names_stay_text(campaign, url, visit):
    name = "<img src=x onerror=alert(1)>"
    edit(campaign, id_of(campaign, "Ada"), {"name": name})
    do(campaign, "save", "3", who=name, ability="dex")
    page = visit(f"{url}/players")
    expect(card(page, name).get_by_role("heading")).to_have_text(name)
    expect(page.locator("#last-roll")).to_contain_text(name)
    expect(page.locator("main img")).to_have_count(0)


@pytest.mark.parametrize("size", [(390, 844), (1280, 720), (1920, 1080)])
def test_a_crowded_table_fits(campaign, url, visit, size):
    do(campaign, "add-foe", name="A thug with a rather long name", count="12", hp="3")
    page = visit(f"{url}/players")
    page.set_viewport_size({"width": size[0], "height": size[1]})
    if size[0] > size[1]:
        expect(page.locator("#foes article").last).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_a_phone_says_that_it_is_cut_off_and_catches_up(campaign, tabs, visit):
    # Loopback counts as a secure context, which plain HTTP on a LAN does not.
    tabs.add_init_script("delete Navigator.prototype.locks; delete Crypto.prototype.randomUUID")
    with shared_tracker() as (_, link):
        page = visit(link)
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    roll(campaign, "2d6", "3,4")
    with shared_tracker(httpx.URL(link).port):
        expect(page.locator("#last-roll .verdict")).to_have_text("7")
        expect(page.locator("#connection")).to_have_text("Live")


def test_a_stream_that_falls_silent_counts_as_lost(campaign, url, tabs, visit, monkeypatch):
    monkeypatch.setattr("dicetower.web.players.feed._BEAT_S", 1000)
    tabs.clock.install()
    page = visit(f"{url}/players")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    expect(page.locator("#connection")).to_contain_text("Connection lost")


def test_the_gm_reveals_a_roll_and_hides_it_again(rerolling, url, visit):
    do(rerolling, "gm-roll", "5", die="d8")
    players, gm = visit(f"{url}/players"), visit(url)
    gm.get_by_role("button", name="Reveal GM: 1 D8").click()
    expect(players.locator("#last-roll")).to_contain_text("d8 5")
    expect(players.get_by_role("log")).to_contain_text("Revealed: GM: 1 D8")
    expect(gm.locator("#log .secret")).to_have_count(0)
    gm.get_by_role("button", name="Undo GM: 1 D8 | Revealed").click()
    expect(players.locator(".entry")).to_have_count(0)
    expect(gm.locator("#log .secret")).to_have_count(1)


def test_an_old_roll_can_be_revealed_and_becomes_the_last(rerolling, url, visit):
    do(rerolling, "gm-roll", "5", die="d8")
    for _ in range(35):
        roll(rerolling)
    players, gm = visit(f"{url}/players"), visit(url)
    gm.get_by_role("button", name="Show older").click()
    gm.get_by_role("button", name="Reveal GM").click()
    expect(gm.locator("#log .revealed")).to_have_count(1)
    expect(players.locator("#last-roll")).to_contain_text("GM: 1 D8")


def test_the_dialog_has_the_code_and_replaces_the_link(campaign, visit):
    with shared_tracker() as (url, link):
        phone, gm = visit(link), visit(url)
        gm.get_by_role("button", name="Players' view").click()
        dialog = gm.get_by_role("dialog")
        expect(dialog.get_by_role("link")).to_have_text([link, f"{url}/players"])
        expect(dialog).to_contain_text("1 screen is watching")
        dialog.get_by_role("img", name="QR code").evaluate("image => image.decode()")
        dialog.get_by_role("button", name="New link").click()
        expect(phone.locator("#connection")).to_contain_text("This link has been replaced")
        expect(dialog.get_by_role("link").first).not_to_have_text(link)


def test_without_lan_the_dialog_says_how_to_get_it(campaign, url, visit):
    gm = visit(url)
    gm.get_by_role("button", name="Players' view").click()
    expect(gm.get_by_role("dialog").get_by_text("dicetower serve --lan")).to_be_visible()
    expect(gm.get_by_role("dialog").get_by_role("link")).to_have_text([f"{url}/players"])
