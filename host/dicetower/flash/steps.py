"""Writes the scripts that change a board's files, using firmware/installer/drafts.py.

Each is small enough for any board to compile. Names go into them only as `ascii` quotes them.
"""

from __future__ import annotations

from base64 import b64encode
from hashlib import sha256
from textwrap import indent
from typing import TYPE_CHECKING, NamedTuple

from dicetower.bundle.our_files import FOLDER

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

BUNDLE_DRAFT = "dicetower.new"  # firmware/bundle.py removes one that is left behind.
SMALL_DRAFT = "dicetower.tmp"
_LINE_BYTES = 768
_SCRIPT_BYTES = 6 * _LINE_BYTES
_COPY_BYTES = 32 * 1024
_REMOVALS = 20


class Step(NamedTuple):
    script: str
    sent_bytes: int = 0


def rename(old: str, new: str) -> Step:
    return Step(f"os.rename({old!a}, {new!a})")


def make_folder(path: str) -> Step:
    return Step(f"os.mkdir({path!a})")


def remove(paths: list[str], sizes: dict[str, int]) -> Iterator[Step]:
    lines = [f"os.{'rmdir' if sizes[path] == FOLDER else 'remove'}({path!a})" for path in paths]
    for at in range(0, len(lines), _REMOVALS):
        yield Step("\n".join(lines[at : at + _REMOVALS]))


def draft(path: str, content: bytes) -> Iterator[Step]:
    """Sends the content to a draft file, and has the board read it back."""
    yield Step(f"draft = Draft({path!a})")
    for start in range(0, len(content), _SCRIPT_BYTES):
        part = content[start : start + _SCRIPT_BYTES]
        lines = (part[at : at + _LINE_BYTES] for at in range(0, len(part), _LINE_BYTES))
        yield Step("\n".join(f"draft.add({b64encode(line)!a})" for line in lines), len(part))
    yield Step(f"draft.close()\ndraft.verify({sha256(content).hexdigest().encode()!a})")


def write(path: str, content: bytes) -> Iterator[Step]:
    yield from draft(SMALL_DRAFT, content)
    yield rename(SMALL_DRAFT, path)


def if_there_is_room(steps: Iterable[Step]) -> Step:
    script = indent("\n".join(step.script for step in steps), "    ")
    return Step(f"try:\n{script}\nexcept OSError:\n    pass")


def duplicate(path: str, size: int, copy: str) -> Iterator[Step]:
    yield Step(f"draft = Draft({SMALL_DRAFT!a})")
    for start in range(0, size, _COPY_BYTES):
        yield Step(f"draft.copy({path!a}, {start}, {min(_COPY_BYTES, size - start)})")
    yield Step(f"draft.close()\ndraft.verify(hash_of({path!a}))")
    yield rename(SMALL_DRAFT, copy)
