"""Critical's combat actions, on both sides."""

import pytest
from play_support import entering
from test_critical_table import DRONE, MERC, VEST, conditions, do, party, replayed

from shared_rules.engine.play import Play
from shared_rules.engine.turns import waiting
from shared_rules.errors import Refusal
from shared_rules.games.critical.game import GAME
from shared_rules.state.entry import GM

SHOOT = {"who": "luke", "target": "merc"}
SHOT = {"who": "merc", "target": "luke"}
TIRED = {"conditions": ["exhausted"]}
TWO_GUNS = [{"name": "Rifle", "damage": 2}, {"name": "Dart", "damage": 1, "wielded": True}]
# Too hard to succeed.
ACTIONS = [
    ("check", {"skill": "stealth", "difficulty": 9}),
    ("attack", {"target": "merc", "difficulty": 9}),
    ("take-cover", {"difficulty": 9}),
    ("help", {"ally": "max", "difficulty": 9}),
    ("find-weakness", {"target": "merc", "difficulty": 9}),
]


@pytest.mark.parametrize(
    ("luke", "params", "face", "outcome", "damage"),
    [
        ({}, {}, 0, "success", 2),
        ({}, {}, 2, "critical_success", 4),
        ({}, {}, "X", "critical_failure", 0),
        ({}, {"difficulty": 3}, 0, "failure", 0),
        ({"weapons": TWO_GUNS}, {}, 2, "critical_success", 2),
        ({"weapons": None}, {}, 0, "failure", 0),
        ({}, {"unarmed": True}, 3, "success", 1),
        ({}, {"unarmed": True, "bonus": 1}, 3, "critical_success", 1),
        (TIRED, {"unarmed": True}, 1, "failure", 0),
        (TIRED, {"unarmed": True, "bonus": 2}, 3, "success", 1),
    ],
)
def test_an_attack_deals_the_damage_of_what_is_in_hand(luke, params, face, outcome, damage):
    played = do(party(luke=luke), "attack", face, **SHOOT, **params)
    assert (played.outcome, played.entry.result["damage"]) == (outcome, damage)
    assert played.after["merc"].get("wounds", 0) == min(damage, 3)
    assert conditions(played.after, "merc") == ["out"] * (damage >= 3)


def test_an_attack_is_told_and_is_small():
    played = do(party({"round": 1}), "attack", 1, **SHOOT)
    assert vars(played.story) == {
        "title": "Luke: Attack Merc",
        "verdict": "Success",
        "why": ["1 +1 Physical +1 Combat = 3 vs 2", "2 damage"],
    }
    played.entry.id, played.entry.campaign = "dddddrrrrrr12", "cccccc"
    assert len(played.entry.pack()) <= 128


def test_wielding_changes_the_weapon():
    table = do(party(luke={"weapons": TWO_GUNS}), "wield", who="luke", weapon="Rifle").after
    assert [bool(weapon.get("wielded")) for weapon in table["luke"]["weapons"]] == [True, False]


@pytest.mark.parametrize(("face", "cover"), [("X", 0), (0, 0), (1, 1), (3, 2)])
@pytest.mark.parametrize("armor", [0, 1])
def test_cover_and_armor_come_off_each_attacks_total(face, cover, armor):
    table = party(joanna={"equipment": [VEST] * armor}, merc={"attack": 2})
    table["merc"]["combat_table"] = {"target": 1}
    table = do(table, "take-cover", face, who="joanna").after
    for _ in range(2):
        played = do(table, "npc-attack", "target", "target", who="merc", target="joanna")
        assert played.entry.result["damage"] == max(0, 2 - cover - armor)
        table = played.after


@pytest.mark.parametrize(("name", "params"), ACTIONS)
def test_any_action_takes_the_turn_ends_cover_uses_help_and_draws_the_fire(name, params):
    table = party({"round": 1}, luke={"cover": 2, "help": [1, 2], "suppressed": True})
    played = do(table, name, 0, who="luke", **params)
    assert played.entry.result["bonuses"][-2:] == [3, "help"]
    assert played.after["luke"] == party(luke={"turn": 1, "wounds": 2})["luke"]
    assert "Under fire: 2 damage" in played.story.why


def test_a_free_check_and_equipment_do_none_of_that():
    luke = {"cover": 2, "help": [1], "suppressed": True, "equipment": [{"name": "Torch"}]}
    table = party({"round": 1}, luke=luke)
    played = do(table, "check", 1, who="luke", skill="empathy", free=True)
    assert (played.entry.result["total"], played.after) == (1, table)
    assert do(table, "use", who="luke", item="Torch").after == table


@pytest.mark.parametrize(("name", "params"), ACTIONS)
@pytest.mark.parametrize("fight", [{}, {"round": 1}])
def test_an_x_in_combat_earns_a_token_and_the_gm_a_reroll(name, params, fight):
    after = do(party(fight), name, "X", who="luke", **params).after
    assert after[""]["hero_tokens"] == 3
    assert ("struck" in after["luke"]) == (name != "check" or bool(fight))


@pytest.mark.parametrize(
    ("shared", "name", "params", "needs"),
    [
        ({}, "take-cover", {}, 4),
        ({}, "take-cover", {"target": "merc"}, 2),
        ({}, "help", {"ally": "max"}, 4),
        ({}, "help", {"ally": "max", "difficulty": 1}, 1),
        ({}, "check", {"skill": "stealth", "target": "merc"}, 2),
        ({"round": 1}, "check", {"skill": "stealth"}, 4),
    ],
)
def test_the_foe_sets_the_difficulty(shared, name, params, needs):
    fallen = MERC | {"difficulty": 6, "conditions": ["out"]}
    table = party(shared, boss=MERC | {"difficulty": 4}, fallen=fallen)
    assert do(table, name, 1, who="luke", **params).entry.result["needs"] == needs


def test_help_adds_up_and_each_gives_a_reroll():
    table = party()
    for face in (0, "X", 2):
        table = do(table, "help", face, who="max", ally="luke").after
    played = do(table, "attack", "X", "X", 0, reroll=["d12"], reroll2=["d12"], **SHOOT)
    assert played.story.why[0] == "0 +1 Physical +1 Combat +3 Help = 5 vs 2"
    assert played.after[""]["hero_tokens"] == table[""]["hero_tokens"]


@pytest.mark.parametrize(
    ("merc", "total", "revealed", "difficulty"),
    [
        ({}, 1, False, 2),
        ({}, 2, True, 2),
        ({}, 4, True, 1),
        ({"difficulty": 1}, 4, True, 1),
        ({"lowered": True}, 4, True, 2),
    ],
)
def test_finding_a_weakness(merc, total, revealed, difficulty):
    table = party(merc={"weakness": {"name": "Slow"}} | merc)
    played = do(table, "find-weakness", 1, bonus=total - 1, **SHOOT)
    assert played.after["merc"]["difficulty"] == difficulty
    assert (
        ("revealed" in played.after["merc"]) == ("Weakness: Slow" in played.story.why) == revealed
    )


def test_a_difficulty_is_lowered_once_even_from_two_devices():
    table = party(merc={"difficulty": 3})
    first = do(table, "find-weakness", 3, bonus=3, **SHOOT)
    again = do(first.after, "find-weakness", 3, bonus=3, **SHOOT)
    assert replayed(table, first, first, again)["merc"]["difficulty"] == 2


@pytest.mark.parametrize(("revealed", "facts"), [(None, (3, 3, 2)), (True, (4, 2, 5))])
def test_a_weakness_counts_once_it_is_known(revealed, facts):
    weakness = {"effect": {"bonus": {"combat": 1}, "difficulty": -1, "soak": -1}}
    table = party(merc={"difficulty": 3, "weakness": weakness, "revealed": revealed})
    result = do(table, "attack", 1, **SHOOT).entry.result
    assert (result["total"], result["needs"], result["damage"]) == facts


@pytest.mark.parametrize(
    ("faces", "melee", "verdict", "outcome", "suppressed"),
    [
        (["target"], False, "2 damage", "damaged", False),
        (["skull"], False, "No damage", "no_damage", False),
        (["X"], False, "No damage", "no_damage", False),
        (["flame"], False, "Suppressed", "no_damage", True),
        (["flame"], True, "No damage", "no_damage", False),
        (["flame", "X", "target"], False, "2 damage", "damaged", True),
        (["target", "flame", "target"], False, "4 damage", "out", False),
    ],
)
def test_each_d6_is_read_from_the_table(faces, melee, verdict, outcome, suppressed):
    played = do(party(merc={"attack": len(faces)}), "npc-attack", *faces, melee=melee, **SHOT)
    assert (played.story.verdict, played.outcome) == (verdict, outcome)
    assert ("suppressed" in played.after["luke"]) == suppressed
    assert (played.entry.audience, played.story.why[0]) == (GM, " ".join(faces))


def test_a_special_ability_is_announced():
    table = party(merc={"ability": "Stun net", "combat_table": {"skull": "ability"}})
    played = do(table, "npc-attack", "skull", **SHOT)
    assert (played.story.verdict, played.story.why) == ("Special", ["skull", "Stun net"])


@pytest.mark.parametrize(
    ("luke", "face", "wounds"),
    [({}, 2, 0), ({}, 1, 2), ({}, "X", 2), ({"equipment": [VEST]}, 1, 1)],
)
def test_only_a_successful_take_cover_escapes_suppressive_fire(luke, face, wounds):
    table = do(party(luke=luke, merc={"attack": 2}), "npc-attack", "flame", "flame", **SHOT).after
    after = do(table, "take-cover", face, who="luke").after["luke"]
    assert (after.get("wounds", 0), after.get("suppressed")) == (wounds, None)


def test_passing_draws_the_fire_once_and_keeps_cover_and_help():
    table = party({"round": 1}, luke={"suppressed": True, "cover": 1, "help": [1]})
    passed = do(table, "end-turn", side=True)
    luke = {"turn": 1, "wounds": 2, "cover": 1, "help": [1]}
    assert replayed(table, passed, passed)["luke"] == party(luke=luke)["luke"]


def test_the_gm_rerolls_any_dice_in_the_next_attack_only():
    table = party(luke={"struck": True}, merc={"attack": 3})
    offer = Play(GAME.action("npc-attack"), SHOT).advance(table, entering(["target", "X", "flame"]))
    assert offer.options == [
        ([], "Keep them"),
        ([2], "Reroll X"),
        ([2, 3], "Reroll X flame"),
        ([1, 2, 3], "Reroll X flame target"),
    ]
    played = do(table, "npc-attack", "target", "X", "flame", "X", "skull", reroll=[3, 1], **SHOT)
    assert played.story.why == ["(target) X (flame) X skull"]
    assert played.after == party(merc={"attack": 3})
    other = do(table, "npc-attack", "X", "X", "X", who="merc", target="max")
    assert other.after["luke"]["struck"]


def test_an_ally_with_a_card_attacks_and_falls_by_its_health():
    table = party(dog=MERC | {"side": "ally", "health": 4})
    assert do(table, "npc-attack", "target", who="dog", target="merc").after["merc"]["wounds"] == 2
    for marks in ([], ["out"]):
        table = do(table, "npc-attack", "target", who="merc", target="dog").after
        assert conditions(table, "dog") == marks


def test_a_whole_fight_goes_by_sides_and_ends_by_itself():
    table = do(party(max={"equipment": [DRONE]}), "initiative", 0, 0, 1).after
    for now, who, name, faces, params in [
        (1, "joanna", "take-cover", [1], {}),
        (1, "luke", "attack", [0], {"target": "merc"}),
        (1, "max", "help", [0], {"ally": "joanna"}),
        (1, "merc", "npc-attack", ["target"], {"target": "joanna"}),
        (2, "joanna", "use", [], {"item": "Glass-4"}),
        (2, "joanna", "attack", [2], {"target": "merc"}),
    ]:
        assert (waiting(GAME, table)[0], waiting(GAME, table)[1][0]) == (now, who)
        played = do(table, name, *faces, who=who, **params)
        table = played.after
    assert (played.flags, table["joanna"]["wounds"]) == (["fight_won"], 1)
    assert waiting(GAME, table) == (0, [])


@pytest.mark.parametrize(
    ("params", "faces"), [({"count": 2}, ["X", "flame"]), ({"die": "d8"}, [7])]
)
def test_the_gms_dice_are_private(params, faces):
    played = do(party(), "gm-roll", *faces, **params)
    assert (played.entry.audience, played.story.verdict) == (GM, "Rolled")
    assert played.story.why == [" ".join(map(str, faces))]


@pytest.mark.parametrize(
    ("table", "name", "params", "cause"),
    [
        (party(merc={"conditions": ["out"]}), "attack", SHOOT, "Merc is out"),
        (party(merc={"difficulty": None}), "attack", SHOOT, "needs a difficulty"),
        (party(merc=None), "take-cover", {"who": "luke"}, "needs a difficulty"),
        (party(), "check", {"who": "luke", "skill": "combat"}, "needs a difficulty"),
        (party(), "help", {"who": "max", "ally": "max"}, "someone else"),
        (party(max={"conditions": ["out"]}), "help", {"who": "luke", "ally": "max"}, "Max is out"),
        (party(luke={"conditions": ["out"]}), "npc-attack", SHOT, "Luke is out"),
        (party(), "npc-attack", {"who": "merc", "target": "merc"}, "someone else"),
        (party(merc={"attack": None}), "npc-attack", SHOT, "no attack"),
        (party(merc={"combat_table": None}), "npc-attack", SHOT, "no combat_table"),
        (party(), "npc-attack", SHOT | {"reroll": [1]}, "no reroll"),
        (party(luke={"struck": True}), "npc-attack", SHOT | {"reroll": [2]}, "1 to 1"),
        (party(), "wield", {"who": "max", "weapon": "Rifle"}, "Max has no Rifle"),
    ],
)
def test_refusals(table, name, params, cause):
    with pytest.raises(Refusal, match=cause):
        do(table, name, **params)


@pytest.mark.parametrize(("used", "total", "damage"), [(0, 4, 1), (1, 2, 2)])
def test_an_item_whose_uses_limit_nothing_else_stops_working_when_spent(used, total, damage):
    item = {"name": "Stim", "uses": 1, "used": used, "bonus": 2, "effect": {"soak": 1}}
    table = party(luke={"equipment": [item]})
    assert do(table, "attack", 0, **SHOOT).entry.result["total"] == total
    assert do(table, "npc-attack", "target", **SHOT).entry.result["damage"] == damage


def test_a_foe_whose_wounds_were_edited_to_their_health_is_out():
    table = party(boss=MERC | {"difficulty": 4, "wounds": 3})
    assert do(table, "take-cover", 2, who="luke").outcome == "success"
    with pytest.raises(Refusal, match="out"):
        do(table, "npc-attack", who="boss", target="luke")


def test_suppressive_fire_lapses_with_the_last_foe_even_outside_a_fight():
    table = do(party(max={"suppressed": True}), "attack", 2, **SHOOT).after
    after = do(table, "check", 1, who="max", skill="empathy", difficulty=1).after
    assert after["max"] == party()["max"]


@pytest.mark.parametrize("text", ["after a successful Combat check", "when your Action succeeds"])
def test_a_card_that_goes_on_a_condition_stays(text):
    table = party(luke={"statuses": [{"name": "Hex", "effect": {"expires": text}}]})
    table = do(do(table, "attack", 0, **SHOOT).after, "end-episode").after
    assert len(table["luke"]["statuses"]) == 1


def test_a_pc_who_is_imported_as_out_stays_exhausted_through_the_next_episode():
    table = do(party(luke={"conditions": ["exhausted", "out"]}), "end-episode").after
    assert conditions(table, "luke") == ["exhausted"]
    assert conditions(do(table, "end-episode").after, "luke") == []
