"""Scripts that change a board's files, in terms of firmware/installer/drafts.py.

Each is small enough for any board to compile. Names go into them only as `ascii` quotes them.
"""

from __future__ import annotations

from base64 import b64encode
from hashlib import sha256
from textwrap import indent
from typing import TYPE_CHECKING, NamedTuple

from dicetower.bundle.our_files import BUNDLE, FOLDER
from dicetower.flash.board_info import HASH_BYTES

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


def write(path: str, content: bytes) -> Iterator[Step]:
    yield Step(f"draft = Draft({SMALL_DRAFT!a})")
    yield from _send(content)
    yield _verify(content)
    yield rename(SMALL_DRAFT, path)


def if_there_is_room(steps: Iterable[Step]) -> Step:
    script = indent("\n".join(step.script for step in steps), "    ")
    return Step(f"try:\n{script}\nexcept OSError:\n    pass")


def duplicate(path: str, size: int, copy: str) -> Iterator[Step]:
    yield Step(f"draft = Draft({SMALL_DRAFT!a})")
    yield from _copy(path, 0, size)
    yield Step(f"draft.close()\ndraft.verify(hash_of({path!a}))")
    yield rename(SMALL_DRAFT, copy)


def piece_hash(piece: bytes) -> bytes:
    return sha256(piece).digest()[:HASH_BYTES]


def draft_bundle(pieces: list[bytes], there: list[tuple[bytes, int, int]]) -> Iterator[Step]:
    """Modules that the board's own bundle has are copied from that, and the rest are sent."""
    places = {digest: offset for digest, offset, _ in there}
    runs: list[tuple[int | None, bytes]] = []
    for piece in pieces:
        offset = places.get(piece_hash(piece))
        start, run = runs[-1] if runs else (-1, b"")
        if offset == (None if start is None else start + len(run)):
            runs[-1] = start, run + piece
        else:
            runs.append((offset, piece))
    yield Step(f"draft = Draft({BUNDLE_DRAFT!a})")
    for start, run in runs:
        yield from _send(run) if start is None else _copy(BUNDLE, start, len(run))
    yield _verify(b"".join(pieces))


def _send(content: bytes) -> Iterator[Step]:
    for start in range(0, len(content), _SCRIPT_BYTES):
        part = content[start : start + _SCRIPT_BYTES]
        lines = (part[at : at + _LINE_BYTES] for at in range(0, len(part), _LINE_BYTES))
        yield Step("\n".join(f"draft.add({b64encode(line)!a})" for line in lines), len(part))


def _copy(path: str, start: int, size: int) -> Iterator[Step]:
    for done in range(0, size, _COPY_BYTES):
        yield Step(f"draft.copy({path!a}, {start + done}, {min(_COPY_BYTES, size - done)})")


def _verify(content: bytes) -> Step:
    return Step(f"draft.close()\ndraft.verify({sha256(content).hexdigest().encode()!a})")
