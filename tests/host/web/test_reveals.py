"""Revealing a secret roll, and the log as players may read it."""

import json

import pytest

from dicetower.campaign import marks
from dicetower.campaign.party import edit
from dicetower.campaign.player_visibility import PlayersCampaign, players_log, players_reporter
from dicetower.campaign.reveals import reveal
from dicetower.campaign.samples import import_sample
from dicetower.cli import reveal as command
from dicetower.npcs.add_to_table import add_order
from dicetower.play.actions import play_action
from shared_rules.errors import Refusal
from tests.support.tracker_server import id_of, roll, sheet_of


@pytest.fixture
def campaign(database):
    return import_sample(database, "critical")


def gm_roll(campaign, face="5"):
    return play_action(campaign, "gm-roll", {"die": "d8"}, face).entry.id


def told(campaign, **order):
    reporter = players_reporter(campaign)
    return [reporter.report(logged)["text"] for logged in players_log(campaign, 1, **order)]


def test_a_revealed_roll_takes_its_own_place_until_that_is_undone(campaign):
    gm_roll(campaign)
    roll(campaign, "d6", "2")
    (public,) = told(campaign)
    reveal(campaign)
    assert told(campaign) == ["GM: 1 D8 | Rolled (5)", public]
    assert told(campaign, newest=True) == told(campaign)[::-1]
    campaign.undo()
    assert told(campaign) == [public]


def test_a_revealed_roll_that_is_undone_is_shown_as_undone(campaign):
    secret = gm_roll(campaign)
    reveal(campaign)
    campaign.undo(secret)
    assert told(campaign)[1] == "GM: 1 D8 | Undone (was Rolled)"


def test_a_hidden_attacker_is_someone_until_they_are_seen(campaign):
    foe = id_of(campaign, "Mercenary")
    edit(campaign, foe, {"hidden": True})
    play_action(campaign, "npc-attack", {"who": "Mercenary", "target": "Rook"}, "target")
    reveal(campaign)
    assert told(campaign) == ["Someone: Attack Rook | 2 damage (target); Rook: Wounds 0→2"]
    edit(campaign, foe, {"hidden": False})
    assert [text.split(":")[0] for text in told(campaign)] == ["Mercenary"]


def test_players_get_the_public_marks_that_stand(campaign):
    for name, secret in (("kept", True), ("weakness", False), ("undone", False)):
        marks.record(campaign, "counter", {"name": name}, secret=secret)
    campaign.undo()
    marks.record(campaign, "counter", {"name": "theirs", "to": id_of(campaign, "Mercenary")})
    edit(campaign, id_of(campaign, "Mercenary"), {"hidden": True})
    shown = PlayersCampaign(campaign).marks("counter")
    assert [each.entry.params["name"] for each in shown] == ["weakness"]


@pytest.mark.parametrize(
    "ending", [{"action": "end-fight"}, {"action": "remove", "who": "Mercenary"}]
)
def test_a_fights_end_is_told_though_a_hidden_foe_took_a_turn(campaign, ending):
    add_order(campaign, "Sniper", hidden=True)
    play_action(campaign, "initiative", {"first": "pc"}, None)
    play_action(campaign, "npc-attack", {"who": "Sniper", "target": "Zoé"}, "X")
    last = play_action(campaign, ending.pop("action"), ending, None)
    assert id_of(campaign, "Sniper") in [effect[0] for effect in last.effects]
    shown = next(players_log(campaign, newest=True))
    assert shown.entry.id == last.entry.id
    assert id_of(campaign, "Sniper") not in repr((shown.body, shown.effects))


def test_a_foe_joins_without_its_weakness_and_a_find_outlasts_it(campaign):
    add_order(campaign, "Thug")
    weakness = sheet_of(campaign, "Thug")["weakness"]["name"]
    assert told(campaign) == ["Thug | Joined"]
    assert weakness not in repr([(x.body, x.effects) for x in players_log(campaign, 1)])
    play_action(campaign, "find-weakness", {"who": "Imre", "target": "Thug"}, "3")
    play_action(campaign, "remove", {"who": "Thug"}, None)
    assert weakness in told(campaign)[1]


@pytest.mark.parametrize(
    ("kind", "about", "later"),
    [
        ("component", {"id": "a", "name": "Mayor", "kind": "card"}, {"do": "take-back"}),
        ("counter", {"id": "a", "name": "Mayor"}, {"do": "step", "by": 1}),
        ("scene", {"scene": 1}, {"do": "plan", "scenes": [{"scene": 1, "title": "Mayor"}]}),
    ],
)
def test_what_followed_a_showing_goes_when_that_is_undone(campaign, kind, about, later):
    showing = marks.record(campaign, kind, about | {"episode": 1, "do": "show"})
    marks.record(campaign, kind, about | {"episode": 1} | later)
    assert "Mayor" in told(campaign)[1]
    campaign.undo(showing.entry.id)
    assert told(campaign) == []


def test_the_route_reveals_once_and_only_a_secret_roll_that_stands(client, campaign):
    def post(entry):
        answer = client.post(f"/api/campaigns/{campaign.id}/log/{entry}/reveal")
        return answer.status_code, answer.json().get("error") or answer.json()["text"]

    secret, undone = gm_roll(campaign), gm_roll(campaign)
    undo = campaign.undo().entry.id
    mark = marks.record(campaign, "counter", {}, secret=True).entry.id
    assert post(secret) == (200, "GM: 1 D8 | Revealed (Rolled; 5)")
    position = roll(campaign).position
    assert post(secret) == (400, "that roll has been revealed already")
    assert post(undone) == (400, "that roll has been undone")
    for entry in (undo, mark, next(campaign.log(newest=True)).entry.id):
        assert post(entry) == (400, "that entry is not a secret roll")
    assert post("nothing")[0] == 404
    assert campaign.position() == position


def test_the_command_takes_a_number_an_id_or_the_newest(campaign, capsys):
    rolls = [gm_roll(campaign, face) for face in "123"]
    for given, wanted in (("2", rolls[0]), (rolls[2], rolls[2]), (None, rolls[1])):
        command.reveal(given, as_json=True)
        assert json.loads(capsys.readouterr().out)["reveals"] == wanted
    for given, cause in ((None, "no secret roll"), ("99", "no entry"), ("9" * 30, "no entry")):
        with pytest.raises(Refusal, match=cause):
            command.reveal(given)
