"""The toolkit's state as it stands, for the GM and for the players."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.campaign.mark_cache import MarkCache
from dicetower.campaign.player_visibility import ROLES, PlayersCampaign
from dicetower.games.critical.toolkit.state import MARKS, State, moot_ids, state_of
from dicetower.user_input import texts_in
from shared_rules.state.entry import EVERYONE

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.db.log import LoggedEntry


class Public(NamedTuple):
    """What the public marks add up to, leaving out the moot ones."""

    state: State
    moot: frozenset[str] = frozenset()
    before_them: frozenset[tuple[Any, ...]] = frozenset()
    texts: frozenset[str] = frozenset()  # Every one in their facts, the facts' names included.
    only_facts: bool = True  # False if one has more, as a later version's may.


def _public_after(marks: list[LoggedEntry], start: Public) -> Public:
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


_STATE = MarkCache(MARKS, State(), state_of)
_PUBLIC = MarkCache(MARKS, Public(State()), _public_after)


def current_state(campaign: Campaign) -> State:
    """The GM's, secrets included. It is shared with other callers: only read it."""
    return _STATE.of(campaign)


def public_marks(campaign: Campaign) -> Public:
    """It is shared too. Only `public_state` can tell whether players may have it."""
    return _PUBLIC.of(campaign)


def public_state(campaign: PlayersCampaign) -> State:
    """What the marks that players may read add up to. Only read it."""
    public = public_marks(campaign.whole)
    # A public mark is withheld only if it names a character, or holds more than its facts.
    if public.only_facts and public.texts.isdisjoint([*campaign.hidden_ids(), *ROLES]):
        return public.state
    return state_of(campaign.marks(*MARKS))
