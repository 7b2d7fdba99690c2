"""Lays the firmware out as it goes on a board: compiled, all but main.py.

usage: python3 tools/dev.py run tools/compile_firmware.py FOLDER

A board has too little heap to compile the source itself.
"""

import subprocess
import sys
from pathlib import Path

import mpy_cross  # type: ignore[import-untyped]

from dicetower.firmware_files import firmware_files


def compile_firmware(folder: Path) -> Path:
    for name, source in firmware_files().items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if name == "main.py":
            target.write_bytes(source.read_bytes())
        else:
            # The module's own name is on the heap anyway, which a file name would not be.
            module = name.removesuffix(".py").replace("/", ".")
            args = ["-o", str(target.with_suffix(".mpy")), "-s", module, str(source)]
            subprocess.run([mpy_cross.mpy_cross, *args], check=True)
    return folder


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(f"The firmware is in {compile_firmware(Path(sys.argv[1]))}")
