"""Makes a whole log, and the sheets that it adds up to, from what is left of a campaign.

Where entries are lost, a gap entry carries what the sheets and the later entries show of them.
"""

from __future__ import annotations

import time
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from dicetower.db.integrity import changes_in, effects_in, is_time
from dicetower.db.schema import chain_hash, kind_of
from dicetower.merge.apply_changes import apply_changes, keep_hidden
from dicetower.merge.net_effects import changes_for
from shared_rules.protocol.packing import pack
from shared_rules.state.changes import effects_between, enact, revert
from shared_rules.state.entry import Entry, redo_entry, undo_entry
from shared_rules.state.sheets import SHARED, read, write

if TYPE_CHECKING:
    from dicetower.campaign.repair.trusted_entries import Survivor
    from shared_rules.state.changes import Change, Effect
    from shared_rules.state.entry import Author
    from shared_rules.state.sheets import Table

_ORIGIN = "repair"


class RebuiltLog:
    """Builds `rows` for the entries table. `gaps` has the ids of the gaps that it added."""

    def __init__(self, campaign: str, author: Author) -> None:
        self.rows: list[dict[str, Any]] = []
        self.table: Table = {}
        self.gaps: list[str] = []
        self._campaign = campaign
        self._author = author
        self._logged: dict[str, tuple[dict[str, Any], Entry, list[Change]]] = {}
        self._undone: dict[str, bool] = {}
        self._scope: dict[str, Any] = {}

    def replay(self, survivors: list[Survivor], shared: dict[str, Any]) -> None:
        """Works the sheets out from a log that is whole. `shared` is for one that is empty."""
        if not survivors:
            self._add_gap({SHARED: shared})
        for _, entry, row in survivors:
            self._add(entry, row, None)

    def fit_to(
        self, survivors: list[Survivor], sheets: Table, shared: dict[str, Any], *, complete: bool
    ) -> None:
        """Builds a log with holes that ends at these sheets.

        Unless they are `complete`, the other sheets follow from the entries.
        """
        effects = [effects_in(each.row["effects"]) for each in survivors]
        final: Table = {SHARED: shared}
        for each in effects:
            enact(final, each or [])
        kept = {
            subject: _without_garbled_values(sheets[subject], final.get(subject, {}))
            for subject in sheets
        }
        final = kept if complete else final | kept
        # Winding back from the end gives the table that each entry after a hole had met.
        positions = {0, *(each.position for each in survivors)}
        end = max(positions) + 2
        table, later = dict(final), set[tuple[str, str]]()
        met = {end: (final, later.copy())}
        for survivor, each in zip(survivors[::-1], effects[::-1], strict=True):
            revert(table, each or [])
            later.update((subject, field) for subject, field, _, _ in each or [])
            if survivor.position - 1 not in positions:
                met[survivor.position] = dict(table), later.copy()
        if not complete:
            _, changed = met[min(met)]
            fields = [[who, field] for who, field in sorted(changed) if who not in sheets]
            self._scope = {"sheets": sorted(sheets), "fields": fields}
        lost = _lost_undos(survivors, sorted(met))

        def fill_hole(hole: int) -> None:
            for entry in lost[hole]:
                self._add(entry, self._signed(entry), None)
            table, fields = met[hole]
            if not complete:  # Nothing says what the lost entries did to the other values.
                known, table = table, {SHARED: shared} | self.table
                table |= {subject: known.get(subject, {}) for subject in sheets}
                for field in fields:
                    write(table, *field, read(known, *field))
            self._add_gap(table, needed=bool(sheets and self._scope and not self.gaps))

        for (position, entry, row), each in zip(survivors, effects, strict=True):
            if position in met:
                fill_hole(position)
            self._add(entry, row, each)
        fill_hole(end)

    def _add_gap(self, table: Table, *, needed: bool = False) -> None:
        """Logs a gap. It adds to numbers where it can, so that earlier entries can be undone."""
        effects = effects_between(self.table, table)
        after, changes = _enacted(self.table, effects), changes_for(effects, self.table)
        for start in (self.table, self._replayed()):
            missed = effects_between(apply_changes(start, "gap", changes), after)
            # Naming this field is what lets changes reach someone who is not at the table.
            subjects = sorted({subject for subject, *_ in missed} - {SHARED})
            changes += [["set", x, "removed", read(after, x, "removed")] for x in subjects]
            changes += [["set", subject, field, value] for subject, field, _, value in missed]
        if changes or needed:
            entry = Entry("gap", {"repair": True}, self._scope, [], changes)
            self._append(entry, self._signed(entry), after)
            self.gaps.append(entry.id)

    def _signed(self, entry: Entry) -> dict[str, Any]:
        self._author.sign(entry, self._campaign, len(self.rows))
        return {"body": entry.pack(), "origin": _ORIGIN, "received": int(time.time())}

    def _replayed(self) -> Table:
        table: Table = {}
        for row, entry, changes in self._logged.values():
            if changes and not row["undone"]:
                table = apply_changes(table, entry.action, changes)
        return table

    def _add(self, entry: Entry, found: dict[str, Any], effects: list[Effect] | None) -> None:
        """Logs a surviving entry, and works out its effects if they are lost."""
        toggled = False
        if target := entry.target():
            self._undone[target] = undone = bool(entry.undoes())
            row, other, _ = self._logged.get(target, ({}, None, []))
            if other and other.can_be_undone():
                toggled, row["undone"] = row["undone"] != undone, int(undone)
            elif effects and not other:  # A gap stands for its target, and has to be offset.
                found = found | {"instead": pack(changes_for(effects, self.table))}
        undone = entry.can_be_undone() and self._undone.get(entry.id, False)
        if effects is None:
            after = self._replayed() if toggled else self.table
            after = apply_changes(after, entry.action, [] if undone else _changes(entry, found))
            keep_hidden(self.table, after)
        else:
            after = _enacted(self.table, effects)
        self._append(entry, found, after)["undone"] = int(undone)

    def _append(self, entry: Entry, found: dict[str, Any], after: Table) -> dict[str, Any]:
        last: dict[str, Any] = self.rows[-1] if self.rows else {"hash": b"", "received": 0}
        announced, instead = found.get("announced"), found.get("instead")
        row = {
            "campaign": self._campaign,
            "position": len(self.rows) + 1,
            "id": entry.id,
            "body": found["body"],
            "effects": pack(effects_between(self.table, after)),
            "announced": None if effects_in(announced) is None else announced,
            "hash": chain_hash(last["hash"], found["body"]),
            "origin": found["origin"] if type(found["origin"]) is str else _ORIGIN,
            "received": found["received"] if is_time(found["received"]) else last["received"],
            "undone": 0,
            "instead": None if changes_in(instead) is None else instead,
            "undoes": entry.target(),
            "mark": kind_of(entry),
        }
        self.rows.append(row)
        self._logged[entry.id] = (row, entry, _changes(entry, found))
        self.table = after
        return row


def _lost_undos(survivors: list[Survivor], holes: list[int]) -> dict[int, list[Entry]]:
    """Returns stand-ins for the lost undos and redos, by the hole that each belongs in.

    One is missing where the next did the same again, or where an entry's mark says otherwise.
    """
    lost: dict[int, list[Entry]] = defaultdict(list)
    entries = {each.entry.id: each for each in survivors if each.entry.can_be_undone()}
    states: dict[str, tuple[int, bool]] = {}

    def expect(target: str, undone: bool, before: int) -> None:
        position, entry, _ = entries[target]
        since, was = states.get(target, (0, False))
        hole = next((each for each in holes if max(since, position) < each <= before), None)
        if hole and was != undone:
            lost[hole].append(undo_entry(entry) if undone else redo_entry(entry))

    for position, entry, row in survivors:
        if (target := entry.target()) and target in entries:
            if effects_in(row["effects"]) and not changes_in(row["instead"]):
                expect(target, bool(entry.redoes()), position)
            states[target] = position, bool(entry.undoes())
    for target, survivor in entries.items():
        if survivor.row["undone"] in (0, 1):
            expect(target, bool(survivor.row["undone"]), holes[-1])
    return lost


def _without_garbled_values(sheet: dict[str, Any], known: dict[str, Any]) -> dict[str, Any]:
    """Replaces each value whose type has changed with the known one, as it must be garbled."""
    return {
        field: value if type(known.get(field, value)) is type(value) else known[field]
        for field, value in sheet.items()
    }


def _changes(entry: Entry, row: dict[str, Any]) -> list[Change]:
    instead = changes_in(row.get("instead"))
    return entry.changes if instead is None else instead


def _enacted(table: Table, effects: list[Effect]) -> Table:
    after = dict(table)
    enact(after, effects)
    return after
