"""`dicetower fairness`."""

from typing import Annotated

import typer

from dicetower.cli.current_campaign import current_campaign
from dicetower.cli.output import say, say_json
from dicetower.cli.play import AsJson

_TESTING = (
    "To test one real die, choose Handheld, then Test a die, on a handheld. "
    "Press back twice to finish, and sync."
)


def fairness(
    everything: Annotated[
        bool, typer.Option("--each", help="Draw each player's histogram too.")
    ] = False,
    players: Annotated[
        bool, typer.Option("--players", help="Leave out the GM's secret dice.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Say whether the campaign's dice look fair, by size, source and player."""
    from dicetower.stats.fairness.chart import chart
    from dicetower.stats.fairness.report import report

    with current_campaign() as campaign:
        rows = report(campaign, players=players)
    if as_json:
        say_json(rows)
    elif not rows:
        aside = ", leaving out the GM's secret ones" if players else ""
        say(f"{campaign.name} has no dice to judge yet{aside}.")
        say(_TESTING)
    else:
        for line in chart(rows, everything=everything):
            say(line)
