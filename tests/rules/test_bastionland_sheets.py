"""Electric Bastionland between the blows: new characters, recovery, gear, Scars and vehicles."""

import pytest
from play_support import play
from test_random_actions import played as evenings

from shared_rules.errors import Refusal
from shared_rules.games.bastionland.game import GAME, scar_entry
from shared_rules.state.changes import apply
from shared_rules.state.sheets import seated

FACES = (1, 2, 3, 4, 5, 6, 6, 6, 6, 2, 5)
DEAD = {"conditions": ["dead"]}
CRITICAL = {"conditions": ["critical_damage"]}
DEPRIVED = {"conditions": ["deprived"]}
CAR = {"kind": "vehicle"}
TRUNK = {"name": "Trunk", "bulky": True}
LADEN = {"items": [TRUNK] * 3}
KEY = {"name": "Key", "uses": 2}
KNIFE, MAUL = {"name": "Knife", "damage": "d6"}, {"name": "Maul", "damage": "d10"}
SCARS = [
    {"number": 1, "name": "Placeholder one"},
    {"number": 2, "name": "Placeholder two", "text": "Words", "dice": "3d6", "raises": "dex"},
]


def table(shared=None, **sheet):
    return {
        "": {"game": "bastionland"} | (shared or {}),
        "t": {"name": "Ida", "hp": 2, "max_hp": 5, "str": 8, "max_str": 12} | sheet,
        "u": {"name": "Uma", "hp": 1, "max_hp": 3, "seat": 1, "pounds": 30},
        "x": {"name": "Rat", "side": "npc", "hp": 1, "max_hp": 4, "seat": 2},
    }


def do(action, at, /, *faces, **params):
    return play(GAME.action(action), at, *faces, **params)


def test_a_character_is_rolled_up_in_order():
    played = do("create", table(), *FACES, name="Ned", weapon="d8")
    assert played.asked == [6] * 11
    scores = {"str": 6, "dex": 15, "cha": 18, "hp": 2}
    assert played.named("Ned") == scores | {f"max_{x}": n for x, n in scores.items()} | {
        "name": "Ned",
        "seat": 3,
        "pounds": 5,
        "weapons": [{"name": "Weapon", "damage": "d8"}],
    }
    assert played.story.why == ["STR 6 DEX 15 CHA 18", "2 HP, £5"]


@pytest.mark.parametrize(
    ("at", "params", "debt"),
    [
        ({"": {"game": "bastionland"}}, {}, 10_000),
        ({"x": table()["x"]}, {}, 10_000),
        ({"": {"debt": 500}}, {}, 500),
        (table(), {}, None),
        (table({"debt": 10_000}, **DEAD), {}, 10_000),
        (table({"debt": 10_000}, **DEAD), {"replaces": "t"}, 11_000),
    ],
)
def test_the_debt(at, params, debt):
    assert do("create", at, *FACES, **params).after[""].get("debt") == debt


def test_two_first_characters_made_apart_owe_one_debt():
    after = do("create", {}, *FACES).after
    apply(after, do("create", {}, *FACES, name="Other").entry.changes)
    assert after[""]["debt"] == 10_000


def test_foes_made_together_are_a_group_of_their_own():
    first = do("add-foe", table(), hp=3, count=2, weapon="d6", armor=1, str=7)
    assert first.named("Foe 2") == {
        "name": "Foe 2",
        "seat": 4,
        "side": "npc",
        "group": "Foe",
        "armor": 1,
        "weapons": [{"name": "Weapon", "damage": "d6"}],
    } | {"hp": 3, "max_hp": 3, "str": 7, "max_str": 7}
    assert do("add-foe", first.after, hp=3, count=2).named("Foe 4")["group"] == "Foe 3"
    assert "group" not in do("add-foe", first.after, hp=3).named("Foe 3")
    boss = do("add-foe", first.after, hp=9, name="Boss", group="Foe", leader=True, cha=14)
    assert boss.named("Boss").items() >= {"group": "Foe", "leader": True, "cha": 14}.items()
    car = do("add-foe", table(), hp=9, kind="vehicle", ally=True).named("Vehicle 1")
    assert (car["side"], car["kind"]) == ("ally", "vehicle")


@pytest.mark.parametrize(
    ("sheet", "hp", "conditions", "outcome", "why"),
    [
        ({}, 5, None, "rested", []),
        ({"hp": 5}, 5, None, "no_benefit", ["Ida: already at full HP"]),
        ({"hp": 7}, 7, None, "no_benefit", ["Ida: already at full HP"]),
        (DEPRIVED, 2, ["deprived"], "no_benefit", ["Ida: Deprived, no benefit"]),
        (DEAD, 2, ["dead"], "no_benefit", ["Ida: Dead"]),
        (CAR, 2, None, "no_benefit", ["Ida: needs repair"]),
        (CRITICAL, 5, ["critical_damage"], "rested", ["Ida: Critical until tended"]),
        (CRITICAL | {"tended": True}, 5, None, "rested", []),
        (LADEN, 0, None, "no_benefit", ["Ida: must drop a Bulky item", "Over 2 Bulky items: 0 HP"]),
        (
            {"conditions": ["critical_damage", "deprived"], "tended": True},
            2,
            ["critical_damage", "deprived"],
            "no_benefit",
            ["Ida: Deprived, no benefit"],
        ),
    ],
)
def test_a_rest_restores_hp_or_says_why_not(sheet, hp, conditions, outcome, why):
    played = do("rest", table(**sheet), who=["t"])
    after = played.after["t"]
    assert (after["hp"], after["str"], after.get("conditions")) == (hp, 8, conditions)
    assert (played.outcome, played.story.why) == (outcome, why)
    assert GAME.due(played.after, played.entry) == ("luck", {})


def test_with_nobody_named_every_pc_rests():
    after = do("rest", table()).after
    assert [after[each]["hp"] for each in "tux"] == [5, 3, 1]


def test_an_untended_hour_kills():
    at = table(**CRITICAL)
    at["u"] |= CRITICAL
    played = do("hour-passes", do("tend", at, who="u").after)
    assert played.story.why == ["Ida dies untended"]
    assert [GAME.brief(played.after[each]) for each in "tu"] == ["Dead", "Critical ✓"]
    assert do("hour-passes", played.after).entry.changes == []


@pytest.mark.parametrize(("face", "tended"), [(1, True), (20, None)])
def test_new_critical_damage_needs_tending_again(face, tended):
    after = do("damage", table(tended=True, **CRITICAL), face, who=["t"], amount=3).after["t"]
    assert (after.get("tended"), after["conditions"]) == (tended, ["critical_damage"])


def test_deprivation_leaves_hp_alone_and_can_end():
    at = do("deprive", table()).after
    assert [GAME.brief(at[x]) for x in "tux"] == ["2 HP Deprived", "1 HP Deprived", "1 HP 10 STR"]
    after = do("rest", do("relieve", at, who=["t"]).after).after
    assert [after[each]["hp"] for each in "tu"] == [5, 1]


@pytest.mark.parametrize(
    ("sheet", "ability", "amount", "left", "outcome"),
    [
        ({}, "str", 7, 1, "reduced"),
        ({}, "str", 8, 0, "dead"),
        ({"kind": "detachment"}, "str", 9, 0, "wiped_out"),
        ({}, "dex", 9, 1, "reduced"),
        ({}, "dex", 10, 0, "paralysed"),
        ({"cha": 2}, "cha", 5, 0, "catatonic"),
    ],
)
def test_ability_loss(sheet, ability, amount, left, outcome):
    played = do("lose", table(**sheet), who="t", ability=ability, amount=amount)
    after = played.after["t"]
    assert (played.outcome, after[ability], after["hp"]) == (outcome, left, 2)
    assert after.get("conditions") == (None if left else [outcome])
    assert GAME.able(after) == bool(left)


def test_a_specialist_restores_abilities_and_nothing_else():
    at = table(dex=0, max_dex=9, cha=0, conditions=["paralysed", "deprived", "catatonic"])
    after = do("restore", at, who="t", cost=25, payer="u").after
    assert after["t"] == at["t"] | {"str": 12, "dex": 9, "cha": 10} | DEPRIVED
    assert after["u"]["pounds"] == 5
    one = do("restore", at, who="t", ability="dex").after["t"]
    assert one == at["t"] | {"dex": 9, "conditions": ["deprived", "catatonic"]}


def test_a_third_bulky_item_holds_hp_at_zero_until_a_drop_and_a_rest():
    at = do("carry", table(items=[TRUNK]), who="t", item="Trunk", bulky=True).after
    assert at["t"]["hp"] == 2
    third = do("carry", at, who="t", item="Pike", bulky=True, damage="d8")
    assert third.after["t"]["weapons"] == [{"name": "Pike", "damage": "d8", "bulky": True}]
    assert (third.after["t"]["hp"], third.flags) == (0, ["bulky"])
    assert "scars" not in third.after["t"]
    dropped = do("drop", third.after, who="t", item="Trunk")
    assert (dropped.after["t"]["items"], dropped.after["t"]["hp"]) == ([TRUNK], 0)
    assert dropped.story.why == ["0 HP from Bulky: Rest now"]
    assert do("rest", dropped.after).after["t"]["hp"] == 5


def test_bulky_items_from_a_party_file_count_too():
    at = table(**LADEN)
    assert GAME.brief(at["t"]) == "0 HP Bulky"
    played = do("attack", at, 2, 1, who=["x"], target=["t"])
    assert (played.outcome, played.after["t"]["str"]) == ("wounded", 6)
    assert played.story.why[-1] == "Over 2 Bulky items: 0 HP"
    assert do("drop", at, who="t", item="Trunk").after["t"]["hp"] == 0
    assert GAME.brief(table(**LADEN, **CAR)["t"]) == "2 HP"


@pytest.mark.parametrize(
    ("names", "dice"), [(["Maul"], [10]), (["Knife"], [6]), (["Knife", "Knife"], [6, 6])]
)
def test_wielding_chooses_the_dice(names, dice):
    at = table(weapons=[KNIFE, MAUL | {"wielded": True}, KNIFE])
    at = do("wield", at, who="t", weapon=names).after
    assert do("attack", at, *[1] * len(dice), who=["t"], target=["x"]).asked == dice


@pytest.mark.parametrize(("items", "uses"), [([KEY], 2), ([KEY | {"uses": 3}, KEY], 5)])
def test_an_oddity_runs_out_and_can_be_recharged(items, uses):
    at = table(items=items)
    for _ in range(uses):
        played = do("use", at, who="t", item="Key")
        at = played.after
    assert played.story.why == ["Uses left: 0"]
    with pytest.raises(Refusal, match="Key has no uses left"):
        do("use", at, who="t", item="Key")
    assert do("recharge", at, who="t", item="Key").after["t"]["items"][0] == items[0]


def test_an_item_with_no_count_never_runs_out():
    assert do("use", table(items=[TRUNK]), who="t", item="Trunk").entry.changes == []


def test_uses_on_two_devices_both_count():
    played = do("use", table(items=[KEY]), who="t", item="Key")
    apply(played.after, played.entry.changes)
    assert played.after["t"]["items"] == [KEY | {"used": 2}]


@pytest.mark.parametrize(
    ("damage", "named", "due"),
    [
        (1, ["Placeholder one"], None),
        (
            2,
            ["Placeholder two: Words"],
            ("scar-roll", {"who": "t", "dice": "3d6", "raises": "dex"}),
        ),
        (3, [], None),
    ],
)
def test_a_scar_names_its_entry_and_offers_its_roll(damage, named, due):
    at = table({"scar_table": SCARS}, hp=damage)
    played = do("attack", at, damage, who=["x"], target=["t"])
    assert (played.story.verdict, played.story.why[1:]) == (f"Scar {damage}", named)
    assert GAME.due(played.after, played.entry) == due


@pytest.mark.parametrize(
    ("params", "faces", "changed", "verdict"),
    [
        ({}, [4, 4, 3], {"dex": 10, "max_dex": 11}, "Max DEX 11"),
        ({}, [4, 4, 2], {}, "No higher"),
        ({"dice": "d6", "raises": "hp"}, [6], {"max_hp": 6}, "Max HP 6"),
        ({"dice": "d6", "raises": "hp"}, [4], {}, "No higher"),
        ({"dice": "d6+9", "raises": "str"}, [4], {"max_str": 13}, "Max STR 13"),
    ],
)
def test_a_scar_roll_is_kept_as_the_maximum_if_it_is_higher(params, faces, changed, verdict):
    at = table({"scar_table": SCARS}, scars=[1, 2])
    played = do("scar-roll", at, *faces, who="t", **params)
    assert (played.after["t"], played.story.verdict) == (at["t"] | changed, verdict)


def test_one_is_inside_one_thing_at_a_time():
    at = table(**CAR)
    at["x"] |= {"kind": "structure", "occupants": ["u"]}
    at = do("board", at, who=["u"], target="t").after
    assert (at["t"]["occupants"], at["x"].get("occupants")) == (["u"], None)
    assert "leave" in GAME.menu(at, "u").split()
    assert "occupants" not in do("leave", at, who=["u"]).after["t"]


@pytest.mark.parametrize(
    ("sheet", "params"), [({}, {}), ({"hp": 0, "conditions": ["wrecked"]}, {"specialist": True})]
)
def test_repairs(sheet, params):
    assert do("repair", table(**CAR, **sheet), who="t", **params).after == table(**CAR, hp=5)


@pytest.mark.parametrize(
    ("action", "sheet", "params", "cause"),
    [
        ("create", {}, {"replaces": "t"}, "Ida is not a dead PC"),
        ("create", DEAD | {"side": "ally"}, {"replaces": "t"}, "Ida is not a dead PC"),
        ("create", DEAD | {"replaced": True}, {"replaces": "t"}, "Ida has been replaced"),
        ("create", {}, {"name": "ida"}, "already a character"),
        ("add-foe", {}, {"hp": 1, "count": 2, "leader": True}, "added alone"),
        ("add-foe", {}, {"hp": 1, "blast": True}, "needs its die"),
        ("tend", {}, {"who": "t"}, "no Critical Damage"),
        ("tend", CRITICAL, {"who": "t", "ally": "t"}, "Ida cannot tend"),
        ("tend", {"conditions": ["critical_damage", "dead"]}, {"who": "t"}, "Dead"),
        ("deprive", CAR, {"who": ["t"]}, "no needs"),
        ("relieve", {}, {}, "nobody of those is Deprived"),
        ("lose", CAR, {"who": "t", "ability": "str", "amount": 1}, "has no abilities"),
        ("restore", DEAD, {"who": "t"}, "cannot be restored: Dead"),
        ("restore", {"str": 12}, {"who": "t"}, "no such loss"),
        ("restore", {"pounds": 4}, {"who": "t", "cost": 5}, "Ida has £4, and it costs £5"),
        ("wield", {"weapons": [KNIFE] * 3}, {"who": "t", "weapon": ["Knife"] * 3}, "one weapon"),
        ("wield", {"weapons": [KNIFE]}, {"who": "t", "weapon": ["Knife"] * 2}, "another Knife"),
        ("carry", {"items": [KEY] * 50}, {"who": "t", "item": "Pin"}, "already has 50"),
        ("carry", {}, {"who": "t", "item": "Bow", "ranged": True}, "needs its damage die"),
        ("carry", {}, {"who": "t", "item": "Bow", "damage": "d6", "uses": 2}, "no uses"),
        ("drop", {}, {"who": "t", "item": "Pin"}, "has no Pin"),
        ("use", CRITICAL | {"items": [KEY]}, {"who": "t", "item": "Key"}, "Critical damage"),
        ("recharge", {"items": [KEY]}, {"who": "t", "item": "Key"}, "not been used"),
        ("scar-roll", {"scars": [4]}, {"who": "t"}, "which dice"),
        ("board", {}, {"who": ["u"], "target": "t"}, "not a vehicle or a structure"),
        ("board", CAR, {"who": ["t"], "target": "t"}, "cannot go inside"),
        ("board", CAR | {"conditions": ["wrecked"]}, {"who": ["u"], "target": "t"}, "Wrecked"),
        ("leave", {}, {"who": ["t"]}, "not inside anything"),
        ("repair", CAR | {"conditions": ["wrecked"]}, {"who": "t"}, "only a specialist"),
        ("repair", CAR | {"hp": 5}, {"who": "t"}, "needs no repair"),
    ],
)
def test_refusals_name_their_cause(action, sheet, params, cause):
    with pytest.raises(Refusal, match=cause):
        do(action, table(**sheet), **params)


@pytest.mark.parametrize(
    ("sheet", "brief", "first"),
    [
        ({}, "2 HP 8 STR", ["attack"]),
        (CRITICAL, "Critical", ["tend"]),
        ({"conditions": ["critical_damage", "dead"]}, "Dead", []),
        ({"conditions": ["routed"]}, "Routed", ["rejoin"]),
        (CAR, "2 HP", ["collide"]),
        (CAR | {"conditions": ["wrecked"]}, "Wrecked", ["repair"]),
    ],
)
def test_a_sheet_in_brief_and_its_likeliest_action(sheet, brief, first):
    at = table(**sheet)
    assert (GAME.brief(at["t"]), GAME.menu(at, "t").split()[:1]) == (brief, first)


def test_sheets_stay_legal_through_seeded_evenings():
    held = 0
    for action, params, _, _, before, after in evenings("bastionland"):
        named = [params.get(name) for name in ("who", "target")]
        named = [x for value in named for x in (value if isinstance(value, list) else [value])]
        own = "bastionland" in action.describe.__module__
        for each in seated(after):
            sheet, old = after[each], before.get(each, {})
            marks = set(sheet.get("conditions", ()))
            for name in ("hp", "str", "dex", "cha"):
                assert 0 <= sheet.get(name, 10) <= sheet.get("max_" + name, 10), action.name
            assert sheet.get("str") != 0 or marks & {"dead", "wiped_out"}
            for name, mark in (("dex", "paralysed"), ("cha", "catatonic")):
                assert sheet.get(name) != 0 or old.get(name) == 0 or mark in marks
            assert "dead" in marks or "dead" not in old.get("conditions", ())
            assert "critical_damage" in marks or "tended" not in sheet
            assert "round" in after[""] or not {"declared", "struck"} & set(sheet)
            assert all(x.get("used", 0) <= x.get("uses", 0) for x in sheet.get("items", ()))
            if sheet.get("kind") in ("vehicle", "structure"):
                assert marks <= {"wrecked"}
                assert "scars" not in sheet
            load = [x for x in sheet.get("items", []) + sheet.get("weapons", []) if "bulky" in x]
            if own and len(load) > 2 and "kind" not in sheet and each in named:
                held += 1
                assert sheet["hp"] == 0, action.name
            assert len(GAME.brief(sheet)) <= 14
    assert held > 20


def test_a_blast_weapon_with_no_die_counts_with_a_d4_as_it_attacks():
    at = table(weapons=[{"name": "Bomb", "blast": True}])
    assert [kind for kind, *_ in do("blast-count", at, 3, who="t").entry.dice] == [4]


def test_a_scar_with_no_number_is_passed_over():
    assert scar_entry(table({"scar_table": [{"name": "Lost"}, *SCARS]}), 1) == SCARS[0]
