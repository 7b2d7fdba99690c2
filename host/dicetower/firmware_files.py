"""Where the files that go on a handheld are, in a checkout and in an installed wheel alike."""

from pathlib import Path

import shared_rules


def firmware_files() -> dict[str, Path]:
    """Each file, by its path on the board."""
    package = Path(__file__).resolve().parent
    firmware = package / "_firmware"
    if not firmware.is_dir():
        firmware = package.parent.parent / "firmware"
    rules = Path(shared_rules.__file__).parent
    return {
        path.relative_to(root).as_posix(): path
        for folder, root in ((firmware, firmware), (rules, rules.parent))
        for path in sorted(folder.rglob("*.py"))
    }
