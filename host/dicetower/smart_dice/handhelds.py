"""Asks the connected handhelds what their rolls are waiting for, and hands them a throw."""

from __future__ import annotations

from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from dicetower.bridge import registry
from dicetower.campaign import catalog
from dicetower.smart_dice.assign_throws import Slot, Waiting

if TYPE_CHECKING:
    from dicetower.bridge.service import Bridge
    from dicetower.db.database import Database

_PATIENCE_S = 2.0  # For one that is in the middle of a sync, or has just been unplugged.


class _Wanted(BaseModel):
    wait: Annotated[str, Field(max_length=1000)]
    age: Annotated[int, Field(ge=0, lt=2**53)]
    dice: list[tuple[int, int | Annotated[str, Field(max_length=8)], str]]
    who: list[str]
    secret: bool


def waiting_on_handhelds(bridge: Bridge, database: Database) -> list[Waiting]:
    statuses = [each for each in bridge.handhelds() if each.connected]
    asked = [bridge.ask(each.port, "wanted") for each in statuses]
    wait(asked, _PATIENCE_S)
    found = []
    for status, future in zip(statuses, asked, strict=True):
        future.cancel()
        known = registry.by_chip(database, status.chip)
        if future.cancelled() or not future.done() or known is None or known.pending:
            continue
        reply, heard_at = future.result()
        campaign = catalog.by_id(database, status.campaign or "")
        with suppress(ValidationError):  # As for the empty reply of one that is not waiting.
            wanted = _Wanted.model_validate(reply)
            found.append(
                Waiting(
                    key=f"{known.chip}/{wanted.wait}",
                    # The reply's delay makes this later than it was, which errs on the safe side.
                    since=heard_at - wanted.age / 1000,
                    where=f"on {known.name}",
                    role=known.role,
                    characters=known.characters,
                    table=campaign.table() if campaign else {},
                    who=wanted.who,
                    secret=wanted.secret,
                    slots=[Slot(*each) for each in wanted.dice],
                    fill=partial(_hand_over, bridge, status.port, wanted.wait),
                )
            )
    return found


def _hand_over(bridge: Bridge, port: str, meant: str, place: int, number: int) -> bool:
    args: dict[str, Any] = {"wait": meant, "place": place, "face": number}
    future = bridge.ask(port, "thrown", **args)
    wait([future], 2 * _PATIENCE_S)
    return not future.cancel() and future.done() and future.result().reply.get("taken") is True
