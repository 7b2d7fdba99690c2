"""Checks the blows that an entry lists, before merging works out their outcomes again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.merge.apply_changes import fields_named

if TYPE_CHECKING:
    from shared_rules.state.entry import Entry


def has_valid_hits(entry: Entry) -> bool:
    """Whether a damaging entry's hits agree with its dice and its changes."""
    if entry.action not in ("attack", "resolve", "damage", "collide"):
        return True
    drained = [subject for operation, subject, *_ in entry.changes if operation == "drain"]
    seats = any({"seat", "removed"}.intersection(fields_named(each)) for each in entry.changes)
    return _damaged(entry) == drained and _names_targets(entry) and not seats


def _damaged(entry: Entry) -> list[str] | None:
    """Returns the target of each hit that did damage, or None if a hit cannot be read."""
    hits, faces = entry.result.get("hits"), [face for _, face, *_ in entry.dice]
    if not isinstance(hits, list):
        return None
    damaged = []
    for hit in hits:
        match hit:
            case [str(who), int(pool), int(), int(damage), str(), *save] if min(pool, damage) >= 0:
                del faces[:pool]
            case _:
                return None
        if save and not (faces and type(faces.pop(0)) is type(save[0]) is int):
            return None
        if damage:
            damaged.append(who)
    return damaged


def _names_targets(entry: Entry) -> bool:
    if entry.action in ("attack", "resolve"):
        return isinstance(entry.result.get("target") or entry.params.get("target", []), list)
    return not entry.params.get("attack") or isinstance(entry.params.get("who"), list | str)
