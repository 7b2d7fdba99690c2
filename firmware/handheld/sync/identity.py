"""The messages about the handheld itself: whose it is, and its charge."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.sync.dispatch import Declined, need
from shared_rules.protocol.identity import MOST_CHARACTERS, MOST_LETTERS, ROLES, is_code

if TYPE_CHECKING:
    from handheld.sync.dispatch import Message
    from handheld.sync.session import Session


def on_assign(session: Session, args: Message) -> None:
    kinds = (("name", str), ("role", str), ("characters", list), ("code", str), ("gauge", bool))
    given = {name: need(args, name, kind) for name, kind in kinds}
    ids = [each for each in given["characters"] if type(each) is str and len(each) < 9]
    if given["role"] not in ROLES or not 0 < len(given["name"]) <= MOST_LETTERS:
        raise Declined("bad", "no such role, or not a name")
    if ids[:MOST_CHARACTERS] != given["characters"]:
        raise Declined("bad", "not a list of characters")
    if (given["code"] or given["role"] == "shared") and not is_code(given["code"]):
        raise Declined("bad", "not a code")
    session.store.assign(given)


def on_battery(session: Session, args: Message) -> Message:
    return {
        "percent": session.context.board.battery() if session.store.identity.get("gauge") else None
    }
