"""The toolkit's routes: scenes, the clock, Healing, components and counters."""

import pytest
from toolkit_support import kit_fixture  # noqa: F401

from dicetower.campaign.samples import import_sample
from tests.support.tracker_server import sheet_of


def test_a_prepared_scene_reaches_the_players_only_when_shown_and_while_it_lasts(kit):
    kit.plan(2, title=" The  quay ", kinds=["action", "roleplay"])
    kit.play("end-scene")
    assert kit.players()["scene"] is None
    kit.do("POST", "/scene", do="show")
    assert kit.players()["scene"] == {"title": "The quay", "kind": "Roleplay, action"}
    kit.plan(2, title="The pier")
    assert kit.players()["scene"]["title"] == "The pier"
    ending = kit.play("end-scene")
    assert kit.players()["scene"] is None
    kit.campaign.undo(ending)
    assert kit.players()["scene"]["title"] == "The pier"
    assert kit.do("POST", "/scene", do="hide")["scenes"][0]["title"] == "The pier"
    assert kit.players()["scene"] is None


@pytest.mark.slow
@pytest.mark.parametrize("what", ["scene", "episode"])
def test_what_has_ended_elsewhere_is_not_ended_again(kit, what):
    kit.play(f"end-{what}")
    assert kit.ask("POST", "/end", what=what, episode=1, scene=1).status_code == 409
    assert kit.state()[what] == 2


def test_edits_to_other_fields_of_a_scene_merge_and_stale_ones_are_refused_whole(kit):
    kit.plan(1, title="Ferry", was={"title": ""})
    kit.plan(1, kinds=["action"], was={"kinds": []})
    rows = [{"scene": 2, "title": "Later"}, {"scene": 1, "title": "Mine", "was": {"title": ""}}]
    stale = kit.ask("PATCH", "/scenes", episode=1, scenes=rows)
    assert (stale.status_code, '"Ferry"' in stale.json()["error"]) == (409, True)
    assert [(it["title"], it["kinds"]) for it in kit.state()["scenes"]] == [("Ferry", ["action"])]


def test_the_clock_adds_up_its_runs_and_belongs_to_one_episode(kit, monkeypatch):
    def move(do, now_ms):
        monkeypatch.setattr("dicetower.web.games.critical.now_ms", lambda: now_ms)
        clock = kit.do("POST", "/clock", do=do)["clock"]
        return clock["spent_ms"], clock["since_ms"]

    assert move("start", 1000) == (0, 1000)
    position = kit.campaign.position()
    assert (move("start", 3000), kit.campaign.position()) == ((0, 1000), position)
    assert move("pause", 5000) == (4000, None)
    assert move("start", 9000) == (4000, 9000)
    assert move("pause", 2000) == (4000, None)  # The laptop's time was set back.
    ending = kit.play("end-episode")
    assert kit.state()["clock"]["spent_ms"] == 0
    kit.campaign.undo(ending)
    assert move("reset", 0) == (0, None)
    kit.campaign.undo()
    assert kit.state()["clock"]["spent_ms"] == 4000


def test_healing_takes_the_chosen_statuses_and_then_wounds(kit):
    kit.play("damage", who="Rook", amount="1")
    kit.play("give-status", who="Rook", status="Dazzled")
    kit.play("damage", who="Imre", amount="2")
    kit.play("damage", who="Mercenary", amount="1")
    kit.do("POST", "/healing", cards=1, statuses={"rook": ["dazzled"]})
    sheets = [sheet_of(kit.campaign, name) for name in ("Rook", "Imre", "Mercenary")]
    assert [(each["wounds"], each.get("statuses")) for each in sheets] == [(1, None)] * 3


def test_healing_can_take_two_statuses(kit):
    for status in ("Dazzled", "Exhausted"):
        kit.play("give-status", who="Zoé", status=status)
    kit.do("POST", "/healing", cards=2, statuses={"Zoé": ["Dazzled", "Exhausted"]})
    assert {"statuses", "conditions"}.isdisjoint(sheet_of(kit.campaign, "Zoé"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"statuses": {"Imre": ["Dazzled"]}}, 400, "Dazzled"),
        ({"statuses": {"Imre": ["A", "B"]}}, 400, "may remove 1"),
        ({"statuses": {"Mercenary": []}}, 400, "nobody is called"),
        ({"was": {"Rook": 2}}, 409, "Rook's Wounds have changed"),
    ],
)
def test_a_refused_healing_heals_nobody(kit, body, status, cause):
    kit.play("damage", who="Rook", amount="1")
    response = kit.ask("POST", "/healing", cards=1, **body)
    assert (response.status_code, cause in response.json()["error"]) == (status, True)
    assert sheet_of(kit.campaign, "Rook")["wounds"] == 1


def test_what_is_shown_or_lent_goes_back_with_the_episode_and_what_is_given_stays(kit):
    kit.do("POST", kit.add("components", "Map", kind="other"), do="show")
    kit.do("POST", kit.add("components", "Van keys", lent=True), do="give")
    kit.do("POST", kit.add("components", "Photo", text="A pier.\r\nAt night."), do="give", to="zoé")
    kit.add("components", "Finale", due=3)
    assert [each["holder"] for each in kit.players()["components"]] == [None, "The party", "Zoé"]
    ending = kit.play("end-episode")
    assert kit.players()["components"] == [
        {"name": "Photo", "kind": "Clue card", "text": "A pier.\nAt night.", "holder": "Zoé"}
    ]
    assert kit.places() == {"Map": "back", "Van keys": "back", "Photo": "given", "Finale": "secret"}
    assert [each["name"] for each in kit.state()["components"] if each["at_hand"]] == ["Photo"]
    kit.campaign.undo(ending)
    assert len(kit.players()["components"]) == 3


def test_the_party_keeps_what_a_removed_pc_held(kit):
    kit.do("POST", kit.add("components", "Photo"), do="give", to="Rook")
    kit.play("remove", who="Rook")
    assert kit.players()["components"][0]["holder"] == "The party"


def test_a_token_is_used_once(kit):
    token = kit.add("components", "Keycard", kind="token")
    kit.do("POST", token, do="give")
    assert kit.ask("DELETE", token).status_code == 409
    kit.do("POST", token, do="use")
    assert kit.ask("POST", token, do="use").status_code == 409
    assert (kit.places(), kit.players()["components"]) == ({"Keycard": "used"}, [])
    assert kit.do("DELETE", token)["components"] == []


def test_a_counter_steps_within_its_bounds_and_shows_only_its_present_value(kit):
    alarm = kit.add("counters", "Alarm", most=3)
    kit.do("POST", alarm, do="step", by=2)
    assert "from 0 to 3" in kit.ask("POST", alarm, do="step", by=2).json()["error"]
    assert kit.players()["counters"] == []
    kit.do("POST", alarm, do="show")
    kit.do("POST", alarm, do="step")
    assert kit.players()["counters"] == [{"name": "Alarm", "value": 3, "most": 3}]
    assert kit.ask("PATCH", alarm, value=0, was={"value": 2}).status_code == 409
    kit.do("PATCH", alarm, name="Siren", most=None, value=7)
    assert kit.players()["counters"] == [{"name": "Siren", "value": 7, "most": None}]
    assert (kit.do("DELETE", alarm)["counters"], kit.players()["counters"]) == ([], [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "route", "body", "cause"),
    [
        ("POST", "/components", {"name": " "}, "name: is empty"),
        ("POST", "/components", {"name": "photo"}, "already"),
        ("POST", "/components", {"name": "x" * 201}, "longer than 200"),
        ("POST", "/components", {"name": "A", "text": "word\n" * 2001}, "may have 10,000"),
        ("POST", "/components", {"name": "A", "text": "\x1b[2J"}, "control character"),
        ("POST", "/components", {"name": "A", "kind": "map"}, "kind"),
        ("POST", "PHOTO", {"do": "use"}, "not a clue token"),
        ("POST", "PHOTO", {"do": "give", "to": "Mercenary"}, "not a PC"),
        ("POST", "PHOTO", {"do": "show", "to": "Rook"}, "only with give"),
        ("PATCH", "PHOTO", {"text": "A", "was": {"txet": ""}}, '"txet" is not known'),
        ("POST", "/counters", {"name": "A", "value": 4, "most": 3}, "over the maximum"),
        ("POST", "/counters/gone", {"do": "step"}, "no counter"),
        ("POST", "/scene", {"do": "show"}, "no title or kind"),
        ("POST", "/end", {"what": "scene", "episode": 1}, "which one"),
        ("PATCH", "/scenes", {"episode": 1, "scenes": [{"scene": 1}] * 2}, "twice"),
        ("POST", "/healing", {"cards": 1}, "no PC has a Wound"),
    ],
)
def test_bad_input_is_refused_with_its_cause(kit, method, route, body, cause):
    photo = kit.add("components", "Photo")
    before = kit.state()
    assert cause in kit.ask(method, route.replace("PHOTO", photo), **body).json()["error"]
    assert kit.state() == before


@pytest.mark.slow
def test_there_are_limits_to_how_many(kit):
    for number in range(20):
        kit.add("counters", f"Counter {number}")
    assert "at most 20" in kit.ask("POST", "/counters", name="More").json()["error"]
    for number in range(100):
        kit.add("components", f"Clue {number}")
    assert "at most 100" in kit.ask("POST", "/components", name="More").json()["error"]
    scenes = [{"scene": number + 1, "title": "A"} for number in range(100)]
    kit.do("PATCH", "/scenes", episode=1, scenes=scenes)
    assert "at most 100" in kit.ask("PATCH", "/scenes", episode=2, scenes=scenes[:1]).text
    assert len(kit.plan(1, title="B")["scenes"]) == 100


def test_other_games_have_no_toolkit(client, database):
    other = import_sample(database, "exp")
    assert "is for Critical" in client.get(f"/api/campaigns/{other.id}/toolkit").json()["error"]


def test_an_edit_meant_to_be_secret_is_refused_once_the_scene_is_shown(kit):
    kit.plan(1, title="Bar", shown=False)
    kit.do("POST", "/scene", do="show")
    edit = {"scene": 1, "title": "Imre betrays", "shown": False}
    assert kit.ask("PATCH", "/scenes", episode=1, scenes=[edit]).status_code == 409
    assert kit.players()["scene"]["title"] == "Bar"
