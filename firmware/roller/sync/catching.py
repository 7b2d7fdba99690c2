"""The messages that bring a smart die's throw to the roll that is waiting on the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.board.display import BRIGHT
from roller.keys import OK
from roller.sync.dispatch import need
from shared_rules.games.smart import fill, missing, throw_key

if TYPE_CHECKING:
    from typing import Any

    from roller.sync.dispatch import Message, Sync

_MOST_DICE = const(24)
_LONGEST_LABEL = const(48)


def _waiting(sync: Sync) -> tuple[Any, str]:
    """The screen and a name for what it waits for, which is empty if it is not waiting."""
    screen: Any = sync.desk.top()
    if screen.cue or not getattr(screen, "throw", None):
        return screen, ""
    return screen, f"{screen.since}/{throw_key(screen.play, screen.throw)}"


def on_wanted(sync: Sync, args: Message) -> Message:
    screen, wait = _waiting(sync)
    if not wait:
        return {}
    dice, play = missing(screen.throw), screen.play
    who = play.params.get("who", [])
    return {
        "wait": wait,
        "age": max(0, sync.board.since(screen.since)),
        "dice": [
            [place, dice[place].kind, dice[place].label[:_LONGEST_LABEL]]
            for place in sorted(dice)[:_MOST_DICE]
        ],
        "who": who if isinstance(who, list) else [who],
        "secret": play.action.secret,
    }


def on_thrown(sync: Sync, args: Message) -> Message:
    meant, place, number = (
        need(args, "wait", str),
        need(args, "place", int),
        need(args, "face", int),
    )
    screen, wait = _waiting(sync)
    if not (wait and wait == meant and fill(screen.play, screen.throw, place, number)):
        return {"taken": False}
    sync.desk.unfinished = screen.play.abandon()
    # The roll goes on from the main loop, where there is stack to open the next screen.
    screen.cue, sync.board.display.level = OK, BRIGHT
    return {"taken": True}
