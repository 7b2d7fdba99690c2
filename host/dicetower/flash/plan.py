"""Plans the steps from what a board holds to the new firmware.

After any of them, main.py is either part of a whole version or the notice that it needs flashing.
"""

from __future__ import annotations

from hashlib import sha256
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from dicetower.bundle.our_files import BUNDLE, FOLDER, MAIN, is_our_bundle, is_our_main, stale_paths
from dicetower.flash import steps
from dicetower.flash.board_info import DATA
from dicetower.flash.steps import BUNDLE_DRAFT, SMALL_DRAFT, Step
from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from dicetower.bundle.build import Firmware
    from dicetower.flash.board_info import BoardInfo

_RESERVE_BYTES = 40 * 1024  # With less than this free, the firmware gives up history.
_UNDISTURBED_BYTES = 80 * 1024  # With less than this it warns, so a draft must leave that much.
# For the small files' drafts, and for the firmware to start and make room for itself.
_WORKING_BYTES = 16 * 1024
_INLINE_BYTES = 512  # littlefs gives a file this small no block.
_SHADOWS = ("bundle", "bundle.py")  # `import bundle` would find these first.


class Plan(NamedTuple):
    steps: list[Step]
    stale: list[str]


class Room(NamedTuple):
    """The bytes of flash that are free at each stage of an update."""

    free: int  # Before it.
    beside: int  # With it beside the old firmware.
    after: int  # With the old firmware gone.

    @property
    def lacking(self) -> int:
        return max(0, _WORKING_BYTES - self.after)

    @property
    def costs_history(self) -> bool:
        return self.after < min(self.free, _RESERVE_BYTES)


def in_the_way(info: BoardInfo) -> dict[str, str]:
    """Returns the files that are not ours and have to move, with their new names."""
    for name in (MAIN, BUNDLE_DRAFT, SMALL_DRAFT):
        if info.sizes.get(name) == FOLDER:
            raise Refusal(f"it has a folder called {name}: rename or remove that with mpremote")
    return {name: _free_name(name, info.sizes) for name in _foreign(info)}


def _leftovers(info: BoardInfo) -> list[str]:
    return [name for name in (BUNDLE_DRAFT, SMALL_DRAFT) if name in info.sizes]


def _old_firmware(info: BoardInfo) -> list[str]:
    ours = BUNDLE in info.sizes and BUNDLE not in _foreign(info)
    return [BUNDLE] * ours + stale_paths(info.sizes)


def room_for(info: BoardInfo, firmware: Firmware) -> Room | None:
    """Works out the free flash around the update, or returns None if it has this bundle already."""
    if info.bundle_hash == sha256(firmware.bundle).digest():
        return None

    def taken(paths: list[str]) -> int:
        return sum(_on_flash(info.sizes[path], info.block_bytes) for path in paths)

    copied = [MAIN] if MAIN in _foreign(info) else []
    free = info.free_bytes + taken(_leftovers(info)) - taken(copied)
    beside = free - _on_flash(len(firmware.bundle), info.block_bytes)
    return Room(free, beside, beside + taken(_old_firmware(info)))


def make_plan(
    info: BoardInfo, firmware: Firmware, notice: bytes, settings: dict[str, bytes]
) -> Plan:
    """Plans the update. `settings` has the contents of the settings files to write, by path."""
    sizes, kept, room = info.sizes, in_the_way(info), room_for(info, firmware)
    stale, new_main = stale_paths(sizes), info.whole(MAIN) != firmware.main
    stand_in = [*steps.write(MAIN, notice)]
    stand_in += [steps.rename(name, copy) for name, copy in kept.items() if name != MAIN]
    switch = [steps.rename(BUNDLE_DRAFT, BUNDLE)] if room else []
    last = [*steps.remove(stale, sizes)]

    todo = [*steps.remove(_leftovers(info), sizes)]
    if MAIN in kept:
        todo += steps.duplicate(MAIN, sizes[MAIN], kept[MAIN])
    if room and (room.beside < _UNDISTURBED_BYTES or MAIN not in sizes):
        clear = [*steps.remove(_old_firmware(info), sizes)]
        if room.free < _WORKING_BYTES:
            # If even the notice does not fit, the old main.py speaks for itself for a moment.
            todo += [steps.if_there_is_room(steps.write(MAIN, notice)), *clear, *stand_in]
        else:
            todo += stand_in + clear
        todo += steps.draft(BUNDLE_DRAFT, firmware.bundle)
        new_main, last = True, []
    else:
        if room:
            todo += steps.draft(BUNDLE_DRAFT, firmware.bundle)
        # Two renames are not one, and a main.py must not meet another version's bundle.
        if kept or (room and new_main):
            todo += stand_in
            new_main = True
    # Before the switch, so that the new firmware never starts a radio that it has no room for.
    if DATA not in sizes and any(path.startswith(DATA + "/") for path in settings):
        todo.append(steps.make_folder(DATA))
    for path, content in settings.items():
        todo += steps.write(path, content)
    todo += switch
    if new_main:
        todo += steps.write(MAIN, firmware.main)
    return Plan(todo + last, stale)


def _foreign(info: BoardInfo) -> list[str]:
    found = [name for name in _SHADOWS if name in info.sizes]
    if BUNDLE in info.sizes and not is_our_bundle(info.starts.get(BUNDLE, b"a folder")):
        found.append(BUNDLE)
    main = info.whole(MAIN)
    if MAIN in info.sizes and (main is None or not is_our_main(main)):
        found.insert(0, MAIN)
    return found


def _free_name(name: str, sizes: dict[str, int]) -> str:
    used = {path.lower() for path in sizes}  # FAT ignores case.
    names = (f"{name}.bak{number if number > 1 else ''}" for number in count(1))
    return next(copy for copy in names if copy not in used)


def _on_flash(size: int, block_bytes: int) -> int:
    if size == FOLDER:
        return block_bytes
    # Each of littlefs's blocks also holds two pointers, on average.
    return 0 if size <= _INLINE_BYTES else -(-size // (block_bytes - 8)) * block_bytes
