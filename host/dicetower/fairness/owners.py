"""Whose die each of an entry's is. Some actions throw dice for several characters."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shared_rules.table.entry import Entry


def owners_of(entry: Entry) -> list[str]:
    """A character's id for each die, or nothing where the entry does not say."""
    found: list[Any] = []
    with suppress(LookupError, TypeError, ValueError):  # It is from a later version.
        if entry.action in ("attack", "resolve") and "hits" in entry.result:
            found = _of_blows(entry)
        elif entry.action in ("group-check", "initiative") and "roll" in entry.result:
            found = _of_group(entry)
    owners = [each if isinstance(each, str) else "" for each in found]
    return (owners + [entry.actor] * len(entry.dice))[: len(entry.dice)]


def _of_blows(entry: Entry) -> list[Any]:
    """Bastionland's: each target's pool of damage, and then the target's own save."""
    attackers = entry.result.get("who") or entry.params["who"]
    attacker = entry.actor if isinstance(attackers, str) else ""
    if isinstance(attackers, list) and len(attackers) == 1:
        attacker = attackers[0]
    found = []
    for hit in entry.result["hits"]:
        found += [attacker] * min(hit[1], len(entry.dice)) + [hit[0]] * (len(hit) > 5)
    return found


def _of_group(entry: Entry) -> list[Any]:
    """Critical's: a D12 for each PC in turn, with their D8 after it. Rerolls are nobody's."""
    waiting = [roll[0] for roll in entry.result["roll"]]
    found: list[Any] = []
    for kind, *_ in entry.dice:
        if kind == "c12" and waiting:
            found.append(waiting.pop(0))
        elif (
            kind == "c8"
            and found[-1] in entry.params.get("hero", ())
            and found[-2:-1] != found[-1:]
        ):
            found.append(found[-1])
        else:
            break
    return found
