"""Serial ports, through pyserial."""

from __future__ import annotations

import errno
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import serial
from serial.tools import list_ports

from dicetower.bridge.wire import LinkError
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterator

# MicroPython's own, on an RP2 and an ESP32-S3. Other boards share their USB ids with 3D
# printers and the like, so they are opened only when the user names them.
_USB_IDS = {(0x2E8A, 0x0005), (0x303A, 0x4001)}
_CAUSES = {
    errno.ENOENT: "there is no such port",
    errno.EACCES: "permission denied (on Linux, join the group dialout or uucp and log in again)",
    errno.EBUSY: "another program has it open",
    errno.EAGAIN: "another program has it open",
}


def discover() -> list[str]:
    return sorted(port.device for port in list_ports.comports() if (port.vid, port.pid) in _USB_IDS)


def _unopened(name: str) -> serial.Serial:
    # RTS and DTR keep pyserial's defaults: setting them first can reset an ESP32.
    try:
        return serial.serial_for_url(
            name, 115_200, timeout=0.015, write_timeout=2, exclusive=True, do_not_open=True
        )
    except (ValueError, serial.SerialException) as error:
        raise Refusal(f"{name} is not a port: {error}") from None


def check_name(name: str) -> None:
    _unopened(name)


class SerialStream:
    def __init__(self, port: serial.Serial) -> None:
        self._port = port

    def write(self, data: bytes) -> None:
        with _losing():
            self._port.write(data)

    def read(self) -> bytes:
        with _losing():
            data = self._port.read(1)
            while data and len(data) < 4096 and (waiting := self._port.in_waiting):
                data += self._port.read(waiting)
            return data


@contextmanager
def _losing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LinkError("the connection was lost") from error


@contextmanager
def open_port(name: str) -> Iterator[SerialStream]:
    port = _unopened(name)
    try:
        port.open()
    except (OSError, ValueError) as error:
        cause = _CAUSES.get(getattr(error, "errno", 0), str(error).rpartition(f"{name}: ")[2])
        raise LinkError(f"cannot open it: {cause}") from error
    try:
        yield SerialStream(port)
    finally:
        with suppress(OSError):
            port.close()
