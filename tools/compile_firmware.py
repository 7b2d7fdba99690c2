"""Writes the two files that go on a board, as `dicetower flash --bundle FOLDER` does.

usage: python3 tools/dev.py run tools/compile_firmware.py FOLDER
"""

import sys
from pathlib import Path

from dicetower.bundle.build import compile_firmware

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(f"The firmware is in {compile_firmware(Path(sys.argv[1]))}")
