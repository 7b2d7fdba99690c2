"""`dicetower dice`: finds smart dice, and gives them to players."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from dicetower.cli.output import say, say_json, say_table, warn
from dicetower.cli.play import AsJson
from dicetower.db.database import data_folder, open_database
from dicetower.user_input import quote
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from dicetower.db.database import Database
    from dicetower.smart_dice.listing import SmartDie
    from dicetower.smart_dice.pixels import Advert
    from dicetower.smart_dice.registry import DieSettings, StoredDie

Name = Annotated[str, typer.Argument(help="Its name or its id.")]
Whose = Annotated[
    str | None,
    typer.Option("--for", help="A player's characters, with commas between; '' for the table."),
]
Size = Annotated[str | None, typer.Option(help="Such as d20, for a die that does not know.")]
SEARCH_S = 5.0
_WAKE = "Shake it awake, and close any app that is connected to it"


def commands() -> typer.Typer:
    app = typer.Typer()
    app.callback(invoke_without_command=True)(list_)
    for command in (find, add):
        app.command()(command)
    app.command("set")(set_)
    app.command()(forget)
    return app


def list_(context: typer.Context, as_json: AsJson = False) -> None:
    """List the smart dice. `serve` connects to them, and they fill the rolls that wait."""
    if context.invoked_subcommand:
        return
    from dicetower.bridge.running_server import ask_tracker
    from dicetower.smart_dice.listing import Listing, stored_dice

    if served := ask_tracker(data_folder(), "GET", "/api/dice"):
        dice = Listing.model_validate(served).dice
    else:
        with open_database(data_folder()) as database:
            dice = stored_dice(database)
    if as_json:
        say_json([each.model_dump() for each in dice])
    elif dice:
        say_table([("Name", "Id", "Size", "Whose", "Link", "Battery"), *map(_row, dice)])
    else:
        say("No smart die has been added yet. `dicetower dice find` looks for them.")


def _whose(die: "SmartDie") -> str:
    return ", ".join(die.characters) or "the table"


def _row(die: "SmartDie") -> tuple[str, ...]:
    link = "connected" if die.connected else "away"
    battery = "-" if die.battery is None else f"{die.battery}%"
    return die.name, die.id, die.size or "?", _whose(die), link, battery


def _search() -> "tuple[list[Advert], str]":
    """Returns the dice in range, and the reason if there is no Bluetooth."""
    from dicetower.bridge.radio import Radio
    from dicetower.smart_dice.connections import Links

    with Radio() as radio:
        links = Links(radio, lambda *_: None)
        links.search(SEARCH_S)
        cause = ""
        while links.searching() and not (cause := radio.cause()):
            time.sleep(0.02)
    return list(links.found.values()), cause


def find(as_json: AsJson = False) -> None:
    """Look for Pixels dice that are awake and not connected."""
    found, cause = _search()
    if cause and as_json:
        warn(cause)
    if as_json:
        say_json([{"id": each.id, "name": each.name} for each in found])
    elif found:
        say_table([("Name", "Id"), *((each.name, each.id) for each in found)])
    else:
        say(f"{cause}." if cause else f"No die was found. {_WAKE}.")


def add(die: Name, characters: Whose = None, size: Size = None) -> None:
    """Have the tracker connect to a die that is in range."""
    from dicetower.smart_dice import registry

    found, cause = _search()
    if (die_id := registry.id_called(found, die)) is None:
        # A die that is connected does not advertise.
        with open_database(data_folder()) as database:
            if registry.id_called(registry.everything(database), die):
                raise Refusal(f"{quote(die)} has been added already; `dice set` changes it")
        raise Refusal(cause or f"no die called {quote(die)} was found. {_WAKE}")
    advert = next(each for each in found if each.id == die_id)
    with open_database(data_folder()) as database, database.writing():
        line = _describe(database, registry.add(database, advert, _settings(characters, size)))
    say(f"{line} It connects while `dicetower serve` runs.")


def set_(die: Name, characters: Whose = None, size: Size = None) -> None:
    """Give a die to a player, or say which size it is."""
    from dicetower.smart_dice import registry

    if characters is None and size is None:
        raise Refusal("say what to set: --for or --size")
    with open_database(data_folder()) as database, database.writing():
        line = _describe(
            database,
            registry.configure(database, _stored(database, die), _settings(characters, size)),
        )
    say(line)


def forget(die: Name) -> None:
    """Stop connecting to a die. Its throws stay in the log."""
    from dicetower.smart_dice import registry

    with open_database(data_folder()) as database, database.writing():
        stored = _stored(database, die)
        registry.forget(database, stored.id)
    say(f"Forgot {stored.name}.")


def _settings(characters: str | None, size: str | None) -> "DieSettings":
    from dicetower.smart_dice.registry import DieSettings

    names = None if characters is None else [x for x in characters.split(",") if x.strip()]
    return DieSettings(characters=names, size=size)


def _stored(database: "Database", name: str) -> "StoredDie":
    from dicetower.smart_dice import registry

    dice = registry.everything(database)
    if stored := registry.by_id(database, registry.id_called(dice, name) or ""):
        return stored
    names = ", ".join(each.name for each in dice)
    advice = f"there are: {names}" if names else "add it with `dicetower dice add`"
    raise Refusal(f"no die is called {quote(name)}; {advice}")


def _describe(database: "Database", stored: "StoredDie") -> str:
    from dicetower.smart_dice.listing import stored_dice

    (die,) = (each for each in stored_dice(database) if each.id == stored.id)
    return f"{die.name}{f' ({die.size})' if die.size else ''} is for {_whose(die)}."
