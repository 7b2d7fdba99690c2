"""The messages that bring a smart die's throw to the roll that is waiting on the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.drivers.display import BRIGHT
from handheld.keys import OK
from handheld.sync.dispatch import need
from shared_rules.engine.smart_dice import fill, missing, throw_key

if TYPE_CHECKING:
    from typing import Any

    from handheld.sync.dispatch import Message
    from handheld.sync.session import Session

_MOST_DICE = const(24)
_LONGEST_LABEL = const(48)


def _waiting(session: Session) -> tuple[Any, str]:
    """Returns the screen's `asking` and a name for that wait, which is empty if nothing waits."""
    asking = session.context.screens.stack[-1].asking
    if session.context.cue or not asking:
        return (None, None, 0), ""
    play, throw, since = asking
    return asking, f"{since}/{throw_key(play, throw)}"


def on_wanted(session: Session, args: Message) -> Message:
    (play, throw, since), wait = _waiting(session)
    if not wait:
        return {}
    dice, who = missing(throw), play.params.get("who", [])
    return {
        "wait": wait,
        "age": max(0, session.context.board.since(since)),
        "dice": [
            [place, dice[place].kind, dice[place].label[:_LONGEST_LABEL]]
            for place in sorted(dice)[:_MOST_DICE]
        ],
        "who": who if isinstance(who, list) else [who],
        "secret": play.secret,
    }


def on_thrown(session: Session, args: Message) -> Message:
    meant, place, number = (
        need(args, "wait", str),
        need(args, "place", int),
        need(args, "face", int),
    )
    (play, throw, _), wait = _waiting(session)
    if not (wait and wait == meant and fill(play, throw, place, number)):
        return {"taken": False}
    session.context.unfinished = play.abandon()
    # The roll goes on from the main loop, where there is stack to open the next screen.
    session.context.cue, session.context.board.display.level = OK, BRIGHT
    return {"taken": True}
