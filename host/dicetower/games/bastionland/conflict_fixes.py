"""Describes a save or a Scar that came out differently after a merge, and offers fixes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from dicetower.play.actions import find_action
from dicetower.play.conflict_fixes import ConflictFix
from dicetower.play.roll import finish
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import PendingChanges
from shared_rules.engine.play import Play
from shared_rules.engine.result_text import caption
from shared_rules.games.bastionland.apply_damage import Blows
from shared_rules.games.bastionland.game import GAME
from shared_rules.state.sheets import read

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry
    from shared_rules.state.changes import Change
    from shared_rules.state.sheets import Table

OUTCOME_TEXTS = {
    "save_owed": "{name} owes a STR save against {score}.",
    "save_not_due": "{name} made a STR save that is not due{given}.",
    "save_passes": "{name} failed a STR save with {face}, which passes against STR {score}.",
    "save_fails": "{name} passed a STR save with {face}, which fails against STR {score}.",
    "scar_owed": "{name} is brought to exactly 0 HP, and is owed Scar {scar}.",
    "scar_not_due": "{name} was given Scar {scar}, but is not brought to exactly 0 HP.",
    "cure_not_due": "{name} took the result of a save or a Scar that is no longer due.",
}


def fixes_for(
    campaign: Campaign, table: Table, details: dict[str, Any], edit: Callable[..., LoggedEntry]
) -> Iterator[ConflictFix]:
    subject, what, mark = details["subject"], details["what"], details.get("mark")
    has_mark = mark in read(table, subject, "conditions", ())
    scars = read(table, subject, "scars", [])
    if what == "save_owed":
        yield ConflictFix("roll", "Roll the save", partial(_save, campaign, details), "d20")
    if what in ("save_owed", "save_fails") and not has_mark:
        give = partial(edit, *_failing(table, subject))
        yield ConflictFix("fail", f"Failed: mark {caption(details['mark'])}", give)
    elif what in ("save_not_due", "save_passes") and has_mark:
        take = partial(edit, ["take", subject, "conditions", mark])
        yield ConflictFix("clear", f"Clear {caption(details['mark'])}", take)
    elif what == "scar_owed":
        push = partial(edit, ["push", subject, "scars", details["scar"]])
        yield ConflictFix("scar", f"Give Scar {details['scar']}", push)
    elif what == "scar_not_due" and details["scar"] in scars:
        place = [subject, "scars", details["scar"]]
        others = [["push", *place]] * (scars.count(details["scar"]) - 1)  # Taking one takes all.
        take = partial(edit, ["take", *place], *others)
        yield ConflictFix("clear", f"Take Scar {details['scar']} away", take)


def _failing(table: Table, subject: str) -> list[Change]:
    """Returns the changes that come of failing the save."""
    blows = Blows(table, attack=False)
    blows.fail_save(subject)
    return blows.changes


def _save(campaign: Campaign, details: dict[str, Any], dice: str | None = None) -> LoggedEntry:
    """Rolls the save of a blow, which unlike any other brings Critical Damage if it fails."""
    table = campaign.table()
    params = {"who": details["subject"], "ability": "str", "score": details["score"]}
    entry = finish(Play(find_action(campaign, "save"), params), table, dice)
    if entry.result["outcome"] == "failure":
        pending = PendingChanges(table)
        for change in entry.changes + _failing(table, details["subject"]):
            pending.change(*change)
        end_if_decided(pending, GAME)
        entry.changes = pending.changes
        if pending.flags:
            entry.result["flags"] = entry.result.get("flags", []) + pending.flags
    return campaign.record(entry)
