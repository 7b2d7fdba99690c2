"""Playing by HTTP: the public routes, and the roll that the server holds for the page."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.party import edit
from dicetower.campaign.samples import import_sample
from dicetower.cli.main import main
from dicetower.db.database import data_folder
from dicetower.play.actions import actions_of, play_action
from dicetower.web import roll_steps
from dicetower.web.models import Intent
from shared_rules.engine.definitions import GAMES
from shared_rules.state.sheets import SHARED, seated
from tests.support.tracker_server import id_of, newest, sheet_of, tracker_in_thread

HIT = {"action": "attack", "params": {"who": "Zoé", "target": ["Bailiff"]}}
CHECK = {"action": "check", "params": {"who": "Una", "skill": "stealth", "difficulty": 9}}


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["dicetower", *words, "--json"])
        main()
        return json.loads(capsys.readouterr().out)

    return run


def api(client, campaign, route, **body):
    return client.post(f"/api/campaigns/{campaign.id}/{route}", json=body)


def page(client, campaign, route, **body):
    return client.post(f"/page/campaigns/{campaign.id}/{route}", json=body)


def values_of(form):
    return {param["name"]: param["value"] for param in form["params"]}


def test_a_play_answers_as_the_command_line_does(client, campaign, command):
    answer = api(client, campaign, "play", **HIT, dice="4,2").json()
    assert sheet_of(campaign, "Bailiff")["hp"] == 2
    campaign.undo()
    printed = command("do", "attack", "who=Zoé", "target=Bailiff", "--dice", "4,2")
    own = dict.fromkeys(("id", "position", "received"))
    assert answer | own == printed | own


def test_notation_may_be_longer_than_other_text(client, campaign):
    expr = "d6" + " + 1" * 50
    answer = api(client, campaign, "play", action="roll", params={"expr": expr}, dice="4").json()
    assert answer["total"] == 54
    assert newest(campaign).params == {"expr": expr}


def test_odds_are_the_command_lines_and_log_nothing(client, campaign, command):
    save = api(client, campaign, "odds", action="save", params={"who": "Ada", "ability": "dex"})
    assert save.json() == {"outcomes": {"success": "13/20", "failure": "7/20"}}
    best = api(client, campaign, "odds", action="roll", params={"expr": "2d20kh1"})
    assert best.json() == command("odds", "2d20kh1")
    assert campaign.position() == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (HIT | {"dice": "4"}, "too few dice"),
        (HIT | {"dice": "4,2,1"}, "too many dice"),
        (HIT | {"dice": "4,7"}, "'7' is not a face of a d6"),
        (HIT | {"die": "4,2"}, "body.die"),
        ({"action": "atack"}, "did you mean attack?"),
        ({"action": "save", "params": {"who": "Eve", "ability": "str"}}, "nobody is called"),
        ({"action": "roll", "params": {"expr": "2d6+"}}, "at the end"),
        ({"action": "roll", "params": {"expr": "d6 \ud800"}}, "expr"),
        ({"action": "roll"}, "expr: is empty"),
    ],
)
def test_a_refused_play_names_its_cause_and_changes_nothing(client, campaign, body, cause):
    path, headers = f"/api/campaigns/{campaign.id}/play", {"Content-Type": "application/json"}
    response = client.post(path, content=json.dumps(body), headers=headers)
    assert response.status_code == 400
    assert cause in response.json()["error"]
    assert campaign.position() == 1


def test_requests_with_one_key_play_once(client, campaign):
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: api(client, campaign, "play", **HIT, key="k"), range(4))
        assert {answer.json()["id"] for answer in answers} == {newest(campaign).id}
    assert api(client, campaign, "play", **HIT, dice="1,1", key="k").status_code == 409
    assert campaign.position() == 2


@pytest.mark.slow
def test_generated_dice_are_held_until_the_choice_is_made(client, rerolling):
    roll = page(client, rerolling, "roll", **CHECK, key="k").json()["roll"]
    assert page(client, rerolling, "roll", **CHECK, key="k").json()["roll"] == roll
    assert page(client, rerolling, "roll", **CHECK, key="other").status_code == 409
    assert rerolling.position() == 1
    keep = {"step": roll["step"], "option": 0, "faces": ["3"]}
    entry = page(client, rerolling, "answer", **keep).json()["entry"]
    assert [die["face"] for die in entry["dice"]] == [roll["thrown"][0]["face"]]
    assert page(client, rerolling, "answer", **keep).status_code == 409
    assert page(client, rerolling, "roll", **CHECK, key="k").json()["roll"] is None
    assert rerolling.position() == 2


def test_a_bad_face_keeps_the_earlier_throws(client, campaign):
    start = {"action": "roll", "params": {"expr": "d6!"}, "real": True}
    roll = page(client, campaign, "roll", **start).json()["roll"]
    roll = page(client, campaign, "answer", step=roll["step"], faces=["6"]).json()["roll"]
    for faces in (["7"], [], ["1", "2"]):
        assert page(client, campaign, "answer", step=roll["step"], faces=faces).status_code == 400
    done = page(client, campaign, "answer", step=roll["step"], faces=["2"]).json()
    assert (done["entry"]["total"], done["roll"]) == (8, None)


def test_a_held_roll_meets_the_table_as_it_is_when_it_ends(client, campaign):
    roll = page(client, campaign, "roll", **HIT, real=True).json()["roll"]
    edit(campaign, id_of(campaign, "Bailiff"), {"armor": 3})
    entry = page(client, campaign, "answer", step=roll["step"], faces=["4", "2"]).json()["entry"]
    assert entry["damage"] == 1


def test_a_roll_whose_character_has_gone_can_only_be_abandoned(client, rerolling):
    roll = page(client, rerolling, "roll", **CHECK).json()["roll"]
    play_action(rerolling, "remove", {"who": "Una"}, None)
    assert page(client, rerolling, "answer", step=roll["step"], option=0).status_code == 409
    assert roll_steps.unfinished(rerolling)["problem"] == "Una has left the table"
    for _ in range(2):
        client.delete(f"/page/campaigns/{rerolling.id}/roll/{roll['id']}")
    assert newest(rerolling).abandoned()
    assert rerolling.position() == 3


def test_stopping_the_server_logs_a_held_roll_as_abandoned(rerolling, bridge):
    with (
        tracker_in_thread(data_folder(), bridge) as url,
        httpx.Client(base_url=url, trust_env=False) as client,
    ):
        (thrown,) = page(client, rerolling, "roll", **CHECK).json()["roll"]["thrown"]
    report = Reporter(rerolling).report(next(rerolling.log(newest=True)))
    assert report["flags"] == ["abandoned"]
    assert [die["face"] for die in report["dice"]] == [thrown["face"]]
    assert roll_steps.unfinished(rerolling) is None


def test_a_roll_held_by_a_server_that_crashed_is_still_there(database, rerolling, client):
    with database.writing():
        roll_steps.start(rerolling, Intent(**CHECK), real=False)
    step = roll_steps.unfinished(rerolling)["step"]
    assert page(client, rerolling, "answer", step=step, option=0).json()["entry"]


def test_a_form_offers_the_last_target_until_it_falls(client, campaign):
    def target():
        form = page(client, campaign, "form", who=id_of(campaign, "Ada"), action="attack")
        return values_of(form.json())["target"]

    assert target() == ["Bailiff"]
    play_action(campaign, "attack", {"who": "Ada", "target": "Mock Heron"}, "1")
    assert target() == ["Mock Heron"]
    edit(campaign, id_of(campaign, "Mock Heron"), {"conditions": ["dead"]})
    assert target() == ["Bailiff"]


def test_the_page_and_the_handheld_hand_a_save_on_alike(client, player, laptop):
    def abilities(name):
        campaign = laptop.campaign
        form = page(client, campaign, "form", who=id_of(campaign, name), action="save").json()
        player.set_up(name, "Save")
        player.seek("down", "^Ability")
        return values_of(form)["ability"], player.selected()

    laptop.start("bastionland")
    assert abilities("Bram") == (["str"], "Ability  ◀ STR ▶")
    player.begin("Ada", "Save", Ability="CHA")
    player.enter(5)
    laptop.sync()
    assert abilities("Bram") == (["cha"], "Ability  ◀ CHA ▶")
    assert abilities("Bailiff") == (["str"], "Ability  ◀ STR ▶")


def test_a_check_is_handed_on_without_its_hero_token(client, database):
    campaign = import_sample(database, "critical")
    given = {"who": "Rook", "skill": "driving", "difficulty": "4", "hero": "yes"}
    play_action(campaign, "check", given, "1,1")
    form = page(client, campaign, "form", who=id_of(campaign, "Zoé"), action="check").json()
    values = values_of(form)
    assert [values[name] for name in given] == [["Zoé"], ["driving"], ["4"], []]
    assert "reroll" not in values


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_action_is_on_offer_and_has_a_form(client, database, game):
    campaign = import_sample(database, game)
    offered = {}
    for who in (SHARED, *seated(campaign.table())):
        form = page(client, campaign, "form", who=who).json()
        offered |= {each["name"]: who for each in form["menu"] + form["rest"]}
    assert set(offered) == {action.name for action in actions_of(campaign)}
    for name, who in offered.items():
        form = page(client, campaign, "form", who=who, action=name).json()
        assert form["action"]["name"] == name
        params = {key: words for key, words in values_of(form).items() if words}
        assert page(client, campaign, "preview", action=name, params=params).status_code == 200
