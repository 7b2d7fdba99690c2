"""Caches the toolkit's current state, for the GM and for the players."""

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
    with_players: frozenset[tuple[Any, ...]] = frozenset()
    texts: frozenset[str] = frozenset()  # Every one in their facts, the facts' names included.
    only_facts: bool = True  # False if one has more, as a later version's may.


def _public_after(marks: list[LoggedEntry], start: Public) -> Public:
    with_players = set(start.with_players)
    moot = moot_ids(marks, with_players)
    shown = [it for it in marks if it.entry.audience == EVERYONE and it.entry.id not in moot]
    entries = [each.entry for each in shown]
    return Public(
        state_of(shown, start.state),
        start.moot | moot,
        frozenset(with_players),
        start.texts.union(texts_in([each.params for each in entries])),
        start.only_facts
        and not any(it.actor or it.result or it.changes or it.extra for it in entries),
    )


_STATE = MarkCache(MARKS, State(), state_of)
_PUBLIC = MarkCache(MARKS, Public(State()), _public_after)


def current_state(campaign: Campaign) -> State:
    """Returns the GM's state, secrets included. It is cached, so do not change it."""
    return _STATE.of(campaign)


def public_marks(campaign: Campaign) -> Public:
    """Returns the cached sum of the public marks. Use `public_state` for what players may see."""
    return _PUBLIC.of(campaign)


def public_state(campaign: PlayersCampaign) -> State:
    """Returns the state from the marks that players may read. It is cached, so do not change it."""
    public = public_marks(campaign.whole)
    # A public mark is withheld only if it names a character, or holds more than its facts.
    if public.only_facts and public.texts.isdisjoint([*campaign.hidden_ids(), *ROLES]):
        return public.state
    return state_of(campaign.marks(*MARKS))
