"""Reads what a board is and what it holds, with firmware/installer/survey.py."""

from __future__ import annotations

import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from dicetower.bridge.requests import LinkError
from dicetower.bundle.our_files import BUNDLE, LOOSE_FOLDERS, MAIN
from dicetower.firmware_files import installer_source
from dicetower.flash.mpremote import run_scripts
from shared_rules.protocol.packing import unpack

SETTINGS = "board.json"
SETTINGS_BYTES = 2048  # The firmware reads no longer one.
DATA = "data"
CAMPAIGNS = "data/campaigns"
STORED = ("data/settings", "data/spare")
_READ_BYTES = {MAIN: 4096, SETTINGS: SETTINGS_BYTES, BUNDLE: 1024} | dict.fromkeys(STORED, 4352)


@dataclass
class BoardInfo:
    machine: str = ""
    interpreter: str = ""
    version: tuple[int, ...] = ()
    bytecode: int = 0
    block_bytes: int = 0  # 0 if it has no filesystem.
    free_bytes: int = 0
    sizes: dict[str, int] = field(default_factory=dict)
    starts: dict[str, bytes] = field(default_factory=dict)
    bundle_hash: bytes = b""

    def whole(self, path: str) -> bytes | None:
        """Returns a file's content, or None if it is missing, a folder, or too long to be read."""
        start = self.starts.get(path)
        return start if start is not None and len(start) == self.sizes.get(path) else None

    def stored_settings(self) -> dict[str, dict[str, Any]]:
        """Returns the handheld's settings and their spare copy, by path, if readable."""
        found = {path: _settings(self.starts.get(path, b"")) for path in STORED}
        return {path: value for path, value in found.items() if value}

    def data_format(self) -> int:
        """Returns the format of the stored rolls, or 0 if there are none or damage hides it."""
        numbers = [each.get("format") for each in self.stored_settings().values()]
        return max((number for number in numbers if isinstance(number, int)), default=0)


def _settings(record: bytes) -> dict[str, Any]:
    end = 4 + int.from_bytes(record[2:4])
    if record[end : end + 4] == zlib.crc32(record[:end]).to_bytes(4):
        with suppress(ValueError):
            if isinstance(value := unpack(record[4:end]), dict):
                return value
    return {}


def read_board_info(port: str, patience_s: float) -> BoardInfo:
    calls = ["report_system()", f"report_files({LOOSE_FOLDERS!r})", f"report_hash({BUNDLE!r})"]
    calls += [f"report_size({CAMPAIGNS!r})"]
    calls += [f"report_start({path!r}, {most})" for path, most in _READ_BYTES.items()]
    lines = run_scripts(port, [installer_source("survey"), "\n".join(calls)], patience_s)
    try:
        return _read(lines)
    except (ValueError, KeyError):
        raise LinkError("what it says of itself is garbled: try another cable") from None


def _read(lines: list[str]) -> BoardInfo:
    info, reading = BoardInfo(), ""
    for line in lines:
        if not line.startswith("fact "):
            continue  # An ESP32 logs to the same port.
        _, kind, encoded, *words = line.split()
        data = bytes.fromhex(encoded[1:])
        text = data.decode(errors="replace")
        match kind, [int(word) for word in words]:
            case "machine", []:
                info.machine = text
            case "version", numbers:
                info.interpreter, info.version = text, tuple(numbers)
            case "bytecode", [number]:
                info.bytecode = number
            case "room", [block_bytes, free_bytes]:
                info.block_bytes, info.free_bytes = block_bytes, free_bytes
            case "file", [size]:
                info.sizes[text] = size
            case "start", []:
                reading, info.starts[text] = text, b""
            case "data", []:
                info.starts[reading] += data
            case "hash", []:
                info.bundle_hash = data
            case _:
                raise ValueError(line)
    return info
