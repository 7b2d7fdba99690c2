"""The players' view while it is shared on the LAN."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dicetower.web.players.feed import Feed
    from dicetower.web.players.link import Link


class Sharing(NamedTuple):
    link: Link
    feed: Feed
