"""The command that loads and prints Electric Bastionland's Scars table."""

from pathlib import Path
from typing import Annotated, Any

import typer

from dicetower.cli.current_campaign import current_campaign
from dicetower.cli.output import say, say_json
from dicetower.cli.play import AsJson
from dicetower.games.bastionland.scar_file import load_scars, read_scar_file, scars_of
from shared_rules.errors import Refusal


def scars(
    file: Annotated[
        str | None,
        typer.Argument(help="CSV or JSON, with number, name and perhaps text, dice and raises."),
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the table.")] = False,
    as_json: AsJson = False,
) -> None:
    """Load your book's Scars table into a Bastionland campaign. With no file, print it."""
    if clear and file is not None:
        raise Refusal("scars takes a file or --clear, not both")
    with current_campaign() as campaign:
        table = scars_of(campaign)
        if clear or file is not None:
            table = [] if file is None else read_scar_file(Path(file))
            load_scars(campaign, table)
        name = campaign.name
    if as_json:
        say_json(table)
    elif not table:
        say(f"{name} has no Scars table. `dicetower scars FILE` loads one from your own book.")
    else:
        if file is not None:
            say(f"Loaded into {name}:")
        for scar in table:
            say(_line(scar))


def _line(scar: dict[str, Any]) -> str:
    text = f": {scar['text']}" if "text" in scar else ""
    roll = f" ({scar['dice']} for max {scar.get('raises', 'hp').upper()})" if "dice" in scar else ""
    return f"{scar['number']:>3}  {scar['name']}{text}{roll}"
