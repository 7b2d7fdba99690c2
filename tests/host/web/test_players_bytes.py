"""No secret is in any byte sent to a player, while a GM does everything that makes one."""

import json
import re

import pytest
from players_support import fetch, shared_tracker, view_at
from playwright.sync_api import expect

from dicetower.bridge import devices, radio_keys
from dicetower.campaign import marks, player_visibility
from dicetower.campaign.gm_notes import write_notes
from dicetower.campaign.party import import_party
from dicetower.campaign.player_visibility import players_log, players_reporter
from dicetower.campaign.reveals import reveal
from dicetower.db import handheld_notices
from dicetower.play.conflicts import open_conflicts
from dicetower.web.players import lan
from dicetower.web.players.app import lan_routes
from tests.support.tracker_server import id_of, roll

FOE = {"side": "npc", "difficulty": 2, "attack": 1, "health": 9, "combat_table": {"skull": 1}}
PARTY = {
    "game": "critical",
    "characters": [
        {"name": "Mira", "main": "mental", "weapons": [{"name": "Pistol", "damage": 1}]},
        {"name": "Tomas", "main": "physical"},
        FOE | {"name": "Guard", "weakness": {"name": "Bad knee", "effect": {"bonus": 1}}},
        FOE
        | {"name": "Lurker", "hidden": True, "ability": "Venom spit"}
        | {"combat_table": {"flame": "ability"}},
    ],
}
KEY = bytes(range(32))
WORDS = {
    *("Lurker", "Venom spit", "Assassin", "Phantom", "Wail", "Doppel"),  # Hidden characters.
    "Bad knee",  # A weakness.
    "Takes bribes",  # The GM's notes.
    *("gm-roll", "GM: 7 D8", "Guard: Attack"),  # The GM's rolls.
    *("Forged will", "Betrayal", "Doomsday", "Wrong clue"),  # Marks.
    *("Other Table", "Stranger"),  # Another campaign.
    *("Gadget", "udlrudlr", KEY.hex(), "Kaboom"),  # A handheld, and its notice.
    *("Two devices", "had moved on"),  # A conflict.
}


@pytest.fixture
def sent(monkeypatch):
    """Every header and body that the LAN's application sends."""
    chunks, make = [], lan.make_lan_app

    def make_tapped(*given):
        app = make(*given)

        async def tapped(scope, receive, send):
            async def noting(message):
                chunks.extend(part for header in message.get("headers", ()) for part in header)
                chunks.append(message.get("body", b""))
                await send(message)

            await app(scope, receive, noting)

        return tapped

    monkeypatch.setattr(lan, "make_lan_app", make_tapped)
    return chunks


def evening(laptop, player, ids):
    """Stops after each step, and adds the ids of what is secret to `ids`."""
    campaign, do = laptop.campaign, laptop.do
    ids.add(id_of(campaign, "Lurker"))
    write_notes(campaign, id_of(campaign, "Guard"), "Takes bribes")

    def secretly(kind, /, **facts):
        return marks.record(campaign, kind, {"episode": 1} | facts, secret=True)

    def undo(back=1):
        return campaign.undo(made[-back])

    made = []
    for step in (
        lambda: do("gm-roll", count="7", die="d8"),
        undo,
        lambda: do("npc-attack", "skull", who="Guard", target="Tomas"),
        lambda: do("attack", "X", who="Mira", target="Lurker"),
        undo,
        lambda: do("remove", who="Lurker"),
        undo,
        lambda: do("add-foe", name="Phantom", hidden="yes"),
        lambda: do("save-roll", who="Phantom", name="Wail", expr="d4"),
        lambda: do("named-roll", who="Phantom", name="Wail"),
        lambda: undo(3),
        lambda: do("add-foe", name="Doppel", hidden="yes"),
        lambda: do("remove", who="Doppel"),
        lambda: do("add-foe", name="Assassin", hidden="yes"),
        lambda: secretly("component", do="add", id="a", name="Forged will", kind="card"),
        lambda: secretly("scene", do="plan", scenes=[{"scene": 1, "title": "Betrayal"}]),
        lambda: secretly("counter", do="add", id="b", name="Doomsday"),
    ):
        made.append(step().entry.id)
        ids.add(made[-1])
        yield
    laptop.edit("Assassin", name="Waiter")
    laptop.edit("Waiter", hidden=False)
    yield
    with campaign.database.writing():  # Slips that are undone before anybody has looked.
        do("find-weakness", "3", who="Tomas", target="Guard")
        found = next(campaign.log(newest=True)).entry.id
        do("attack", "3", who="Mira", target="Guard")
        campaign.undo(found)
        clue = {"do": "show", "id": "c", "episode": 1, "name": "Wrong clue", "kind": "card"}
        marks.record(campaign, "component", clue)
        campaign.undo()
    yield
    reveal(campaign, do("npc-attack", "flame", who="Lurker", target="Mira").entry.id)
    yield
    laptop.sync()
    laptop.edit("Guard", wounds=5)
    player.hit("Mira", "Guard", 3)
    laptop.sync()
    assert open_conflicts(campaign)
    (handheld,) = devices.devices(laptop.database, [])
    code = devices.Assignment(name="Gadget", code="up,down,left,right,up,down,left,right")
    devices.assign(laptop.database, handheld.name, code)
    radio_keys.keep(laptop.database, handheld.id, KEY)
    handheld_notices.keep(laptop.database, "Gadget", handheld_notices.FAULT, b"Kaboom")
    yield


def leaks(laptop, player, visit, sent):
    """The secrets that reach a phone, a TV on this computer, or the players' log."""
    other = {"game": "free", "characters": [{"name": "Stranger"}]}
    ids = {import_party(laptop.database, other, "Other Table").id}
    laptop.start("critical", PARTY)
    campaign = laptop.campaign
    with shared_tracker() as (url, link):
        page = visit(link)
        for number, _ in enumerate(evening(laptop, player, ids)):
            roll(campaign, f"d6+{number}")
            expect(page.locator("#last-roll .title")).to_have_text(f"d6+{number}")
            sent.append(json.dumps(view_at(f"{url}/players")).encode())
        page.reload()
        expect(page.locator("#log")).to_contain_text("Attack Mira")
        origin, token = link.rsplit("/", 1)
        for route in lan_routes(None, None):
            if not route.path.endswith("/events"):
                assert fetch("GET", origin + route.path.format(token=token)).status_code == 200
    laptop.read_notices()
    assert all(shown in b"".join(sent) for shown in (b"<!doctype", b"event: view", b"Waiter"))
    reporter = players_reporter(campaign)
    for logged in players_log(campaign):
        sent += [logged.body, repr(logged.effects).encode()]
    # The reporter is handed everything, as a careless caller might.
    for report in map(reporter.report, campaign.log()):
        sent.append(json.dumps(report | {"origin": ""}).encode())
    data = b"\n".join(sent)
    # An entry's id ends in a count, so the third's is also the start of the thirtieth's.
    found = {each for each in ids if re.search(re.escape(each.encode()) + rb"(?!\d)", data)}
    return found | {word for word in WORDS if word.encode() in data}


def test_no_secret_is_in_any_byte(laptop, player, visit, sent):
    assert leaks(laptop, player, visit, sent) == set()


@pytest.mark.parametrize(
    ("owner", "name", "careless", "found"),
    [
        (player_visibility, "players_table", dict, {"Lurker", "Bad knee", "Venom spit"}),
        (
            player_visibility.PlayersCampaign,
            "shown",
            lambda campaign, logged: logged,
            {"gm-roll", "Assassin", "Phantom", "Doppel", "Forged will", "Betrayal", "Wrong clue"},
        ),
    ],
    ids=["sheets", "log"],
)
def test_that_test_fails_without_the_filter(
    laptop, player, visit, sent, monkeypatch, owner, name, careless, found
):
    monkeypatch.setattr(owner, name, careless)
    assert leaks(laptop, player, visit, sent) >= found
