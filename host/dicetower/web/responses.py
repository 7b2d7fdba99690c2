"""Reads campaigns into what the routes and the event stream send."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dicetower.campaign import catalog
from dicetower.campaign.campaign import game_of
from dicetower.campaign.entry_json import Reporter
from dicetower.campaign.sheet_conversion import fields_of, write_sheet
from dicetower.db.handheld_notices import open_notices
from dicetower.game_hooks import game_modules
from dicetower.merge import conflict_rows
from dicetower.play.conflicts import open_conflicts
from dicetower.web import file_routes, library_routes
from dicetower.web.menus import state_of_play
from dicetower.web.models import CampaignInfo, LogPage, Party, Sheet
from dicetower.web.roll_steps import unfinished
from shared_rules.errors import Refusal
from shared_rules.state.sheets import SHARED, seated

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.database import Database

SHARED_ID = "shared"  # The table's own id for that sheet is empty, which a URL cannot carry.
PAGE_ENTRIES = 30


def campaign_info(campaign: Campaign) -> CampaignInfo:
    current = campaign.id == campaign.database.setting("current")
    return CampaignInfo(id=campaign.id, name=campaign.name, game=campaign.game, current=current)


def party_of(campaign: Campaign) -> Party:
    game = game_of(campaign).name
    with campaign.database.reading():
        table, position = campaign.table(), campaign.position()
    shared, *characters = (
        Sheet(
            id=subject or SHARED_ID,
            values=write_sheet(table[subject], fields_of(game, subject), table),
        )
        for subject in (SHARED, *seated(table))
    )
    return Party(position=position, shared=shared, characters=characters)


def log_page(campaign: Campaign, before: int | None = None, limit: int = PAGE_ENTRIES) -> LogPage:
    with campaign.database.reading():
        end = campaign.position() + 1
        end = end if before is None else min(before, end)
        after = max(0, end - 1 - limit)
        reporter = Reporter(campaign)
        entries = [reporter.report(logged) for logged in campaign.log(after, end, newest=True)]
    return LogPage(entries=entries, more=after > 0)


def overview(database: Database) -> dict[str, Any]:
    """Returns all that the page shows of the database, read in one transaction."""
    with database.reading():
        view: dict[str, Any] = {
            "campaigns": [campaign_info(each).model_dump() for each in catalog.campaigns(database)],
            "notices": [notice._asdict() for notice in open_notices(database)],
            "conflicts_elsewhere": _conflicts_elsewhere(database),
        }
        if campaign := catalog.current(database):
            try:
                view["party"] = party_of(campaign).model_dump()
                view["log"] = log_page(campaign).model_dump()
                view["conflicts"] = [each.as_json() for each in open_conflicts(campaign)]
                view["play"] = state_of_play(campaign) | {"roll": unfinished(campaign)}
                view |= file_routes.overview(campaign) | library_routes.overview(campaign)
                own_routes = game_modules("dicetower.web.games").get(campaign.game)
                if own_overview := getattr(own_routes, "overview", None):
                    view |= own_overview(campaign)
            except Refusal as refusal:
                view["problem"] = str(refusal)  # The other campaigns are still on offer.
    return view


def _conflicts_elsewhere(database: Database) -> list[dict[str, Any]]:
    """Counts the open conflicts of each campaign but the current one."""
    current = database.setting("current")
    return [
        {"id": campaign.id, "name": campaign.name, "count": count}
        for campaign in catalog.campaigns(database)
        # The first test is one indexed query, where the second reads all the sheets.
        if campaign.id != current
        and conflict_rows.unsettled(campaign)
        and (count := len(open_conflicts(campaign)))
    ]
