"""Plays an episode's Healing, which is the game's own `heal` for every PC at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.campaign.sheet_conversion import ids_by_name
from dicetower.errors import StaleRequest
from dicetower.play.actions import play_action
from dicetower.user_input import read_character
from shared_rules.errors import Refusal
from shared_rules.state.sheets import is_player

if TYPE_CHECKING:
    from dicetower.games.critical.toolkit.edit_context import EditContext
    from dicetower.games.critical.toolkit.request_models import Healing


def heal_party(context: EditContext, healing: Healing) -> None:
    table = context.table
    pcs = {name: each for name, each in ids_by_name(table).items() if is_player(table[each])}
    for name, wounds in healing.was.items():
        if table[read_character(name, pcs, "was")].get("wounds", 0) != wounds:
            raise StaleRequest(f"{name}'s Wounds have changed meanwhile")
    chosen = {read_character(name, pcs, "statuses"): it for name, it in healing.statuses.items()}
    plays = []
    for name, subject in pcs.items():
        statuses = chosen.get(subject, [])
        if len(statuses) > healing.cards:
            raise Refusal(f"statuses: {len(statuses)} for {name}, who may remove {healing.cards}")
        wounds = min(healing.cards - len(statuses), table[subject].get("wounds", 0))
        # `heal` takes one Status and then Wounds, so most PCs need a single entry.
        plays += [{"who": name, "amount": "1", "status": status} for status in statuses[1:]]
        if statuses:
            plays.append({"who": name, "amount": str(1 + wounds), "status": statuses[0]})
        elif wounds:
            plays.append({"who": name, "amount": str(wounds)})
    if not plays:
        raise Refusal("no PC has a Wound, and no Status is chosen")
    for given in plays:
        play_action(context.campaign, "heal", given, None)
