"""Characters who join the table, and who leave it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import (
    CHARACTER,
    FLAG,
    NUMBER,
    ONCE,
    TEXT,
    Action,
    Param,
    load_game,
)
from shared_rules.engine.fight import end_if_decided
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack
from shared_rules.state.entry import NEWCOMER
from shared_rules.state.sheets import MAX_CHARACTERS, SHARED, is_foe, name_of, read, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Sheet, Table

NAME = Param("name", TEXT, "Name", when=ONCE)
COUNT = Param("count", NUMBER, "How many", (1, 20), start=1, when=ONCE)
HIDDEN = Param("hidden", FLAG, "Hidden", when=ONCE)
_MOST_LETTERS = 60
_HIDDEN_MARK = "h"
_MOST_BYTES = 2500  # Removed sheets go whole into effects, and those into one record on flash.


def free_names(table: Table, params: Params, usual: str) -> list[str]:
    """Returns names for `count` new characters: `name` or the usual one, numbered if need be.

    Those whom players see are numbered as if nobody were hidden. A rule with dice calls this
    first, so that a name is not refused after they are thrown.
    """
    count, name, hidden = params.get("count", 1), params.get("name"), params.get("hidden")
    if len(seated(table)) + count > MAX_CHARACTERS:
        raise Refusal(f"a party has at most {MAX_CHARACTERS} characters")
    taken = _names(table, hidden)
    if name and count == 1:
        if name.lower() in taken:
            raise Refusal("there is already a character called " + name)
        return [name]
    stem = name or usual
    return hidden_names(table, stem, count) if hidden else _numbered(taken, stem, "", count)


def next_name(table: Table, stem: str, hidden: bool) -> str:
    """Returns a free name: Thug if there is none yet, and then Thug 2, Thug 3 and so on."""
    taken = _names(table, hidden)
    if not [1 for name in taken if stem.lower() in (name, stem_of(name))]:
        return stem
    return (hidden_names(table, stem, 1) if hidden else _numbered(taken, stem, "", 1))[0]


def hidden_names(table: Table, name: str, count: int) -> list[str]:
    """Returns free names for hidden characters, who are numbered apart: Thug h1, Thug h2."""
    return _numbered(_names(table, True), name, _HIDDEN_MARK, count)


def stem_of(name: str) -> str:
    """Strips a name's number: Thug 2 and Thug h2 both give Thug."""
    stem, _, last = name.rpartition(" ")
    digits = last[1:] if last[:1] == _HIDDEN_MARK else last
    return stem if stem and digits.isdigit() and len(digits) < 4 else name


def name_revealed(pending: PendingChanges, subject: str) -> None:
    """Renumbers a character who was just revealed, if their number would betray hidden ones."""
    table = pending.before
    if not table[subject].get("hidden") or pending.table[subject].get("hidden"):
        return
    name = table[subject]["name"]
    stem = stem_of(name)
    hidden = [table[each]["name"] for each in seated(table) if table[each].get("hidden")]
    alike = [each for each in hidden if stem_of(each).lower() == stem.lower()]
    if stem != name and (alike[1:] or name[len(stem) + 1] == _HIDDEN_MARK):
        name = next_name(table, stem, False)
        _make_way(pending, [name])
        pending.set(subject, "name", name)


def _names(table: Table, with_hidden: bool | None) -> list[str]:
    sheets = [table[each] for each in seated(table)]
    return [sheet["name"].lower() for sheet in sheets if with_hidden or not sheet.get("hidden")]


def _numbered(taken: list[str], stem: str, mark: str, count: int) -> list[str]:
    stem = stem[: _MOST_LETTERS - 4 - len(mark)].strip()
    names: list[str] = []
    number = int(not mark and stem.lower() in taken)
    while len(names) < count:
        number += 1
        if f"{stem} {mark}{number}".lower() not in taken:
            names.append(f"{stem} {mark}{number}")
    return names


def _make_way(pending: PendingChanges, names: list[str]) -> None:
    """Renames hidden characters who have these names, which visible ones are about to take."""
    wanted = [name.lower() for name in names]
    for each in seated(pending.table):
        sheet = pending.table[each]
        if sheet.get("hidden") and sheet["name"].lower() in wanted:
            pending.set(each, "name", hidden_names(pending.table, stem_of(sheet["name"]), 1)[0])


def add_characters(pending: PendingChanges, names: list[str], sheet: Sheet) -> dict[str, Any]:
    """Seats a copy of the sheet for each name, less its empty values. Returns the facts."""
    _make_way(pending, names)
    seat = max([each.get("seat", -1) for each in pending.table.values()] + [-1])
    for name in names:
        seat += 1
        made = {field: value for field, value in sheet.items() if value or type(value) is int}
        made["name"], made["seat"] = name, seat
        pending.change("make", NEWCOMER + str(seat), made)
    return {"names": names}


def describe_added(entry: Entry, table: Table) -> ResultText:
    return ResultText(", ".join(entry.result["names"]), "Joined", [])


def _take_off(pending: PendingChanges, subjects: list[str]) -> None:
    for subject in subjects:
        pending.change("remove", subject)
    game = load_game(read(pending.table, SHARED, "game", ""))
    if game:
        end_if_decided(pending, game)


def _remove_fallen(pending: PendingChanges, params: Params) -> dict[str, Any]:
    table, game = pending.table, load_game(read(pending.table, SHARED, "game", ""))
    fallen = [x for x in seated(table) if game and is_foe(table[x]) and not game.able(table[x])]
    if not fallen:
        raise Refusal("no foe has fallen")
    while (
        fallen[1:] and sum([len(pack(table[x])) + 10 * len(table[x]) for x in fallen]) > _MOST_BYTES
    ):
        fallen.pop()
    names = [table[each]["name"] for each in fallen]
    _take_off(pending, fallen)
    return {"names": names}


def _describe_removal(entry: Entry, table: Table) -> ResultText:
    return ResultText(
        ", ".join(entry.result.get("names", ())) or name_of(table, entry.actor), "Removed", []
    )


_WHO = Param("who", CHARACTER, "Who", required=True)
_remove = diceless(lambda pending, params: _take_off(pending, [params["who"]]))
ACTIONS = (
    Action("remove", (_WHO,), _remove, _describe_removal, dice=False),
    Action("remove-fallen", (), diceless(_remove_fallen), _describe_removal, dice=False),
)
