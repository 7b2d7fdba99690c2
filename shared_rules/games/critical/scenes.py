"""Scenes, episodes and the start of a season. With no number set, it is the first of each."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.engine.definitions import FLAG, ONCE, Action, Param
from shared_rules.engine.fight import end_fight
from shared_rules.engine.pending_changes import diceless
from shared_rules.engine.result_text import ResultText
from shared_rules.errors import Refusal
from shared_rules.games.critical.apply_damage import expire, lasts
from shared_rules.games.critical.dice import MAX_TOKENS
from shared_rules.games.critical.game import GAME, able, has_card
from shared_rules.state.sheets import SHARED, is_foe, is_player, read, seated

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.engine.pending_changes import PendingChanges
    from shared_rules.engine.play import Params
    from shared_rules.state.entry import Entry
    from shared_rules.state.sheets import Table


def _expire(pending: PendingChanges, who: str, span: str) -> None:
    """Removes the cards that end with this span.

    Those that end with the next are put back, marked as ending with the one that now begins.
    """
    sheet = pending.table[who]
    expire(pending, who, span)
    for field in ("statuses", "equipment"):
        for card in sheet.get(field, ()):
            text = card["effect"]["expires"].lower() if lasts(card) == span else ""
            # "Until the next scene" is over when this one is.
            if "next" in text and ("end" in text or "until" not in text):
                pending.change(
                    "put", who, field, dict(card, effect=dict(card["effect"], expires=span))
                )


def _close(pending: PendingChanges) -> None:
    end_fight(pending, GAME)
    for who in seated(pending.table):
        sheet = pending.table[who]
        pending.set(who, "help", None)
        _expire(pending, who, "scene")
        if not has_card(sheet):
            if not able(sheet) and "exhausted" in sheet["conditions"] and "until" not in sheet:
                pending.set(who, "until", read(pending.table, SHARED, "episode", 1) + 1)
            # Even if they are not out here: the hit may be on another device.
            pending.change("take", who, "conditions", "out")
        elif is_foe(sheet) and not able(sheet):
            pending.set(who, "in_scene", False)


def _end_scene(pending: PendingChanges, params: Params) -> dict[str, Any]:
    scene = read(pending.table, SHARED, "scene", 1)
    _close(pending)
    pending.set(SHARED, "scene", scene + 1)
    return {"scene": scene}


def _end_episode(pending: PendingChanges, params: Params) -> dict[str, Any]:
    episode = read(pending.table, SHARED, "episode", 1)
    _close(pending)
    for who in seated(pending.table):
        sheet = pending.table[who]
        _expire(pending, who, "episode")
        if sheet.get("until", episode) <= episode:
            pending.set(who, "until", None)
            if "exhausted" in sheet.get("conditions", ()):
                pending.change("take", who, "conditions", "exhausted")
    pending.set(SHARED, "scene", None)
    pending.set(SHARED, "episode", episode + 1)
    facts = {"episode": episode}
    if episode == 0 and _players(pending.table) and not read(pending.table, SHARED, "started"):
        facts["hero"] = _deal_tokens(pending)
    return facts


def _players(table: Table) -> int:
    return len([each for each in seated(table) if is_player(table[each])])


def _deal_tokens(pending: PendingChanges) -> int:
    count = max(1, min(3, 5 - _players(pending.table)))
    held = read(pending.table, SHARED, "hero_tokens", 0)
    # Set and not added, so that a season that is started on two devices starts once.
    pending.set(SHARED, "hero_tokens", min(MAX_TOKENS, held + count))
    pending.set(SHARED, "started", True)
    if held + count > MAX_TOKENS:
        pending.flags.append("token_lost")
    return count


def _start(pending: PendingChanges, params: Params) -> dict[str, Any]:
    episode = read(pending.table, SHARED, "episode", 1)
    if episode > 1 or read(pending.table, SHARED, "started"):
        raise Refusal("the season has already started")
    if params.get("intro"):
        pending.set(SHARED, "episode", 0)
        return {}
    if not _players(pending.table):
        raise Refusal("the starting Hero tokens go by the number of PCs, and there are none")
    return _end_episode(pending, params) if episode == 0 else {"hero": _deal_tokens(pending)}


def _describe(entry: Entry, table: Table) -> ResultText:
    result, why = entry.result, []
    if "hero" in result:
        why = ["Starting Hero tokens: " + str(result["hero"])]
        why += ["The pool holds only 4"] * ("flags" in result)
    if entry.action == "start-season":
        return ResultText(
            "Episode 1" if why else "Episode 0", "Begun", why or ["Skills add no bonus"]
        )
    if "scene" in result:
        return ResultText("Scene " + str(result["scene"]), "Scene over", why)
    return ResultText("Episode " + str(result["episode"]), "Episode over", why)


_INTRO = (Param("intro", FLAG, "Episode 0", when=ONCE),)
ACTIONS = (
    Action("end-scene", (), diceless(_end_scene), _describe, dice=False),
    Action("end-episode", (), diceless(_end_episode), _describe, dice=False),
    Action("start-season", _INTRO, diceless(_start), _describe, dice=False),
)
