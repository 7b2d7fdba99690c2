"""Opens the user's current campaign for one command."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING

from dicetower.campaign import catalog
from dicetower.db.database import data_folder

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.campaign.campaign import Campaign


@contextmanager
def current_campaign() -> Iterator[Campaign]:
    with catalog.open_existing(data_folder()) as database:
        yield catalog.require_current(database)
