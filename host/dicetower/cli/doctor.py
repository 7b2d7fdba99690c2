"""`dicetower doctor`."""

from typing import Annotated

import typer

from dicetower.cli.output import say


def doctor(
    port: Annotated[
        str | None, typer.Option(help="Also ask at this serial device or pyserial URL.")
    ] = None,
    no_bluetooth: Annotated[
        bool, typer.Option("--no-bluetooth", help="Leave the adapter alone.")
    ] = False,
) -> None:
    """Explain ports, permissions, Bluetooth, versions and errors. It changes nothing."""
    from dicetower.db.database import data_folder
    from dicetower.flash.doctor import examine

    for title, findings in examine(data_folder(), port, bluetooth=not no_bluetooth):
        say(title)
        for finding in findings:
            for line in finding.splitlines():
                say(f"  {line}")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Tracker and handhelds")(doctor)
