"""A table to play Critical on, for its other tests; and what a handheld shows of one."""

import pytest
from play_support import play

from shared_rules.games.critical.game import GAME
from shared_rules.state.changes import apply

GLASS = {"name": "Glass-4", "bonus": {"knowledge": 1}, "reroll": ["know-how"]}
DRONE = {"name": "Medical Drone", "bonus": {"perception": 1}, "heals": 1, "uses": 2}
VEST = {"name": "Vest", "effect": {"soak": 1}}
MERC = {"side": "npc", "difficulty": 2, "attack": 1, "health": 3}
MERC["combat_table"] = {"target": 2, "flame": "suppressive_fire"}
_PARTY = {
    "joanna": {
        "main": "dexterity",
        "skills": ["know-how", "driving", "negotiation"],
        "equipment": [GLASS],
    },
    "luke": {
        "main": "physical",
        "skills": ["athletics", "combat", "driving"],
        "weapons": [{"name": "Rifle", "damage": 2}],
    },
    "max": {"main": "social", "skills": ["empathy", "manipulation", "investigation"]},
    "merc": MERC,
}


def party(shared=None, **changed):
    """The rulebook's three PCs and a Mercenary. None leaves out a character or a field."""
    table = {"": {"game": "critical", "hero_tokens": 2} | (shared or {})}
    for seat, who in enumerate(_PARTY | changed):
        if changed.get(who, {}) is not None:
            sheet = {"name": who.title(), "seat": seat} | _PARTY.get(who, {}) | changed.get(who, {})
            table[who] = {field: value for field, value in sheet.items() if value is not None}
    return table


def do(table, name, /, *faces, **params):
    return play(GAME.action(name), table, *faces, **params)


def replayed(table, *played):
    """The table after these entries, whichever table each was made on."""
    table = dict(table)
    for each in played:
        assert apply(table, each.entry.changes) == []
    return table


def conditions(table, who):
    return table[who].get("conditions", [])


@pytest.mark.parametrize(
    ("who", "sheet", "text"),
    [
        ("luke", {}, "○○"),
        ("luke", {"wounds": 1, "statuses": [{"name": "Dazed"}]}, "●●"),
        ("luke", {"conditions": ["exhausted"]}, "●○ Exhausted"),
        ("luke", {"conditions": ["exhausted", "out"]}, "Out"),
        ("luke", {"cover": 2}, "○○ Cover 2"),
        ("luke", {"help": [1, 2]}, "○○ Help +3"),
        ("luke", {"cover": 1, "help": [2], "suppressed": True}, "○○ Fire ▼1 ▲2"),
        ("merc", {"wounds": 1}, "1/3 wounds"),
        ("merc", {"side": "ally", "cover": 1}, "0/3 Cover 1"),
    ],
)
def test_a_sheet_in_brief(who, sheet, text):
    assert GAME.brief(party(**{who: sheet})[who]) == text


@pytest.mark.parametrize(
    ("table", "who", "first", "absent"),
    [
        (party(), "luke", "check", "heal use wield npc-attack"),
        (party(merc=None), "luke", "check", "attack take-cover help find-weakness"),
        (party({"round": 1}), "luke", "attack", "npc-attack"),
        (party({"round": 1}, joanna=None, max=None), "luke", "attack", "help"),
        (party({"round": 1}), "merc", "npc-attack", "attack check give-status"),
        (party({"round": 1}, dog=MERC | {"side": "ally"}), "dog", "npc-attack", "wield"),
        (party(merc={"conditions": ["out"], "wounds": 3}), "merc", "heal", "npc-attack damage"),
        (party(), "", "initiative", ""),
        (party({"started": True}, merc=None), "", "group-check", "initiative start-season"),
        (party({"round": 1}), "", "add-foe", "initiative create"),
        ({}, "", "create", "group-check"),
    ],
)
def test_a_menu_starts_with_the_likeliest_and_leaves_out_the_pointless(table, who, first, absent):
    names = GAME.menu(table, who).split()
    assert names[0] == first
    assert not set(names) & set(absent.split())
