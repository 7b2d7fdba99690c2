"""A handheld and its laptop, each with a redo in operations of version 3, open whole."""

from pathlib import Path

from tests.support import stored_fixtures

player, laptop = stored_fixtures.player, stored_fixtures.laptop
FIXTURE = Path(__file__).resolve().parent.parent / "fixtures" / "operations-3"


def test_a_redo_from_either_side_counts_once(player, laptop):
    assert player.sheet("Ada")["hp"] == 1
    attacks = [entry for entry in laptop.synced_log() if "damage" in entry]
    assert [(entry["damage"], entry["undone"]) for entry in attacks] == [(1, False), (2, False)]
    assert player.sheet("Ada")["hp"] == 1


def test_a_stored_redo_can_be_undone(player, laptop):
    player.menu("Undo last")
    player.press("ok")
    laptop.synced_log()
    assert player.sheet("Ada")["hp"] == 3
