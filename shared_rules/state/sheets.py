"""The table: a sheet for each character, by id, and one that the whole party shares.

A field that is not set is absent. Sheets and their values are replaced, never changed in
place, so `dict(table)` is a snapshot.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.state.cache import known

if TYPE_CHECKING:
    from typing import Any, TypeAlias

    Sheet: TypeAlias = dict[str, Any]
    Table: TypeAlias = dict[str, Sheet]

SHARED = ""
VEILED = "veiled"  # Set on the shared sheet of a table that has had its secrets taken out.
MAX_CHARACTERS = 200
MAX_ITEMS = 50  # In one of a sheet's lists.
MAX_SHEET_BYTES = 1800  # A sheet travels to a handheld in one message.


def write(table: Table, subject: str, field: str, value: Any) -> None:
    sheet = table[subject].copy() if subject in table else {}
    if value is None:
        sheet.pop(field, None)
    else:
        sheet[field] = value
    if sheet:
        table[subject] = sheet
    else:
        table.pop(subject, None)


def read(table: Table, subject: str, field: str, default: Any = None) -> Any:
    return table[subject].get(field, default) if subject in table else default


def name_of(table: Table, subject: str) -> str:
    return str(read(table, subject, "name") or read(table, subject, "removed", "Someone"))


def names_of(table: Table, subjects: list[str]) -> str:
    return ", ".join([name_of(table, subject) for subject in subjects])


def is_foe(sheet: Sheet) -> bool:
    return sheet.get("side") == "npc"


def is_player(sheet: Sheet) -> bool:
    return bool(sheet.get("side", "pc") == "pc")


def is_seated(table: Table, subject: str) -> bool:
    sheet = table.get(subject, {})
    return subject != SHARED and "name" in sheet and "removed" not in sheet


def seated(table: Table) -> list[str]:
    """The ids of the characters who have not been removed, in party order."""
    cached = known(table)
    if seated not in cached:
        seats = [
            (sheet.get("seat", 0), subject)
            for subject, sheet in table.items()
            if subject and "name" in sheet and "removed" not in sheet
        ]
        cached[seated] = [seat[1] for seat in sorted(seats)]
    return list(cached[seated])


def present(table: Table) -> list[str]:
    """Lists those in the scene. The hidden are left out, so that players see the same turns."""
    cached = known(table)
    if present not in cached:
        here = [subject for subject in seated(table) if table[subject].get("in_scene", True)]
        cached[present] = [subject for subject in here if not table[subject].get("hidden")]
    return list(cached[present])


def wielded(sheet: Sheet) -> list[Sheet]:
    weapons: list[Sheet] = sheet.get("weapons", [])
    return [weapon for weapon in weapons if weapon.get("wielded")] or weapons[:1]
