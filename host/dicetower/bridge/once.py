"""`dicetower sync`: one sync, and a few lines about it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.bridge import ports
from dicetower.bridge.conversation import Conversation, NeedsConsent
from dicetower.bridge.hello import greet
from dicetower.bridge.wire import Declined, LinkError, Wire
from dicetower.campaign import notices, shelf
from dicetower.campaign.database import has_database, open_database
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from dicetower.campaign.database import Database

_NOT_FOUND = "no handheld was found on USB: plug one in, or name its port with --port"


def sync_once(folder: Path, port: str | None, *, move: bool) -> Iterator[str]:
    names = ports.discover() if port is None else [port]
    if not has_database(folder) and not any(map(_has_own_campaign, names)):
        raise Refusal(shelf.NO_CAMPAIGN)
    with open_database(folder) as database:
        problems = [] if names else [_NOT_FOUND]
        for name in names:
            try:
                yield from _sync(database, name, move)
            except NeedsConsent as refusal:
                advice = "Add --move to give it this laptop's current party. No roll is lost"
                problems.append(f"{name}: {refusal}. {advice}")
            except (LinkError, Declined, Refusal) as error:
                problems.append(f"{name}: {error}")
        if problems:
            raise Refusal("\n".join(problems))


def _has_own_campaign(port: str) -> bool:
    try:
        with ports.open_port(port) as stream:
            hello = greet(Wire(stream))
    except (LinkError, Declined, Refusal):
        return False
    return bool(hello.campaign) and not hello.position


def _sync(database: Database, port: str, move: bool) -> Iterator[str]:
    known = {notice.id for notice in notices.open_notices(database)}
    with ports.open_port(port) as stream:
        conversation = Conversation(Wire(stream), database)
        campaign = conversation.sync(move=move)
        conversation.bye()
    name = conversation.hello.name if conversation.hello else port
    count = conversation.tally["received"]
    entries = "1 new entry" if count == 1 else f"{count} new entries"
    if conversation.tally["adopted"]:
        yield f"{campaign.name} was started on {name}, and is now a campaign here too."
    yield f"{name} is in step with {campaign.name}: {entries} received."
    if left := conversation.tally["left_behind"]:
        yield f"Entries that it keeps for the campaign that it left: {left}."
    if campaign.id != (current := shelf.require_current(database)).id:
        yield f"The current campaign is {current.name}. To take the handheld there, add --move."
    for notice in notices.open_notices(database):
        if notice.id not in known:
            yield f"{notice.title}:\n{notice.detail}"
