"""Where an entry has another consequence on this table than the one that was announced."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.merge.apply_changes import applicable, matters
from dicetower.merge.concurrent_entries import ENDINGS, claims
from shared_rules.games.bastionland.common import passes
from shared_rules.games.bastionland.game import GONE, has, is_thing
from shared_rules.state.changes import apply, enact, revert
from shared_rules.state.sheets import SHARED, is_player, is_seated

if TYPE_CHECKING:
    from collections.abc import Iterator

    from shared_rules.engine.definitions import Game
    from shared_rules.state.changes import Effect
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

    Details = dict[str, Any]

_BLOWS = ("attack", "resolve", "damage", "collide")
_SPENT = ("hero_tokens", "pounds")


def differences(
    game: Game, entry: Entry, announced: list[Effect], before: Table, after: Table
) -> list[Details]:
    """Each has a `subject`, and says `what` differs. Hits that merely add up give none."""
    if entry.action in ("edit", "undo", "redo", "gap", *ENDINGS):
        return []
    shown_before, shown_after = dict(before), dict(before)
    revert(shown_before, announced)
    enact(shown_after, announced)
    subjects = {change[1] for change in entry.changes}
    subjects = {
        x for x in subjects if x == SHARED or (is_seated(before, x) and is_seated(after, x))
    }
    found: list[Details] = []
    skipped = {spot[:2] for spot in claims(entry.action, entry.changes)}
    if game.name == "bastionland" and entry.action in _BLOWS:
        found += _hits(entry, before)
        skipped |= {(hit[0], field) for hit in entry.result["hits"] for field in ("hp", "str")}
    down = {each["subject"] for each in found if each["what"] == "down_already"}
    for subject in sorted(subjects - down):
        shown = shown_before.get(subject, {}), shown_after.get(subject, {})
        real = before.get(subject, {}), after.get(subject, {})
        fields = {*shown[0], *shown[1], *real[1]}
        fields = {each for each in fields if matters(each) and (subject, each) not in skipped}
        fate = _fate(game, shown, real) if subject != SHARED else None
        others = [fate] if fate else _amounts(sorted(fields), shown, real)
        found += [each | {"subject": subject} for each in others]
    return found


def _fate(game: Game, shown: tuple[Sheet, Sheet], real: tuple[Sheet, Sheet]) -> Details | None:
    shown_marks, real_marks = (
        [mark for mark in new.get("conditions", ()) if mark not in old.get("conditions", ())]
        for old, new in (shown, real)
    )
    shown_fall, real_fall = (game.able(old) - game.able(new) for old, new in (shown, real))
    gained = [mark for mark in real_marks if mark not in shown[1].get("conditions", ())]
    missed = [mark for mark in shown_marks if mark not in real[1].get("conditions", ())]
    if real_fall > max(0, shown_fall) or gained:
        return {"what": "falls", "marks": gained}
    if shown_fall > 0 and not game.able(real[0]):
        return {"what": "down_already"}
    if shown_fall > max(0, real_fall) or missed:
        return {"what": "stands", "marks": missed}
    return {"what": "rises"} if real_fall < min(0, shown_fall) else None


def _amounts(
    fields: list[str], shown: tuple[Sheet, Sheet], real: tuple[Sheet, Sheet]
) -> list[Details]:
    found: list[Details] = []
    for field in fields:
        values = [sheet.get(field) for sheet in (*shown, *real)]
        if all(value is None or type(value) is int for value in values):
            old, new, was, now = (value or 0 for value in values)
            if field in _SPENT and new < old and was - now < old - new:
                found.append({"what": "overspent", "field": field})
            elif now - was != new - old and now != new:
                found.append({"what": "amount", "field": field, "by": [new - old, now - was]})
        elif field in ("items", "equipment"):
            # In a game that does not declare the field, it may hold anything.
            lists = [value if type(value) is list else [] for value in values]
            uses = [[x.get("used") for x in each if type(x) is dict] for each in lists]
            old, new, was, now = (sum(x for x in each if type(x) is int) for each in uses)
            if new - old > now - was >= 0:
                found.append({"what": "overspent", "field": field})
    return found


def _hits(entry: Entry, before: Table) -> Iterator[Details]:
    """Bastionland's saves and Scars depend on how much HP each blow met."""
    blows: dict[str, list[tuple[list[Any], Any]]] = {}
    thrown = 0
    for hit in entry.result["hits"]:
        has_save = len(hit) > 5
        thrown += hit[1] + has_save
        if hit[3]:
            face = entry.dice[thrown - 1][1] if has_save else None
            blows.setdefault(hit[0], []).append((hit, face))
    if entry.action == "damage":
        aimed = entry.params["who"] if entry.params.get("attack") else []
    else:
        targets = entry.result.get("target") or entry.params.get("target", [])
        aimed = targets if entry.action in ("attack", "resolve") else []
    table = dict(before)
    for change in applicable(before, entry.action, entry.changes):
        who, old = change[1], table.get(change[1], {})
        apply(table, [change])
        if change[0] == "drain":
            hit, face = blows[who].pop(0)
            for each in _blow(hit, face, old, table[who], who in aimed):
                yield each | {"subject": who}


def _blow(hit: list[Any], face: Any, old: Sheet, new: Sheet, aimed: bool) -> Iterator[Details]:
    if has(old, GONE):
        yield {"what": "down_already"}
        return
    if is_thing(old) or has(new, GONE):
        return
    damage, outcome, score = hit[3], hit[4], new["str"]
    mark = "routed" if old.get("kind") == "detachment" else "critical_damage"
    is_wounded = score < old["str"]
    if is_wounded and face is None:
        yield {"what": "save_owed", "score": score, "mark": mark}
    elif face is not None and not is_wounded:
        yield {"what": "save_not_due", "mark": None if outcome == "wounded" else mark}
    elif face is not None and passes(face, score) != (outcome == "wounded"):
        what = "save_passes" if passes(face, score) else "save_fails"
        yield {"what": what, "face": face, "score": score, "mark": mark}
    is_scarred = damage == old.get("hp", 0) and aimed and is_player(old)
    if is_scarred != (outcome == "scar"):
        yield {"what": "scar_owed" if is_scarred else "scar_not_due", "scar": damage}
