"""A stream of bytes over Bluetooth LE, to one laptop at a time. See docs/reference/bluetooth.md.

It suits both of MicroPython's stacks: BTstack on a Pico W, and NimBLE on an ESP32.
"""

from __future__ import annotations

from hashlib import sha256
from typing import TYPE_CHECKING

import bluetooth
from micropython import const

from shared_rules.on_demand import on_demand

if TYPE_CHECKING:
    from typing import Any

_UUID = const("d1ce000%d-6a3f-4b8e-9c57-2f41e07b93a6")
_WRITE = const(0x000C)  # With or without a response.
_NOTIFY = const(0x0010)
_CONNECT = const(1)
_DISCONNECT = const(2)
_WRITTEN = const(3)
_UNKNOWN_DISCONNECT = const(8)  # What BTstack says if it has forgotten which side it was.
_MTU_EXCHANGED = const(21)
_ENOMEM = const(12)
_MTU = const(247)
_LEAST_PIECE = const(20)
_INBOX_BYTES = const(512)  # A frame and its repeat.
_OUTBOX_BYTES = const(280)  # A frame and a nudge.
_ADVERT_US = const(250_000)


class Radio:
    @on_demand
    def __init__(self, chip: str) -> None:
        self.sent = 0  # Bytes, on this connection.
        self.connected = False
        self._ble: Any = bluetooth.BLE()
        self._outbox = b""
        self._advert = b""  # The one that is on the air.
        self._changes_seen = 0
        # The interrupt sets these.
        self._changes = 0
        self._peer = self._second = -1
        self._piece = _LEAST_PIECE
        self._written = False

        ble = self._ble
        if not ble.active():  # Asked a second time, NimBLE would shut down and start again.
            ble.active(True)
        ble.config(gap_name="dicetower", mtu=_MTU)
        service, inlet, outlet = [bluetooth.UUID(_UUID % part) for part in (1, 2, 3)]
        layout = ((service, ((inlet, _WRITE), (outlet, _NOTIFY))),)
        self._inlet, self._outlet = ble.gatts_register_services(layout)[0]
        # Otherwise each write is cut to 20 bytes, and replaces the one before it.
        ble.gatts_set_buffer(self._inlet, _INBOX_BYTES, True)
        self._handler = self._note
        ble.irq(self._handler)
        # All but the last of an advert's 31 bytes: flags, the service, and which chip this is.
        head = b"\x02\x01\x06\x11\x07" + bytes(service) + b"\x09\xff\xff\xff"  # type: ignore[call-overload]
        head += sha256(chip.encode()).digest()[:5]
        self._adverts = head + b"\0", head + b"\1"

    def _note(self, event: int, data: Any) -> None:
        """Handles the stack's interrupt.

        It allocates nothing, as one exception would unregister it.
        """
        if event == _WRITTEN:
            self._written = True
        elif event == _MTU_EXCHANGED:
            self._piece = data[1] - 3
        elif event == _CONNECT:
            self._changes += 1
            if self._peer < 0:
                self._peer = data[0]
            else:
                self._second = data[0]
        elif event == _DISCONNECT or event == _UNKNOWN_DISCONNECT:  # noqa: SIM109
            self._changes += 1
            self._piece = _LEAST_PIECE  # Not on connecting, which can be told after the MTU.
            if data[0] == self._peer:
                self._peer, self._second = self._second, -1
            elif data[0] == self._second:
                self._second = -1

    def changed(self) -> bool:
        """Returns whether a connection has begun or ended, and if so empties the buffers."""
        self._ble.irq(self._handler)  # An event that found the stack full has removed it.
        if self._changes_seen == self._changes:
            return False
        self._changes_seen = self._changes
        self.connected = self._peer >= 0
        self.sent, self._outbox = 0, b""
        self._ble.gatts_read(self._inlet)
        self._advert = b"?"  # NimBLE has stopped, and BTstack starts again by itself.
        if self._second >= 0:
            self.hang_up()  # Their writes would share one buffer, and so one's proof.
        return True

    def advertise(self, wanted: bool, pairing: bool) -> None:
        advert = self._adverts[pairing] if wanted and self._peer < 0 else b""
        if advert != self._advert:
            interval_us = _ADVERT_US if advert else None
            self._ble.gap_advertise(interval_us, advert, resp_data=b"\x0a\x09dicetower")
            self._advert = advert

    def hang_up(self) -> None:
        self.connected, self._outbox = False, b""
        for peer in (self._second, self._peer):
            if peer >= 0:
                try:
                    self._ble.gap_disconnect(peer)
                except OSError:
                    pass  # It is going already.

    def read(self) -> bytes:
        if not (self._written and self.connected):
            return b""
        self._written = False
        data: bytes = self._ble.gatts_read(self._inlet)
        return data if self._changes_seen == self._changes else b""

    def write(self, data: bytes) -> None:
        """Queues a frame. One that does not fit is dropped whole, and the laptop asks again."""
        if self.connected and len(self._outbox) + len(data) <= _OUTBOX_BYTES:
            self._outbox += data

    def flush(self) -> None:
        """Sends what the stack will take. The rest waits for the next call."""
        while self._outbox and self._changes_seen == self._changes:
            piece = self._outbox[: self._piece]
            try:
                self._ble.gatts_notify(self._peer, self._outlet, piece)
            except OSError as error:
                if error.args[0] != _ENOMEM:
                    self.hang_up()
                return
            self._outbox = self._outbox[len(piece) :]
            self.sent += len(piece)
