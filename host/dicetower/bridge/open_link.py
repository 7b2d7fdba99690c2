"""Opens a link by its name, which is a serial port's or `ble:` and a board's id."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from dicetower.bridge import ports, radio_keys
from dicetower.bridge.requests import LinkError, Wire

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.bridge.radio import Radio
    from dicetower.bridge.requests import Stream
    from dicetower.db.database import Database

_RADIO = "ble:"
SEARCH_S = 4.0


def is_radio(name: str) -> bool:
    return name.startswith(_RADIO)


class _ProvedWire(Wire):
    """A wire that accepts a hello only from the board whose key was proved.

    Otherwise one approved board could claim to be another, and get that one's role.
    """

    def __init__(self, stream: Stream, chip: str) -> None:
        super().__init__(stream)
        self._chip = chip

    def call(self, verb: str, **args: Any) -> dict[str, Any]:
        reply = super().call(verb, **args)
        if verb == "hello" and reply.get("chip") != self._chip:
            raise LinkError("it claims to be another handheld than the one that was approved")
        return reply


@contextmanager
def open_link(name: str, database: Database, radio: Radio | None) -> Iterator[Wire]:
    """Opens a wire to a handheld. Over Bluetooth, both ends first prove that they hold the key."""
    if radio and is_radio(name):
        with radio.open(name) as stream:
            chip = name.removeprefix(_RADIO)
            wire = _ProvedWire(stream, chip)
            radio_keys.admit(wire, database, chip)
            yield wire
    else:
        with ports.open_port(name) as port:
            yield Wire(port)
