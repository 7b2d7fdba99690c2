"""The toolkit's state as it stands, for the GM and for the players."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.campaign.digest import Digest
from dicetower.campaign.values import texts_in
from dicetower.toolkit.state import MARKS, State, moot_ids, state_of
from shared_rules.state.entry import EVERYONE

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign, Logged


class Public(NamedTuple):
    """What the public marks add up to, leaving out the moot ones."""

    state: State
    moot: frozenset[str] = frozenset()
    before_them: frozenset[tuple[Any, ...]] = frozenset()
    texts: frozenset[str] = frozenset()  # Every one in their facts, the facts' names included.
    only_facts: bool = True  # False if one has more, as a later version's may.


def _public_after(marks: list[Logged], start: Public) -> Public:
    before_them = set(start.before_them)
    moot = moot_ids(marks, before_them)
    shown = [it for it in marks if it.entry.audience == EVERYONE and it.entry.id not in moot]
    entries = [each.entry for each in shown]
    return Public(
        state_of(shown, start.state),
        start.moot | moot,
        frozenset(before_them),
        start.texts.union(texts_in([each.params for each in entries])),
        start.only_facts
        and not any(it.actor or it.result or it.changes or it.extra for it in entries),
    )


_STATE = Digest(MARKS, State(), state_of)
_PUBLIC = Digest(MARKS, Public(State()), _public_after)


def current_state(campaign: Campaign) -> State:
    """The GM's, secrets included. It is shared with other callers: only read it."""
    return _STATE.of(campaign)


def public_marks(campaign: Campaign) -> Public:
    """It is shared too. Only a PlayersCampaign can tell whether players may have it."""
    return _PUBLIC.of(campaign)
