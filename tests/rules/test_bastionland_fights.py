"""Electric Bastionland's turns: initiative, declarations, morale and retreat."""

import pytest
from play_support import play

from shared_rules.engine.turns import waiting
from shared_rules.errors import Refusal
from shared_rules.games.bastionland.game import GAME
from shared_rules.state.changes import apply

FOE = {"side": "npc"}
DEAD = {"conditions": ["dead"]}


def armed(die, **marks):
    return {"weapons": [{"name": "Weapon", "damage": die} | marks]}


class Scene:
    """A table that each action moves on. A character's id is a letter, and so is their name."""

    def __init__(self, first="", **sheets):
        self.table, self.entry = {"": {"game": "bastionland"}}, None
        usual = {"a": armed("d6"), "b": armed("d8"), "x": FOE | armed("d10"), "y": FOE}
        for seat, (name, sheet) in enumerate((usual | sheets).items()):
            if sheet is not None:
                self.table[name] = {"name": name.upper(), "seat": seat, "hp": 9, "str": 10}
                self.table[name] |= usual.get(name, {}) | sheet
        if first:
            self.do("initiative", first=first)

    def do(self, name, /, *faces, **params):
        action = GAME.action(name)
        for param in action.params:
            if param.many and isinstance(params.get(param.name), str):
                params[param.name] = list(params[param.name])
        played = play(action, self.table, *faces, **params)
        self.table, self.entry = played.after, played.entry
        return played

    def refuses(self, cause, name, **params):
        with pytest.raises(Refusal, match=cause):
            self.do(name, **params)

    def kill(self, who):
        return self.do("damage", who=who, amount=99)

    def edit(self, who, **values):
        apply(self.table, [["set", who, name, value] for name, value in values.items()])

    @property
    def turn(self):
        now, left = waiting(GAME, self.table)
        return now, "".join(left)

    @property
    def due(self):
        return GAME.due(self.table, self.entry)

    def first_offer(self, who):
        return GAME.menu(self.table, who).split()[0]

    def marked(self, condition):
        return "".join(
            x for x in sorted(self.table) if condition in self.table[x].get("conditions", ())
        )


@pytest.mark.parametrize(
    ("faces", "order", "verdict"),
    [
        ((12, 10), "abcxy", "PCs first"),
        ((12, 11), "acxy", "1 of 2 first"),
        ((13, 1), "bcxy", "1 of 2 first"),
        ((13, 20), "xy", "Foes first"),
    ],
)
def test_pcs_who_pass_a_dex_save_act_before_the_foes(faces, order, verdict):
    scene = Scene(a={"dex": 12}, c={"side": "ally"}, d=DEAD, e={"in_scene": False})
    assert scene.do("initiative", *faces).story.verdict == verdict
    assert scene.turn == (1, order)
    while scene.turn[0] == 1:
        scene.do("end-turn")
    assert scene.turn == (2, "abcxy")


@pytest.mark.parametrize(("first", "order"), [("pc", "abxy"), ("npc", "xyab")])
def test_a_clear_start_needs_no_dice(first, order):
    assert Scene(first).turn == (1, order)


def test_initiative_needs_somebody():
    Scene(a=None, b=None).refuses("no PC in the scene", "initiative")
    Scene(a=DEAD, b=None, x=None, y=None).refuses("nobody", "initiative", first="pc")


def test_a_vehicle_takes_turns_only_if_it_is_armed():
    car = FOE | {"kind": "vehicle"}
    assert Scene("pc", v=car, w=car | armed("d12")).turn == (1, "abxyw")


def test_a_whole_fight():
    scene = Scene(x={"hp": 3, "str": 6}, y={"hp": 2}, a={"hp": 4})
    scene.do("initiative", 5, 5)
    assert scene.first_offer("a") == "declare"
    declared = scene.do("declare", who="a", target="x", bonus=["d12"])
    assert (declared.story.why, scene.due, scene.turn) == (["With d6, d12"], None, (1, "bxy"))
    assert (scene.first_offer("a"), scene.first_offer("b")) == ("resolve", "declare")
    scene.do("declare", who="b", target="x", impaired="b")
    assert scene.due == ("resolve", {})
    volley = scene.do("resolve", 2, 5, 4, 3)
    assert (volley.asked, volley.outcome) == ([6, 12, 4, 20], "wounded")
    assert (volley.story.title, scene.due, scene.turn) == ("A, B → X", None, (1, "xy"))

    scene.do("declare", who="x", target="a")
    scene.do("declare", who="y", target="b")
    assert (scene.due, scene.turn) == (("resolve", {}), (2, "abxy"))
    assert scene.do("resolve", 4, 1).outcome == "scar"
    assert (scene.table[""]["round"], scene.table["b"]["hp"]) == (1, 8)

    scene.do("manoeuvre", 20, who="a", target="y")
    assert (scene.turn, scene.first_offer("b")) == ((2, "bxy"), "attack")
    assert scene.do("attack", 8, who="b", target="x").outcome == "dead"
    assert scene.due == ("morale", {"who": "y"})
    assert scene.do("morale", 11, who="y").flags == ["fight_won"]
    assert (scene.turn, scene.due) == ((0, ""), None)
    assert not {"turn", "struck", "declared"} & {x for sheet in scene.table.values() for x in sheet}


def test_an_attack_takes_along_those_who_declared_on_its_target():
    scene = Scene("pc", c=armed("d12"))
    scene.do("declare", who="a", target="x")
    scene.do("declare", who="c", target="y")
    played = scene.do("attack", 1, 2, who="b", target="x")
    assert (played.asked, played.story.title) == ([8, 6], "B, A → X")
    assert scene.due == ("resolve", {})
    assert scene.do("resolve", 1).story.title == "C → Y"


def test_a_declared_blast_is_rolled_for_each_target_and_keeps_its_circumstances():
    scene = Scene("pc", a=armed("d6", blast=True), b=armed("d8", ranged=True))
    scene.do("declare", who="a", target="xy", helpless=True)
    scene.do("declare", who="b", target="y", melee=True)
    assert scene.do("resolve", 1, 1, 1, 1, 1).asked == [6, 12, 6, 12, 4]


@pytest.mark.parametrize("name", ["attack", "declare"])
@pytest.mark.parametrize("first", ["pc", "npc"])
def test_each_target_gets_one_pool_a_turn(name, first):
    scene = Scene(first)
    if first == "npc":
        scene.do("end-turn", side=True)
    scene.do("attack", 1, who="a", target="x")
    scene.refuses("X was already attacked this turn", name, who="b", target="x")
    scene.do(name, *[1] * (name == "attack"), who="b", target="x", late=True)


def test_a_target_is_open_again_in_the_other_sides_turn_and_the_next_round():
    scene = Scene("pc")
    scene.do("attack", 1, 1, who="ab", target="x")
    scene.do("attack", 1, who="y", target="x")
    scene.do("attack", 1, who="a", target="x")
    assert (scene.table["x"]["hp"], scene.turn) == (6, (2, "bxy"))


def test_outside_a_fight_nothing_is_enforced():
    scene = Scene()
    for _ in range(2):
        scene.do("attack", 1, who="a", target="x")
    assert scene.table["x"]["hp"] == 7
    scene.refuses("there is no fight", "declare", who="a", target="x")
    scene.refuses("nobody has declared", "resolve")


@pytest.mark.parametrize("first", ["pc", "npc"])
@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("attack", {"target": "a"}),
        ("declare", {"target": "a"}),
        ("manoeuvre", {"target": "a"}),
        ("retreat", {}),
        ("end-turn", {}),
        ("use", {"item": "Key"}),
    ],
)
def test_the_other_side_cannot_act_past_a_declaration(first, name, params):
    scene = Scene(first, x={"items": [{"name": "Key"}]})
    if first == "npc":
        scene.do("end-turn", side=True)
    scene.do("declare", who="ab", target="x")
    scene.refuses("A has declared an attack: resolve it first", name, who="x", **params)


def test_a_change_of_mind_replaces_a_declaration_in_the_same_round():
    scene = Scene("npc")
    scene.do("end-turn", side=True)
    scene.do("declare", who="ab", target="x")
    scene.do("declare", who="a", target="y")
    scene.do("retreat", 20, who="b")
    assert scene.table[""]["round"] == 1
    assert scene.do("resolve", 1).story.title == "A → Y"


@pytest.mark.parametrize("who", "ax")
@pytest.mark.parametrize("change", [DEAD, {"removed": True}])
def test_a_declaration_lapses_with_its_attacker_or_target(who, change):
    scene = Scene("pc")
    scene.do("declare", who="a", target="x")
    scene.do("declare", who="b", target="y")
    scene.edit(who, **change)
    assert scene.do("resolve", 1).story.title == "B → Y"
    scene.refuses("nobody has declared", "resolve")


def test_when_every_declaration_has_lapsed_resolve_clears_them():
    scene = Scene("pc")
    scene.do("declare", who="ab", target="x")
    scene.kill("x")
    assert scene.do("resolve").story.verdict == "Lapsed"
    assert "declared" not in scene.table["a"]


def test_targets_on_offer_are_opponents_first_and_never_the_dead():
    scene = Scene(x={"conditions": ["routed"]}, z=FOE | DEAD, w=FOE | {"in_scene": False})
    offers = GAME.action("attack").params[1].offers
    assert offers(scene.table, {"who": ["a"]}) == ["y", "x", "b"]
    assert offers(scene.table, {"who": ["y"]}) == ["a", "b", "x"]


def test_a_retreat_is_a_dex_save_out_of_the_scene():
    scene = Scene("pc", a={"dex": 5})
    assert scene.do("retreat", 6, who="a").story.verdict == "Caught"
    assert scene.turn == (1, "bxy")
    scene.do("retreat", 10, who="b")
    assert scene.do("retreat", 5, who="a").flags == ["fight_lost"]
    assert scene.first_offer("a") == "rejoin"
    assert "in_scene" not in scene.do("rejoin", who="ab").after["b"]


def gang(size, first="", **sheets):
    members = {name: FOE | {"group": "Gang"} for name in "mnopqrs"[:size]}
    for name, sheet in sheets.items():
        members[name] = members.get(name, {}) | sheet
    return Scene(first, x=None, y=None, **members)


@pytest.mark.parametrize("first", ["", "pc"])
@pytest.mark.parametrize("remove", [False, True])
@pytest.mark.parametrize(
    ("size", "due_at"),
    [(1, []), (2, [1]), (3, [1, 2]), (4, [1, 2]), (5, [1, 3]), (6, [1, 3]), (7, [1, 4])],
)
def test_morale_is_due_at_the_first_casualty_and_at_half(first, remove, size, due_at):
    scene, seen = gang(size, first), []
    for fallen, who in enumerate("mnopqrs"[:size], 1):
        scene.kill(who)
        if scene.due:
            assert GAME.due(scene.table, None) == scene.due
            seen.append(fallen)
            scene.do("morale", 10, **scene.due[1])
            assert scene.due is None
        if remove:
            scene.do("remove", who=who)
    assert seen == due_at


def test_one_save_serves_when_both_come_at_once_and_it_can_be_waived():
    scene = gang(5)
    scene.kill("mno")
    assert (scene.do("morale", waive=True).outcome, scene.due) == ("waived", None)
    scene.kill("p")
    assert scene.due is None
    scene.refuses("no morale save is due", "morale")


LEADER = {"leader": True, "cha": 15}


@pytest.mark.parametrize(
    ("sheets", "face", "why", "routed"),
    [
        ({"o": {"cha": 18}}, 11, "No leader: 11 > CHA 10", "nop"),
        ({"p": LEADER}, 15, "P: 15 ≤ CHA 15", ""),
        ({"p": LEADER}, 16, "P: 16 > CHA 15", "no"),
        ({"m": LEADER}, 11, "No leader: 11 > CHA 10", "nop"),
        ({"p": {"group": "Other"}}, 20, "No leader: 20 > CHA 10", "no"),
        ({"p": {"kind": "vehicle"} | armed("d6")}, 20, "No leader: 20 > CHA 10", "no"),
    ],
)
def test_the_leader_saves_and_the_followers_are_routed(sheets, face, why, routed):
    scene = gang(4, **sheets)
    scene.kill("m")
    assert (scene.do("morale", face).story.why, scene.marked("routed")) == ([why], routed)
    assert scene.due is None


def test_a_leader_with_no_followers_left_makes_no_save():
    scene = gang(2, n=LEADER)
    scene.kill("m")
    assert scene.due is None


def test_a_lone_foe_saves_only_when_asked_and_on_their_own_cha():
    scene = gang(1, m={"cha": 4})
    assert scene.do("morale", 5, who="m").story.why == ["M: 5 > CHA 4"]
    assert scene.marked("routed") == "m"
    scene.do("rejoin", who="m")
    assert scene.marked("routed") == ""


def test_allies_have_morale_and_pcs_do_not():
    hand = {"side": "ally", "group": "Crew"}
    scene = Scene("pc", a=LEADER | {"group": "crew"}, b={"group": "Crew"}, c=hand, d=hand)
    scene.do("damage", 20, who="b", amount=10)
    assert scene.due is None
    scene.refuses("A is a PC", "morale", who="a")
    scene.kill("c")
    assert scene.do("morale", 16, **scene.due[1]).story.why == ["A: 16 > CHA 15"]
    assert scene.marked("routed") == "d"


def test_ungrouped_foes_outside_a_fight_are_asked_only_as_one_falls():
    scene = Scene()
    scene.kill("x")
    assert (scene.due, GAME.due(scene.table, None)) == (("morale", {"who": "y"}), None)


def test_each_fight_counts_its_own_casualties():
    scene = gang(5, "pc")
    scene.kill("m")
    scene.do("morale", 1)
    scene.do("end-fight")
    assert scene.due is None
    scene.do("initiative", first="pc")
    assert scene.due is None
    scene.kill("n")
    assert scene.due == ("morale", {"who": "o"})


@pytest.mark.parametrize(
    ("name", "faces", "params"),
    [
        ("attack", [8, 20], {"who": "b", "target": "x"}),
        ("damage", [], {"who": "x", "amount": 50}),
        ("lose", [], {"who": "x", "ability": "dex", "amount": 10}),
        ("retreat", [1], {"who": "x"}),
        ("collide", [6, 20], {"who": "v", "target": "x"}),
    ],
)
def test_the_last_foe_down_ends_the_fight(name, faces, params):
    scene = Scene("pc", x={"hp": 1}, y=None, v={"kind": "vehicle"})
    assert (scene.do(name, *faces, **params).flags, scene.turn) == (["fight_won"], (0, ""))


def test_a_replacement_is_offered_at_the_death_and_again_after_the_fight():
    scene = Scene("pc")
    scene.kill("a")
    assert (scene.due, GAME.due(scene.table, None)) == (("create", {"replaces": "a"}), None)
    scene.do("end-fight")
    scene.do("create", *[3] * 11, **scene.due[1])
    assert scene.due is None


def test_tending_uses_the_helpers_turn():
    scene = Scene("pc", c={"conditions": ["critical_damage"]})
    scene.do("tend", who="c", ally="a")
    assert scene.turn == (1, "bxy")


def test_whoever_held_back_acts_in_the_next_round_once_the_foes_have_answered():
    scene = Scene("pc", y=None)
    scene.do("attack", 1, who="a", target="x")
    scene.do("attack", 1, who="x", target="a")
    assert scene.turn == (2, "abx")
    scene.do("attack", 1, who="b", target="x")
    assert scene.turn == (2, "ax")


def test_the_save_for_an_opening_shot_is_still_due_after_initiative():
    scene = gang(4)
    scene.kill("m")
    scene.do("initiative", first="pc")
    assert scene.due == ("morale", {"who": "n"})


def test_reinforcements_count_towards_the_half():
    scene = gang(4)
    scene.kill("m")
    scene.do("morale", 10)
    scene.do("add-foe", hp=1, count=6, group="Gang")
    for who in [each for each, sheet in scene.table.items() if sheet.get("hp") == 1][:4]:
        assert scene.due is None
        scene.kill([who])
    scene.do("morale", 10)
    assert scene.due is None
