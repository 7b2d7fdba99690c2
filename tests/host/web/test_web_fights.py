"""A whole fight in each game, in a real browser, by keyboard alone and with typed dice."""

import pytest
from playwright.sync_api import expect

from dicetower.campaign.samples import import_sample
from tests.support.tracker_server import card, field, sheet_of


class Keyboard:
    def __init__(self, page):
        self.page = page

    def reach(self, control):
        """Tabs to it, as it has to be possible to."""
        expect(control).to_be_visible()
        for _ in range(150):
            if control.evaluate("it => it === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    def press(self, name):
        self.reach(self.page.locator("#play").get_by_role("button", name=name, exact=True))
        self.page.keyboard.press("Enter")

    def throw(self, *throws):
        """Types each throw as it is asked for, and waits for the entry."""
        entries = self.page.locator("#log .entry")
        count = entries.count()
        for faces in throws:
            asked = self.page.locator("#unfinished :focus")
            if faces:
                expect(self.page.locator("#unfinished input:focus")).to_have_value("")
            else:  # The first option of a choice.
                expect(asked).to_have_role("button")
            self.page.keyboard.type(faces + "\n")
        expect(entries).to_have_count(count + 1)

    def ready(self, who, action):
        """The form has moved on by itself, and Enter would play it."""
        expect(self.page.locator("#who option:checked")).to_have_text(who)
        expect(card(self.page, who)).to_have_attribute("aria-current", "true")
        expect(self.page.locator("#menu .chip:has(:checked)")).to_have_text(action)
        expect(self.page.locator("#action :focus")).to_be_visible()

    def turn(self, who, action, *throws):
        self.ready(who, action)
        expect(self.page.locator("#action-odds table")).to_be_visible()
        self.page.keyboard.press("Enter")
        self.throw(*throws)

    def declare(self, who):
        self.ready(who, "Declare")
        self.page.keyboard.press("Enter")
        expect(self.newest()).to_contain_text(f"{who} →")

    def play_due(self, words, *throws):
        expect(self.page.get_by_role("group", name="Due")).to_contain_text(words)
        expect(self.page.locator(".due :focus")).to_be_visible()
        self.page.keyboard.press("Enter")
        self.throw(*throws)

    def newest(self):
        return self.page.locator("#log .entry").first


@pytest.fixture
def fight(database, url, visit):
    def start(game, *initiative):
        campaign, page = import_sample(database, game), visit(url)
        keys = Keyboard(page)
        keys.reach(page.get_by_label("Generated"))
        page.keyboard.press("ArrowRight")
        keys.press("Initiative")
        expect(page.locator("#who option:checked")).to_have_text("The table")
        expect(page.locator("#action :focus")).to_be_visible()
        page.keyboard.press("Enter")
        keys.throw(*initiative)
        expect(page.locator(".round")).to_contain_text("Round 1")
        return campaign, page, keys

    return start


def test_a_fight_in_critical(fight):
    campaign, page, keys = fight("critical", "X 0 X")
    keys.turn("Mercenary", "NPC attack", "target", "")
    expect(keys.newest()).to_contain_text("GM only")
    expect(card(page, "Rook").get_by_role("group", name="Wound slots: 2")).to_be_visible()
    keys.turn("Rook", "Attack", "X")
    expect(keys.newest()).to_contain_text("Critical failure")
    keys.turn("Zoé", "Attack", "3")
    keys.turn("Imre", "Attack", "3")
    keys.turn("Mercenary", "NPC attack", "skull", "")
    keys.turn("Rook", "Attack", "3")
    expect(keys.newest()).to_contain_text("The fight is won")
    assert sheet_of(campaign, "Mercenary")["conditions"] == ["out"]


def test_a_fight_in_bastionland(fight):
    campaign, page, keys = fight("bastionland", "3 20 12")
    keys.declare("Ada")
    keys.declare("Zoé")
    keys.play_due("Resolve", "2 4 1")
    expect(field(page, "Bailiff", "HP")).to_have_value("2")
    keys.declare("Bailiff")
    keys.declare("Mock Heron")
    keys.play_due("Resolve", "6 5", "4")
    expect(field(page, "Ada", "STR")).to_have_value("8")
    expect(page.locator(".round")).to_contain_text("Round 2")
    for name in ("Ada", "Bram", "Zoé"):
        keys.declare(name)
    keys.play_due("Resolve", "1 8 2 3", "19")
    expect(card(page, "Bailiff")).to_contain_text("Critical damage")
    keys.play_due("Morale", "15")
    expect(keys.newest()).to_contain_text("The fight is won")
    assert sheet_of(campaign, "Mock Heron")["conditions"] == ["routed"]


def test_two_faces_in_one_box_are_not_taken_for_one_number(database, url, visit):
    import_sample(database, "exp")
    page = visit(url)
    page.get_by_label("Real dice").check()
    page.get_by_label("Dice notation").fill("d20")
    page.keyboard.press("Enter")
    expect(page.locator("#unfinished input")).to_be_focused()
    page.keyboard.type("1 5\n")
    expect(page.locator("#unfinished")).to_contain_text("'1 5' is not a face")


def test_a_fight_in_exp(fight):
    _, page, keys = fight("exp", "20", "1", "5")
    keys.turn("Tansy", "Attack", "6/0/0", "9")
    keys.turn("Glass Eel", "Attack", "000", "3", "4")
    expect(field(page, "Tansy", "HPS")).to_have_value("31")
    keys.turn("Unit 7", "Attack", "42")
    expect(keys.newest()).to_contain_text("malfunction")
    keys.turn("Tansy", "Attack", "995", "3", "7")
    expect(keys.newest()).to_contain_text("The fight is won")
    expect(field(page, "Glass Eel", "HPS")).to_have_value("0")
    expect(page.locator(".round")).to_be_hidden()
