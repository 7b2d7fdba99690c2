"""The named things in a sheet's lists: weapons, equipment, saved rolls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.errors import Refusal
from shared_rules.state.sheets import MAX_ITEMS

if TYPE_CHECKING:
    from collections.abc import Callable

    from shared_rules.engine.play import Params
    from shared_rules.state.sheets import Sheet, Table


def carried(field: str, owner: str = "who") -> Callable[[Table, Params], list[str]]:
    """Makes a parameter's `offers`, which lists the names in a field of the `owner`'s sheet."""
    return lambda table, params: [
        item["name"] for item in table.get(params.get(owner, ""), {}).get(field, ())
    ]


def find(sheet: Sheet, field: str, name: str) -> Sheet:
    items: list[Sheet] = sheet.get(field, [])
    for item in items:
        if item["name"] == name:
            return item
    raise Refusal("{} has no {} among their {}".format(sheet["name"], name, field))


def refuse_if_full(sheet: Sheet, field: str) -> None:
    if len(sheet.get(field, ())) >= MAX_ITEMS:
        raise Refusal("{} already has {} {}".format(sheet["name"], MAX_ITEMS, field))
