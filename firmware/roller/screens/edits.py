"""The unsaved changes to one sheet, which a sync may be changing at the same time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.packing import pack, unpack

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.games.fields import Field
    from shared_rules.table.sheets import Sheet


class Edits:
    """`sheet` is the copy that is edited in place."""

    def __init__(self, sheet: Sheet) -> None:
        self._was = dict(sheet)  # Each field as it was when it was last seen unedited.
        self.sheet: Sheet = unpack(pack(sheet))

    def made(self) -> bool:
        return self.sheet != self._was

    def follow(self, today: Sheet, fields: tuple[Field, ...]) -> None:
        """Brings the unedited fields up to date, and keeps the edited ones to their maximum."""
        was, sheet = self._was, self.sheet
        for name in list(was) + list(today):
            if sheet.get(name) == was.get(name) != today.get(name):
                self.settle(name, today, False)
        for field in fields:
            name = field.name
            if field.most in sheet and sheet.get(name) not in (None, was.get(name)):
                sheet[name] = min(sheet[name], sheet[field.most])

    def settle(self, name: str, today: Sheet, mine: bool) -> None:
        """Takes today's value of a field as seen, and unless `mine`, in place of the edit."""
        for sheet in (self._was,) if mine else (self._was, self.sheet):
            sheet.pop(name, None)
            if name in today:
                sheet[name] = unpack(pack(today[name]))

    def values(self, today: Sheet) -> tuple[dict[str, Any], str]:
        """What is to be saved, and a field that was also changed to something else, if any was."""
        values = {}
        for name in sorted(list(self.sheet) + list(self._was)):
            old, value, synced = self._was.get(name), self.sheet.get(name), today.get(name)
            if value in (old, synced):
                continue
            if isinstance(value or old, list) and synced != old:
                # What a sync has added or taken meanwhile stands.
                old, value, synced = old or [], value or [], synced or []
                if [item for item in old if item not in value and item not in synced]:
                    return {}, name
                value = [item for item in value if item in synced or item not in old]
                value = value + [item for item in synced if item not in old + value] or None
            elif synced != old:
                return {}, name
            values[name] = value
        return values, ""
