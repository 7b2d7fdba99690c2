"""Opens the user's current campaign for one command."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING

from dicetower.campaign import shelf
from dicetower.campaign.database import data_folder, has_database, open_database
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.campaign.campaign import Campaign


@contextmanager
def current_campaign() -> Iterator[Campaign]:
    """Refuses if there is none, and then leaves no empty database behind."""
    folder = data_folder()
    if not has_database(folder):
        raise Refusal(shelf.NO_CAMPAIGN)
    with open_database(folder) as database:
        yield shelf.require_current(database)
