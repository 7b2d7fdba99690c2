"""The command that shows a secret roll to the players."""

from typing import Annotated

import typer

from dicetower.campaign import reveals
from dicetower.campaign.campaign import Campaign
from dicetower.campaign.entry_json import Reporter
from dicetower.cli.current_campaign import current_campaign
from dicetower.cli.output import say_result
from dicetower.cli.play import AsJson
from dicetower.user_input import quote
from shared_rules.errors import Refusal

_HELP = "Its number in `dicetower log`, or its id. Without it, the newest that is still secret."


def reveal(
    entry: Annotated[str | None, typer.Argument(help=_HELP)] = None, as_json: AsJson = False
) -> None:
    """Show a secret roll to the players. `dicetower undo` hides it again."""
    with current_campaign() as campaign:
        mark = reveals.reveal(campaign, None if entry is None else _id_of(campaign, entry))
        say_result(Reporter(campaign).report(mark), as_json)


def _id_of(campaign: Campaign, word: str) -> str:
    if campaign.find(word):
        return word
    position = int(word) if word.isdecimal() and len(word) < 12 else 0
    if logged := next(campaign.log(position - 1, position + 1), None):
        return logged.entry.id
    raise Refusal(f"{campaign.name} has no entry {quote(word)}; `dicetower log` lists them")
