"""Runs an RP2040's processor in C, with rp2040py's memory and slower peripherals around it.

The sources in chip/ are compiled on first use. Both sides keep the time in nanoseconds, and
rp2040py's clock is brought up to the processor's whenever one of its peripherals is touched.
"""

from __future__ import annotations

import ctypes
import hashlib
import math
import platform
import shutil
import struct
import subprocess
from ctypes import CFUNCTYPE, c_char_p, c_uint8, c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from environment import ROOT

if TYPE_CHECKING:
    from collections.abc import Callable

    from rp2040py.rp2040 import RP2040

SOURCES = Path(__file__).with_name("chip")
OPTIONS = ("-std=gnu11", "-O2", "-shared", "-fPIC")
_PC = 15
_Read = CFUNCTYPE(c_uint32, c_uint32, c_uint32)
_Write = CFUNCTYPE(None, c_uint32, c_uint32, c_uint32)
_WriteDisplay = CFUNCTYPE(None, c_void_p, c_uint32)


class Halted(Exception):
    """The program did what a real processor would fault on, or what is not emulated."""


class Chip(ctypes.Structure):
    """The first fields of chip.h's Chip."""

    _fields_ = (
        ("r", c_uint32 * 16),
        *((name, c_uint32) for name in "nzcv"),
        *((name, c_uint64) for name in ("now", "until")),
        *((name, c_uint32) for name in ("lines", "display_bus", "display_address")),
        ("fault", c_char_p),
        *((name, ctypes.POINTER(c_uint8)) for name in ("rom", "flash", "ram")),
        ("read_outside", _Read),
        ("write_outside", _Write),
        ("write_display", _WriteDisplay),
    )


@cache
def library() -> ctypes.CDLL:
    """Loads the compiled sources from .tools, where they are kept by their hash."""
    inputs = [path.read_bytes() for path in sorted(SOURCES.glob("*.[ch]"))]
    inputs.append(repr((OPTIONS, platform.system(), platform.machine())).encode())
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()[:16]
    path = ROOT / ".tools" / f"chip-{digest}.so"
    if not path.exists():
        if not shutil.which("cc"):
            raise SystemExit("The emulated Pico needs GCC or Clang, as `cc` on PATH.")
        path.parent.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:  # Another process may be at it too.
            made = Path(folder) / path.name
            subprocess.run(["cc", *OPTIONS, "-o", made, *sorted(SOURCES.glob("*.c"))], check=True)
            made.replace(path)
    return ctypes.CDLL(str(path))


class Core:
    """Takes the place of `mcu`'s own processor, interrupt controller, timer and divider."""

    def __init__(self, mcu: RP2040) -> None:
        self._mcu = mcu
        self._clock: Any = mcu.clock
        self._library = library()
        self._error: BaseException | None = None
        self._reset_due = False
        self._reads = {1: mcu.read_uint8, 2: mcu.read_uint16, 4: mcu.read_uint32}
        self._writes = {1: mcu.write_uint8, 2: mcu.write_uint16, 4: mcu.write_uint32}
        self.chip = chip = Chip.from_buffer(bytearray(self._library.chip_bytes()))
        rom = bytearray(struct.pack(f"<{len(mcu.bootrom)}I", *mcu.bootrom))
        chip.rom, chip.flash, chip.ram = (
            (c_uint8 * len(memory)).from_buffer(memory) for memory in (rom, mcu.flash, mcu.sram)
        )
        chip.read_outside = _Read(self._callback(self._read))
        chip.write_outside = _Write(self._callback(self._write))
        self.attach_display(0, 0x3C, lambda message: None)
        self._library.chip_reset(ctypes.byref(chip))

    def attach_display(self, bus: int, address: int, take: Callable[[bytes], None]) -> None:
        """Hands each whole message for that I2C address to `take`."""
        self.chip.display_bus, self.chip.display_address = bus, address
        write = self._callback(lambda start, length: take(ctypes.string_at(start, length)))
        self.chip.write_display = _WriteDisplay(write)

    def reset(self) -> None:
        """Resets it before its next instruction. A peripheral may ask for that during one."""
        self._reset_due = True
        self.chip.until = 0

    def run(self, span_ns: int) -> None:
        """Runs for that long, and to the end of the instruction. Raises Halted."""
        chip, pointer = self.chip, ctypes.byref(self.chip)
        end = chip.now + span_ns
        while chip.now < end:
            if self._reset_due:
                self._reset_due = False
                self._library.chip_reset(pointer)
            chip.until = end
            self._follow_peripherals()
            self._library.chip_run(pointer)
            self._clock.tick(chip.now - self._clock.nanos)
            if self._error:
                error, self._error = self._error, None
                raise error
            if chip.fault:
                raise Halted(f"The Pico met {chip.fault.decode()}, before {chip.r[_PC]:#010x}")

    def _read(self, address: int, size: int) -> int:
        return self._reads[size](address)

    def _write(self, address: int, size: int, value: int) -> None:
        self._writes[size](address, value & (1 << 8 * size) - 1)

    def _callback(self, work: Callable[..., int | None]) -> Callable[..., int]:
        """Wraps `work` for C to call. An exception cannot pass through C, so `run` raises it."""
        chip, clock = self.chip, self._clock

        def call(*args: int) -> int:
            try:
                clock.tick(chip.now - clock.nanos)
                result = work(*args)
                self._follow_peripherals()
            except BaseException as error:
                self._error, chip.until = error, 0
                return 0
            return result or 0

        return call

    def _follow_peripherals(self) -> None:
        """Takes over the time that they made it wait, their interrupts and their next alarm."""
        chip, clock = self.chip, self._clock
        chip.now = now = math.ceil(clock.nanos)
        chip.lines = self._mcu.core.pending_interrupts
        if clock.has_scheduled_alarm:
            chip.until = min(chip.until, now + math.ceil(clock.nanos_to_next_alarm))
