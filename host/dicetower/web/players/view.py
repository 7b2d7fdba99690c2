"""Builds all that the players' page shows, reading only from a PlayersCampaign."""

from __future__ import annotations

from hashlib import sha256
from itertools import islice
from typing import TYPE_CHECKING, Any

from dicetower.campaign import catalog
from dicetower.campaign.campaign import game_of
from dicetower.campaign.player_visibility import PlayersCampaign, PlayersReporter
from dicetower.game_hooks import hooks_for
from dicetower.play.actions import what_next
from dicetower.web.players.cards import card_of
from shared_rules.engine.definitions import load
from shared_rules.state.sheets import SHARED, is_foe, present, seated

if TYPE_CHECKING:
    from dicetower.db.database import Database
    from dicetower.db.log import LoggedEntry
    from shared_rules.state.sheets import Table

_ENTRIES = 20
_SEARCHED = 1000  # A long run of secrets must not hold up the next roll.
# No id and no position: their gaps would count the GM's secret rolls.
_TOLD = ("action", "text", "title", "verdict", "why", "changed", "outcome", "dice", "flags")
_STANDING = ("undone", "revealed", "received")


def players_view(database: Database) -> dict[str, Any]:
    with database.reading():
        current = catalog.current(database)
        return _view(PlayersCampaign(current)) if current else {"campaign": None}


def _view(campaign: PlayersCampaign) -> dict[str, Any]:
    game, table = game_of(campaign), campaign.table()
    hooks = hooks_for(game.name)
    party = [each for each in seated(table) if not is_foe(table[each])]
    foes = [each for each in present(table) if is_foe(table[each])]
    return {
        "campaign": {"name": campaign.name, "game": load(f"games.{game.name}.about").TITLE},
        "shared": hooks.players_shared(table[SHARED]),
        "party": [card_of(game, table, each) for each in party],
        "foes": [card_of(game, table, each) for each in foes],
        "fight": what_next(campaign).get("fight"),
        "toolkit": hooks.players_toolkit(campaign, table),
        "log": _log(campaign, table, {*party, *foes}),
    }


def _log(campaign: PlayersCampaign, table: Table, on_show: set[str]) -> list[dict[str, Any]]:
    reporter = PlayersReporter(campaign)
    listed = (
        each for each in campaign.recent_entries(_SEARCHED) if _is_listed(each, table, on_show)
    )
    return [_entry(reporter.report(each)) for each in islice(listed, _ENTRIES)]


def _is_listed(logged: LoggedEntry, table: Table, on_show: set[str]) -> bool:
    """Whether the players' log lists an entry. It leaves out undos and the GM's preparation."""
    entry = logged.entry
    if entry.target() or entry.action in ("import", "gap", "mark-die"):
        return False
    subjects = {subject for subject, *_ in logged.effects}
    foes = {subject for subject in subjects if is_foe(table.get(subject, {}))}
    if entry.action == "edit":
        return not foes and subjects <= {SHARED, *on_show}
    return bool(entry.dice) or foes <= on_show


def _entry(report: dict[str, Any]) -> dict[str, Any]:
    key = sha256(report["id"].encode()).hexdigest()[:12]
    return {"key": key} | {name: report[name] for name in (*_TOLD, *_STANDING) if name in report}
