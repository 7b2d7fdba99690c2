"""Makes the two files that go on a board: main.py, and everything else compiled into bundle.mpy.

A board has too little heap to compile the source itself, and a Pico W too little flash to give each
module a file. firmware/bundle.py reads what this writes.
"""

from __future__ import annotations

import re
import subprocess
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path, PurePosixPath
from string import ascii_letters
from typing import TYPE_CHECKING, NamedTuple

from dicetower.bridge.wire import UNFLASHED
from dicetower.campaign.files import replacing
from dicetower.firmware_files import firmware_files, installer_source
from dicetower.flash.ownership import BUNDLE, MAIN, stamped
from dicetower.flash.shrink.source import shrink
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from collections.abc import Iterable

_END = b"tower"
_MOUNTED_AT = "/fw"
_INIT = "/__init__.py"
# It is not in main.py itself, which also runs from loose files. It looks at the bundle's end first,
# as importing a module that is cut short can hang MicroPython beyond the reach of Ctrl-C.
_MOUNT = f"""\
try:
    with open("{BUNDLE}", "rb") as file:
        file.seek(-{len(_END)}, 2)
        if file.read() != {_END!r}:
            raise ImportError
    del file
    import bundle

    bundle.mount()
except Exception:
    import sys

    while sys.stdin.readline():
        print("{UNFLASHED.decode()}")
    raise

"""


class Firmware(NamedTuple):
    main: bytes
    pieces: list[bytes]  # Of the bundle: each module, and last the index.
    version: str
    data_format: int  # The newest that it can open.

    @property
    def bundle(self) -> bytes:
        return b"".join(self.pieces)

    @property
    def bytecode(self) -> int:
        return self.pieces[0][1]


def compile_module(module: str, source: str) -> bytes:
    import mpy_cross  # type: ignore[import-untyped]

    with tempfile.TemporaryDirectory() as folder:
        # On Windows, mpy-cross cannot open a path with letters outside the code page.
        (Path(folder) / "module.py").write_bytes(source.encode())
        # The module's own name is on the heap anyway, which a file name would not be.
        command = [mpy_cross.mpy_cross, "-o", "module.mpy", "-s", module, "module.py"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise Refusal(f"mpy-cross cannot compile {module}:\n{cause}")
        return (Path(folder) / "module.mpy").read_bytes()


def bundle_pieces(sources: dict[str, Path], users: tuple[str, ...] = ()) -> list[bytes]:
    """`sources` has each module by the path at which it would be a loose file.

    `users` is the source of any script, beside main.py and the installer's, that imports from it.
    """
    files = firmware_files()
    texts = {_module(name): path.read_text(encoding="utf-8") for name, path in sources.items()}
    folders = _short_folders(sources)
    for folder, short in folders.items():
        texts[folder.replace("/", ".")] += f"__path__ = {_MOUNTED_AT + short!r}\n"
    users += (files[MAIN].read_text(encoding="utf-8"), installer_source("history"))
    shrunk = shrink(texts, users)
    with ThreadPoolExecutor(4) as pool:
        modules = list(pool.map(compile_module, shrunk, shrunk.values()))
    mounter = compile_module("bundle", files["bundle.py"].read_text(encoding="utf-8"))
    offsets: dict[str, int] = {}
    at = len(mounter)
    for name, module in zip(sources, modules, strict=True):
        path = _path_in_bundle(name, folders)
        offsets |= {str(parent): 0 for parent in path.parents} | {str(path): at}
        at += len(module)
    offsets = {listed: offsets[listed] for listed in sorted(offsets, key=_key)}
    keys = b"".join(map(_key, offsets))
    for row, listed in enumerate(offsets):
        if keys.index(_key(listed)) != 4 * row:
            raise ValueError(f"{listed} has the checksum of another path; rename it")
    places = b"".join(offset.to_bytes(4) for offset in offsets.values())
    return [mounter, *modules, keys + places + len(keys).to_bytes(2) + _END]


def _short_folders(sources: Iterable[str]) -> dict[str, str]:
    """The path of each module stays on the heap, so a package says that its own are in /a, say."""
    packages = [name.removesuffix(_INIT) for name in sources if name.endswith(_INIT)]
    return {package: "/" + ascii_letters[number] for number, package in enumerate(packages)}


def _path_in_bundle(name: str, folders: dict[str, str]) -> PurePosixPath:
    """A package is itself looked for in its parent's folder."""
    folder, _, last = name.removesuffix(_INIT).rpartition("/")
    path = PurePosixPath(folders.get(folder, "/"), last + _INIT * name.endswith(_INIT))
    return path.with_suffix(".mpy")


def _module(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _key(path: str) -> bytes:
    return zlib.crc32(path.encode()).to_bytes(4)


def _constant(name: str, pattern: str) -> str:
    """Read from the source, as the laptop never imports the firmware."""
    found = re.search(pattern, firmware_files()[name].read_text(encoding="utf-8"), re.MULTILINE)
    if not found:
        raise ValueError(f"{name} has no line like {pattern}")
    return found[1]


def firmware_version() -> str:
    return _constant("roller/__init__.py", r'^VERSION = "(.+)"')


@cache
def build(users: tuple[str, ...] = ()) -> Firmware:
    sources = firmware_files()
    main = sources.pop(MAIN).read_text(encoding="utf-8")
    del sources["bundle.py"]
    data_format = _constant("roller/store/opening.py", r"^_FORMAT = const\((\d+)\)")
    pieces = bundle_pieces(sources, users)
    return Firmware(stamped(_MOUNT + main), pieces, firmware_version(), int(data_format))


def compile_firmware(folder: Path, users: tuple[str, ...] = ()) -> Path:
    firmware = build(users)
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / BUNDLE) as bundle, replacing(folder / MAIN) as main:
        bundle.write_bytes(firmware.bundle)
        main.write_bytes(firmware.main)
    return folder
