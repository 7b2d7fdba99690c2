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


def _expire(draft: PendingChanges, who: str, span: str) -> None:
    """Removes the cards that end with this span.

    Those that end with the next are put back, marked as ending with the one that now begins.
    """
    sheet = draft.table[who]
    expire(draft, who, span)
    for field in ("statuses", "equipment"):
        for card in sheet.get(field, ()):
            text = card["effect"]["expires"].lower() if lasts(card) == span else ""
            # "Until the next scene" is over when this one is.
            if "next" in text and ("end" in text or "until" not in text):
                draft.change(
                    "put", who, field, dict(card, effect=dict(card["effect"], expires=span))
                )


def _close(draft: PendingChanges) -> None:
    end_fight(draft, GAME)
    for who in seated(draft.table):
        sheet = draft.table[who]
        draft.set(who, "help", None)
        _expire(draft, who, "scene")
        if not has_card(sheet):
            if not able(sheet) and "exhausted" in sheet["conditions"] and "until" not in sheet:
                draft.set(who, "until", read(draft.table, SHARED, "episode", 1) + 1)
            # Even if they are not out here: the hit may be on another device.
            draft.change("take", who, "conditions", "out")
        elif is_foe(sheet) and not able(sheet):
            draft.set(who, "in_scene", False)


def _end_scene(draft: PendingChanges, params: Params) -> dict[str, Any]:
    scene = read(draft.table, SHARED, "scene", 1)
    _close(draft)
    draft.set(SHARED, "scene", scene + 1)
    return {"scene": scene}


def _end_episode(draft: PendingChanges, params: Params) -> dict[str, Any]:
    episode = read(draft.table, SHARED, "episode", 1)
    _close(draft)
    for who in seated(draft.table):
        sheet = draft.table[who]
        _expire(draft, who, "episode")
        if sheet.get("until", episode) <= episode:
            draft.set(who, "until", None)
            if "exhausted" in sheet.get("conditions", ()):
                draft.change("take", who, "conditions", "exhausted")
    draft.set(SHARED, "scene", None)
    draft.set(SHARED, "episode", episode + 1)
    facts = {"episode": episode}
    if episode == 0 and _players(draft.table) and not read(draft.table, SHARED, "started"):
        facts["hero"] = _deal_tokens(draft)
    return facts


def _players(table: Table) -> int:
    return len([each for each in seated(table) if is_player(table[each])])


def _deal_tokens(draft: PendingChanges) -> int:
    count = max(1, min(3, 5 - _players(draft.table)))
    held = read(draft.table, SHARED, "hero_tokens", 0)
    # Set and not added, so that a season that is started on two devices starts once.
    draft.set(SHARED, "hero_tokens", min(MAX_TOKENS, held + count))
    draft.set(SHARED, "started", True)
    if held + count > MAX_TOKENS:
        draft.flags.append("token_lost")
    return count


def _start(draft: PendingChanges, params: Params) -> dict[str, Any]:
    episode = read(draft.table, SHARED, "episode", 1)
    if episode > 1 or read(draft.table, SHARED, "started"):
        raise Refusal("the season has already started")
    if params.get("intro"):
        draft.set(SHARED, "episode", 0)
        return {}
    if not _players(draft.table):
        raise Refusal("the starting Hero tokens go by the number of PCs, and there are none")
    return _end_episode(draft, params) if episode == 0 else {"hero": _deal_tokens(draft)}


def _tell(entry: Entry, table: Table) -> ResultText:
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
    Action("end-scene", (), diceless(_end_scene), _tell, dice=False),
    Action("end-episode", (), diceless(_end_episode), _tell, dice=False),
    Action("start-season", _INTRO, diceless(_start), _tell, dice=False),
)
