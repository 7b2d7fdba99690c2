"""A tracker, a client for it, and a browser."""

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from dicetower.campaign.party import import_party
from dicetower.campaign.samples import import_sample
from dicetower.db.database import data_folder
from tests.support.tracker_server import PATIENCE_S, ScriptedBridge, tracker_in_thread


@pytest.fixture
def campaign(database):
    return import_sample(database, "bastionland")


@pytest.fixture
def rerolling(database):
    """A campaign of Critical in which Una is offered a reroll of any Stealth check."""
    una = {"name": "Una", "equipment": [{"name": "Cloak", "reroll": ["stealth"]}]}
    party = {"game": "critical", "shared": {"hero_tokens": 1}, "characters": [una]}
    return import_party(database, party, "Test")


@pytest.fixture
def bridge():
    return ScriptedBridge()


@pytest.fixture
def url(database, bridge):
    with tracker_in_thread(data_folder(), bridge) as address:
        yield address


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE_S) as opened:
        yield opened


# Not for the whole session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def tabs(browser):
    """A browser profile. A script error or a breach of the content policy fails the test."""
    errors = []
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
    yield context
    context.close()
    assert errors == []


@pytest.fixture
def visit(tabs):
    """Opens a URL in a new tab, and waits until the page is live."""

    def open_tab(address):
        page = tabs.new_page()
        page.goto(address)
        expect(page.locator("#connection")).to_have_text("Live")
        return page

    return open_tab
