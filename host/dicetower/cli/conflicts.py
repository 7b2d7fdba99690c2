"""The command that lists and settles what devices did to the same thing while apart."""

import re
from typing import Annotated

import typer

from dicetower.cli.current_campaign import current_campaign
from dicetower.cli.output import say, say_json
from dicetower.cli.play import AsJson
from dicetower.play.conflicts import open_conflicts, settle, settle_all
from dicetower.user_input import quote
from shared_rules.errors import Refusal


def conflicts(
    settled: Annotated[
        list[str] | None,
        typer.Option("--settle", metavar="N|all", help="Take one off the list, or all of them."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List what needs the GM's eye after devices have played apart."""
    words = [word.strip().lower() for word in settled or ()]
    for word in words:
        if not re.fullmatch("all|[0-9]{1,18}", word):
            raise Refusal(f"--settle takes a conflict's number or all, not {quote(word)}")
    numbers = {int(word) for word in words if word != "all"}
    with current_campaign() as campaign:
        count = len(numbers)
        if words:
            with campaign.database.writing():
                for number in sorted(numbers):
                    settle(campaign, number)
                count += settle_all(campaign) if "all" in words else 0
        found = open_conflicts(campaign)
    if as_json:
        say_json([conflict.as_json() for conflict in found])
        return
    if words:
        say(f"Settled {count}.")
    for conflict in found:
        say(f"{conflict.id:>4}  {conflict.title}")
        for line in filter(None, (*conflict.sides, conflict.now)):
            say(f"        {line}")
    if found:
        say("`dicetower conflicts --settle N` takes one off the list. The tracker also has fixes.")
    else:
        say(f"{campaign.name} has nothing to settle.")
