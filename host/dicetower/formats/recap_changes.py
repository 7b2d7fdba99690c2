"""What changed on a sheet, in a recap's words: `STR 10 → 8; now Deprived; gained Lamp`."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any

from shared_rules.engine.entry_text import UNTOLD, describe_effects, show
from shared_rules.engine.result_text import caption
from shared_rules.state.sheets import SHARED

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from shared_rules.state.changes import Effect
    from shared_rules.state.sheets import Table

# What is said of an item that comes into a list, and of one that leaves it.
_VERBS = {
    "conditions": ("now", "no longer"),
    "statuses": ("now", "no longer"),
    **dict.fromkeys(("weapons", "items", "equipment", "scars"), ("gained", "lost")),
}
_SILENT = ("name", "rolls", "scar_table", "occupants", "help", "cover", "tended")


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def by_subject(effects: list[Effect]) -> Iterator[tuple[str, Iterator[Effect]]]:
    """Groups neighbouring effects by the sheet that they changed."""

    def subject_of(effect: Effect) -> Any:
        subject, *_ = effect
        return subject

    return groupby(effects, subject_of)


def news_of(effects: Iterable[Effect], table: Table) -> str:
    """The effects are all on one sheet."""
    plain, phrases = [], list[str]()
    for _, field, before, after in effects:
        if field in _VERBS:
            phrases += _comings_and_goings(field, before or [], after or [])
        elif field not in _SILENT and f" {field} " not in UNTOLD:
            plain.append([SHARED, field, before, after])  # As the shared sheet's, it has no name.
    numbers = [line.replace("→", " → ") for line in describe_effects(plain, table)]
    return "; ".join(numbers + phrases)


def _comings_and_goings(field: str, before: list[Any], after: list[Any]) -> Iterator[str]:
    gained, lost = [_name(field, item) for item in after], []
    for name in (_name(field, item) for item in before):
        if name in gained:
            gained.remove(name)
        else:
            lost.append(name)
    for verb, names in zip(_VERBS[field], (gained, lost), strict=True):
        if names:
            yield f"{verb} {listed(names)}"


def _name(field: str, item: Any) -> str:
    if field == "scars":
        return f"Scar {item}"
    return caption(show(item)) if field == "conditions" else show(item)
