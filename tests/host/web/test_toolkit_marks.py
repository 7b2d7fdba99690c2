"""The toolkit's marks: their format, their words, their secrets, and undoing them in any order."""

import json
from contextlib import suppress
from random import Random

import pytest
from toolkit_support import kit_fixture  # noqa: F401

from dicetower.campaign import marks
from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.player_visibility import PlayersCampaign
from dicetower.db.log import can_undo
from dicetower.games.critical.toolkit.cached_state import current_state, public_marks, public_state
from dicetower.games.critical.toolkit.state import MARKS, moot_ids, players_state, state_of
from shared_rules.state.entry import EVERYONE, Entry

pytestmark = pytest.mark.slow

# As this release writes them. Later ones have to read them the same way.
STORED = [
    ("scene", {"do": "plan", "episode": 1, "scenes": [{"scene": 1, "title": "Ferry"}]}, True),
    ("scene", {"do": "show", "episode": 1, "scene": 1, "title": "Ferry", "kinds": []}, False),
    ("scene", {"do": "start", "episode": 1, "at": 1000}, True),
    ("scene", {"do": "pause", "episode": 1, "at": 61000}, True),
    ("component", {"do": "add", "id": "a", "name": "Map", "kind": "card", "due": 1}, True),
    ("component", {"do": "give", "id": "a", "name": "Map", "kind": "card", "episode": 1}, False),
    ("component", {"do": "edit", "id": "a", "name": "Map", "rename": "Plan", "episode": 1}, False),
    ("counter", {"do": "add", "id": "b", "name": "Alarm", "most": 4}, False),
    ("counter", {"do": "step", "id": "b", "name": "Alarm", "by": 2}, False),
    ("counter", {"do": "from-a-later-version"}, False),
]


def test_stored_marks_keep_their_meaning_and_words(kit):
    logged = [marks.record(kit.campaign, kind, it, secret=secret) for kind, it, secret in STORED]
    expected = {
        "scene": {"title": "Ferry", "kind": ""},
        "components": [{"name": "Plan", "kind": "Clue card", "text": "", "holder": "The party"}],
        "counters": [{"name": "Alarm", "value": 2, "most": 4}],
    }
    sent = players_state(public_state(PlayersCampaign(kit.campaign)), kit.campaign.table())
    assert kit.players() == sent == expected
    assert kit.state()["clock"]["spent_ms"] == 60000
    assert [Reporter(kit.campaign).report(each)["text"] for each in logged] == [
        "Episode 1 | Prepared (Scene 1: Ferry)",
        "Scene 1: Ferry | Shown",
        "Episode 1: Clock | Started",
        "Episode 1: Clock | Paused",
        "Clue card: Map | Prepared",
        "Clue card: Map | Given (To the party)",
        "Map | Changed (Now called Plan)",
        "Alarm | New counter (At 0 of 4)",
        "Alarm | +2",
        "Counter | Marked",
    ]


def test_no_public_mark_or_its_words_hold_a_secret(kit):
    kit.plan(1, title="SECRET draft")
    kit.plan(1, title="Ferry")
    kit.do("POST", "/scene", do="show")
    rows = [{"scene": 1, "title": "Night ferry"}, {"scene": 2, "title": "SECRET ambush"}]
    kit.do("PATCH", "/scenes", episode=1, scenes=rows)
    kit.add("components", "SECRET clue", text="SECRET text")
    photo = kit.add("components", "SECRET name", text="SECRET draft")
    kit.do("PATCH", photo, name="Photo", text="A pier")
    kit.do("POST", photo, do="show")
    kit.do("PATCH", photo, text="A long pier", due=987654)
    kit.do("POST", photo, do="take-back")
    kit.do("PATCH", photo, text="SECRET again")
    alarm = kit.add("counters", "Alarm", shown=True)
    kit.do("POST", alarm, do="hide")
    hiding = kit.last()
    kit.do("PATCH", alarm, name="SECRET bomb")
    kit.campaign.undo(hiding)
    kit.do("POST", alarm, do="step")
    public = [each for each in kit.campaign.log() if each.entry.audience == EVERYONE]
    told = [Reporter(kit.campaign).report(each) for each in public]
    everything = json.dumps([[each.entry.params for each in public], told, kit.players()])
    assert "A long pier" in everything
    assert "Night ferry" in everything
    assert "SECRET" not in everything
    assert "987654" not in everything


def test_undoing_a_secret_step_leaves_the_players_value_until_it_is_shown_again(kit):
    alarm = kit.add("counters", "Alarm")
    kit.do("POST", alarm, do="step", by=2)
    step = kit.last()
    kit.do("POST", alarm, do="show")
    kit.campaign.undo(step)
    (counter,) = kit.state()["counters"]
    assert (counter["value"], counter["shown"]["value"]) == (0, 2)
    kit.do("POST", alarm, do="show")
    assert kit.players()["counters"][0]["value"] == 0


def test_an_edit_does_not_keep_out_a_component_whose_showing_is_undone(kit):
    photo = kit.add("components", "Photo")
    kit.do("POST", photo, do="show")
    kit.play("end-episode")
    kit.do("POST", photo, do="show")
    showing = kit.last()
    kit.do("PATCH", photo, text="A pier")
    kit.campaign.undo(showing)
    assert (kit.places(), kit.state()["components"][0]["text"]) == ({"Photo": "back"}, "A pier")


@pytest.mark.parametrize("seed", range(3))
def test_the_gm_is_told_what_the_players_see_whatever_is_undone(kit, seed, monkeypatch):
    monkeypatch.setattr("dicetower.campaign.mark_cache._UNSETTLED", 1 + 4 * seed)
    pick = Random(seed).choice

    def one(part):
        return f"/{part}/" + pick([each["id"] for each in state[part]] or ["none"])

    def undo():
        if standing := list(filter(can_undo, kit.campaign.log())):
            kit.campaign.undo(pick(standing).entry.id)

    moves = [
        lambda: kit.ask("POST", "/components", name=name, kind="token", lent=pick([True, False])),
        lambda: kit.ask("POST", one("components"), do=pick(["show", "give"])),
        lambda: kit.ask("POST", one("components"), do=pick(["give", "use", "take-back"])),
        lambda: kit.ask("PATCH", one("components"), **{pick(["name", "text"]): name}),
        lambda: kit.ask("POST", "/counters", name=name, most=3, shown=pick([True, False])),
        lambda: kit.ask("POST", one("counters"), do=pick(["show", "hide", "step", "step"])),
        lambda: kit.ask("PATCH", one("counters"), name=name, most=pick([None, 1])),
        lambda: kit.ask("DELETE", one(pick(["components", "counters"]))),
        lambda: kit.ask("POST", "/end", what="episode", episode=state["episode"]),
        undo,
        undo,
    ]
    state = kit.state()
    for turn in range(150):
        name = f"Name {turn}"
        response = pick(moves)()
        assert response is None or response.status_code < 500
        state, players = kit.state(), kit.players()
        standing, theirs = kit.campaign.marks(*MARKS), PlayersCampaign(kit.campaign)
        assert current_state(kit.campaign) == state_of(standing)
        assert public_marks(kit.campaign).moot == moot_ids(standing, set())
        assert public_state(theirs) == state_of(theirs.marks(*MARKS))
        out = [each for each in state["components"] if each["place"] in ("shown", "given")]
        assert faces(out, "text") == faces(players["components"], "text")
        shown = [each["shown"] for each in state["counters"] if each["shown"]]
        assert faces(shown, "value") == faces(players["counters"], "value")
    reporter = Reporter(kit.campaign)
    assert "Marked" not in {reporter.report(each)["verdict"] for each in kit.campaign.log()}


def faces(items, key):
    return sorted((each["name"], each[key]) for each in items)


def test_a_rolled_back_mark_is_forgotten(kit):
    kit.add("counters", "Alarm")
    kit.play("give-token")
    with suppress(ZeroDivisionError), kit.campaign.database.writing():
        marks.record(kit.campaign, "counter", {"do": "add", "id": "a", "name": "Lost"})
        assert len(current_state(kit.campaign).counters) == 2
        raise ZeroDivisionError
    kit.play("give-token")  # It takes the lost mark's position.
    assert [each["name"] for each in kit.state()["counters"]] == ["Alarm"]


def test_players_lose_a_gift_to_someone_who_is_then_hidden(kit):
    photo = kit.add("components", "Photo")
    (rook,) = (key for key, sheet in kit.campaign.table().items() if sheet.get("name") == "Rook")
    kit.do("POST", photo, do="give", to="Rook")
    assert public_state(PlayersCampaign(kit.campaign)).handouts
    kit.campaign.record(Entry("edit", {}, {}, [], [["set", rook, "hidden", True]]))
    assert not public_state(PlayersCampaign(kit.campaign)).handouts


def test_players_get_no_mark_that_holds_more_than_this_version_knows(kit):
    kit.add("counters", "Noise", shown=True)
    action = kit.campaign.find(kit.last()).entry.action
    mark = Entry(action, {"do": "add", "id": "a", "name": "Alarm"}, {}, [], [])
    mark.extra = ["SECRET"]
    kit.campaign.record(mark)
    assert "a" in current_state(kit.campaign).shown_counters
    assert "a" not in public_state(PlayersCampaign(kit.campaign)).shown_counters
