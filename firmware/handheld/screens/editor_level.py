"""One level of a sheet that is being edited: its fields, a list, or one thing in a list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import CHARACTER, CHOICE, FLAG, NUMBER
from shared_rules.engine.entry_text import show
from shared_rules.engine.fields import MAP, RECORD, Field
from shared_rules.engine.result_text import caption
from shared_rules.state.sheets import name_of, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.state.sheets import Table


class Level:
    """Edits `held`, a copy, in place.

    Its keys are fields' names, or a list's indexes or options.
    """

    def __init__(self, title: str, field: Field, held: Any, table: Table) -> None:
        self.title = title
        self.field = field
        self.held = held
        self.listed = isinstance(held, list)
        self.ticked = self.listed and field.kind in (CHOICE, CHARACTER)
        self.table = table

    def parts(self) -> list[tuple[Any, Field]]:
        field = self.field
        if self.ticked:
            options = seated(self.table) if field.kind == CHARACTER else field.options
            return [(option, Field(option, FLAG)) for option in options]
        if self.listed:
            one = Field(field.name, field.kind, field.options, required=True)
            return [(place, one) for place in range(len(self.held))]
        if field.kind == MAP:
            limits = (0 if field.extras else -99, 99)
            parts = [
                Field(key, NUMBER, limits, default=0, extras=field.extras) for key in field.options
            ]
        else:
            side = self.held.get("side", "pc")
            parts = [
                part
                for part in field.options
                if not part.kept
                and (not part.sides or side in part.sides or part.name in self.held)
            ]
        return [(part.name, part) for part in parts]

    def field_of(self, key: Any) -> Field:
        """Returns a key's field, even if its row is no longer shown, as after a change of side."""
        if self.listed:
            return dict(self.parts())[key]
        fields: dict[Any, Field] = {part.name: part for part in self.field.options}
        return fields[key]

    def get(self, key: Any, part: Field) -> Any:
        if self.ticked:
            return key in self.held
        return self.held[key] if self.listed else self.held.get(key, part.default)

    def put(self, key: Any, part: Field, value: Any) -> None:
        """Sets a value. As on the laptop, one that equals its default is left out."""
        if self.ticked:
            self.held[:] = [each for each in self.held if each != key] + ([key] if value else [])
        elif self.listed:
            self.held[key : key + 1] = [] if value is None else [value]
        elif value is None or (value in (part.default, [], {}) and not part.twin):
            self.held.pop(key, None)
        else:
            self.held[key] = value
            if part.twin and part.twin not in self.held:
                self.held[part.twin] = value

    def step(self, key: Any, part: Field, step: int) -> None:
        value = self.get(key, part)
        if part.many:
            return
        if part.kind == FLAG:
            value = not value
        elif part.kind == CHOICE:
            options = list(part.options) + ([] if part.required or part.default else [None])
            value = options[(options.index(value) + step) % len(options) if value in options else 0]
        elif part.kind == NUMBER or (part.kind == MAP and type(value) is int):
            low, high = part.options if part.kind == NUMBER else (-99, 99)
            # A number's words come below its lowest value.
            number = low - 1 - part.extras.index(value) if value in part.extras else value or 0
            number = max(low - len(part.extras), min(high, number + step))
            value = number if number >= low else part.extras[low - 1 - number]
        self.put(key, part, value)

    def row(self, key: Any, part: Field) -> tuple[str, str]:
        value = self.get(key, part)
        if self.ticked:
            label = name_of(self.table, key) if self.field.kind == CHARACTER else caption(key)
            return label, "✓" if value else ""
        if self.listed:
            return ("Number", str(value)) if part.kind == NUMBER else (show(value), "")
        if isinstance(value, list):
            shown = show(value[0]) if len(value) == 1 and part.kind == RECORD else str(len(value))
        elif part.kind in (CHOICE, FLAG) or value in part.extras:
            shown = "-" if value is None else caption(show(value))
        else:
            shown = "-" if value is None else show(value)
        return caption(key), shown
