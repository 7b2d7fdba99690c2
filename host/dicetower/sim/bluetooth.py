"""Simulates MicroPython's `bluetooth`, with the limits of BTstack (Pico W) or NimBLE (ESP32).

This file also runs under MicroPython. `Stack` is the board's side, and `Air` is a laptop's.
"""

from __future__ import annotations

from binascii import unhexlify
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

BTSTACK = "btstack"
NIMBLE = "nimble"
LEAST_MTU = 23
_BUFFERS = 3  # Notifications that the controller holds until the laptop takes them.
_ADVERT_BYTES = 31
_ENOMEM, _ENODEV, _EINVAL, _ENOTCONN, _EALREADY = 12, 19, 22, 107, 114
_CONNECT, _DISCONNECT, _WRITTEN, _UNKNOWN_DISCONNECT, _MTU_EXCHANGED = 1, 2, 3, 8, 21
_WRITABLE = 0x000C


class _Value:
    def __init__(self, uuid: bytes, flags: int) -> None:
        self.uuid = uuid
        self.flags = flags
        self.data = b""
        self.room = 20
        self.append = False


class Air:
    """One board's radio as a laptop sees it: its advert, connections and notifications."""

    def __init__(self, flavour: str) -> None:
        if flavour not in (BTSTACK, NIMBLE):
            raise ValueError("no such Bluetooth stack: " + flavour)
        self.flavour = flavour
        self.failure = 0  # An error number, for a radio that will not start or advertise.
        self.active = False
        self.starts = 0
        self.handler: Callable[[int, tuple[Any, ...]], None] | None = None
        self.service = b""
        self.values: dict[int, _Value] = {}
        self.adverts: tuple[bytes, bytes] | None = None  # The advert and its scan response.
        self.preferred_mtu = LEAST_MTU
        self.mtus: dict[int, int] = {}  # By connection.
        self.owners: dict[int, object] = {}  # Who made each, since handles are used again.
        self.closing: list[int] = []  # The board has hung up, which takes a moment.
        self.queued: list[tuple[int, int, bytes]] = []

    def advertised(self) -> tuple[bytes, bytes] | None:
        """Returns the advert and scan response. BTstack sends none during its one connection."""
        return None if self.mtus and self.flavour == BTSTACK else self.adverts

    def interrupt(self, event: int, *data: Any) -> None:
        try:
            if self.handler:
                self.handler(event, data)
        except Exception:
            self.handler = None

    def connect(self, owner: object) -> int:
        if not self.advertised():
            raise OSError(_ENOTCONN)
        # Each stack uses its handles again, and NimBLE's can be 0.
        connection = 64 if self.flavour == BTSTACK else min({0, 1, 2} - set(self.mtus))
        if self.flavour == NIMBLE:
            self.adverts = None
        self.mtus[connection], self.owners[connection] = LEAST_MTU, owner
        self.interrupt(_CONNECT, connection, 0, memoryview(bytes(6)))
        return connection

    def exchange_mtu(self, connection: int, mtu: int) -> int:
        self.mtus[connection] = mtu = min(mtu, self.preferred_mtu)
        self.interrupt(_MTU_EXCHANGED, connection, mtu)
        return mtu

    def disconnect(self, connection: int) -> None:
        if self.mtus.pop(connection, 0):
            del self.owners[connection]
            self.closing = [each for each in self.closing if each != connection]
            self.queued = [each for each in self.queued if each[0] != connection]
            self.interrupt(_DISCONNECT, connection, 255, memoryview(bytes(6)))

    def shut_down(self) -> None:
        """Ends every connection, and forgets the services and the advert."""
        for connection in list(self.mtus):
            self.disconnect(connection)
        self.active, self.preferred_mtu = False, LEAST_MTU
        self.service, self.values, self.adverts = b"", {}, None

    def settle(self) -> bool:
        """Ends the connections that the board has hung up, and says whether there were any."""
        closing = self.closing
        for connection in closing:
            self.disconnect(connection)
        return bool(closing)

    def inlet(self) -> int:
        return min(handle for handle, value in self.values.items() if value.flags & _WRITABLE)

    def write(self, connection: int, handle: int, data: bytes) -> None:
        """Writes to a characteristic, silently dropping what overflows packet or buffer."""
        value = self.values[handle]
        data = data[: self.mtus[connection] - 3]
        value.data = ((value.data if value.append else b"") + data)[: value.room]
        self.interrupt(_WRITTEN, connection, handle)

    def take(self) -> list[tuple[int, int, bytes]]:
        """Removes one connection event's notifications, each as connection, handle and bytes."""
        taken, self.queued = self.queued[:_BUFFERS], self.queued[_BUFFERS:]
        return taken


class Stack:
    """Stands for both the `bluetooth` module and its one BLE object."""

    def __init__(self, air: Air) -> None:
        self._air = air

    def BLE(self) -> Stack:  # noqa: N802
        return self

    def UUID(self, text: str) -> bytes:  # noqa: N802
        return bytes(reversed(unhexlify(text.replace("-", ""))))

    def _on(self) -> Air:
        if not self._air.active:
            raise OSError(_ENODEV)
        return self._air

    def active(self, on: bool | None = None) -> bool:
        """Starts or stops the radio. If it is running already, only NimBLE starts over."""
        air = self._air
        if on is not None:
            if air.failure:
                raise OSError(air.failure)
            if air.active and (not on or air.flavour == NIMBLE):
                air.shut_down()
            if on and not air.active:
                air.active, air.starts = True, air.starts + 1
        return air.active

    def config(self, gap_name: str, mtu: int) -> None:
        self._on().preferred_mtu = mtu

    def irq(self, handler: Callable[[int, tuple[Any, ...]], None]) -> None:
        self._air.handler = handler

    def gatts_register_services(self, services: Any) -> tuple[tuple[int, ...], ...]:
        air = self._on()
        ((air.service, characteristics),) = services
        first = 9 if air.flavour == BTSTACK else 16
        air.values = {first + 2 * at: _Value(*each) for at, each in enumerate(characteristics)}
        return (tuple(sorted(air.values)),)

    def gatts_set_buffer(self, handle: int, room: int, append: bool = False) -> None:
        value = self._on().values[handle]
        value.data, value.room, value.append = b"", room, append

    def gatts_read(self, handle: int) -> bytes:
        value = self._on().values[handle]
        data = value.data
        if value.append:
            value.data = b""
        return data

    def gatts_notify(self, connection: int, handle: int, data: bytes) -> None:
        """Queues a notification.

        With a full controller, NimBLE refuses and BTstack queues anyway.
        """
        air = self._on()
        if connection not in air.mtus or handle not in air.values:
            raise OSError(_ENOTCONN if air.flavour == NIMBLE else _EINVAL)
        if air.flavour == NIMBLE and len(air.queued) >= _BUFFERS:
            raise OSError(_ENOMEM)
        air.queued.append((connection, handle, bytes(data[: air.mtus[connection] - 3])))

    def gap_advertise(self, interval_us: int | None, data: bytes, *, resp_data: bytes) -> None:
        air = self._on()
        if interval_us is None:
            air.adverts = None
        elif air.failure or max(len(data), len(resp_data)) > _ADVERT_BYTES:
            raise OSError(air.failure or -18)
        else:
            air.adverts = bytes(data), bytes(resp_data)

    def gap_disconnect(self, connection: int) -> bool:
        air = self._on()
        if connection in air.closing and air.flavour == NIMBLE:
            raise OSError(_EALREADY)
        if connection in air.mtus:
            air.closing.append(connection)
        elif air.flavour == BTSTACK:  # It reports the end of a connection that it does not have.
            air.interrupt(_UNKNOWN_DISCONNECT, connection, 255, memoryview(bytes(6)))
        return connection in air.mtus or air.flavour == BTSTACK
