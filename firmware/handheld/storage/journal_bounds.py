"""Finds where a journal starts and ends, and closes its end off."""

from __future__ import annotations

import os
from struct import unpack_from
from typing import TYPE_CHECKING

from handheld.storage.journal import CHECK, HEAD, HEAD_BYTES, SLOTS, SPAN
from handheld.storage.records import size_of, write_file

if TYPE_CHECKING:
    from handheld.storage.journal import Journal


def find_ends(journal: Journal) -> bool:
    """Sets a journal's first file, end and slots. Returns whether a slot is damaged or missing."""
    first, last, slots = SPAN * SPAN, 0, 0
    # Not listdir: hundreds of names at once would not fit a small heap.
    for found in os.ilistdir(journal.folder):
        name = found[0]
        if name.isdigit():
            first, last = min(first, int(name)), max(last, int(name))
        elif name[0] == "+" and name[1:].isdigit() and int(name[1:]) < SLOTS:
            slots |= 1 << int(name[1:])
    journal.first = min(first, last)
    journal.end = last * SPAN + min(SPAN - 1, max(0, size_of(journal.path(last))))
    return _read_slots(journal, slots)


def _read_slots(journal: Journal, present: int) -> bool:
    """Finds the complete writes in the slots, and returns whether any is damaged.

    A write counts once its last piece is there. `present` has a bit for each slot.
    """
    starts: list[int] = []
    size, damaged = 0, False
    for slot in range(SLOTS):
        content = b""  # A power cut leaves a new file empty.
        if present >> slot & 1:
            with open(journal.slot_path(slot), "rb") as file:
                content = file.read(256)
        head, check = unpack_from(HEAD, content) if len(content) > HEAD_BYTES else (0, -1)
        start = head // 2
        if check != head % CHECK:
            start, damaged = -1, damaged or bool(content)
        elif start < journal.end:
            if journal.slots:
                break  # All the rest are older still.
            start = -1
        size = len(content) - HEAD_BYTES + (size if starts[-1:] == [start] else 0)
        starts.append(start)
        if start >= 0 and not head & 1:
            damaged = damaged or start not in (journal.end, (journal.end // SPAN + 1) * SPAN)
            journal.slots, journal.end = starts[:], start + size
    return damaged


def remove_slots(journal: Journal) -> None:
    """Flushes the slots and deletes their files, which hold old rolls and take up room."""
    journal.flush()
    for slot in range(SLOTS):
        if size_of(journal.slot_path(slot)) >= 0:
            os.remove(journal.slot_path(slot))


def start_file(journal: Journal) -> None:
    """Starts an empty file, which keeps the journal's place if all before it are dropped."""
    remove_slots(journal)
    number = journal.end // SPAN + 1
    write_file(journal.path(number), b"", "ab")
    journal.end = number * SPAN
