"""Runs under MicroPython: logs one entry over and over, and lists what a new start finds.

usage: micropython fill_flash.py IMAGE FREE TIMES < recording

FREE is the most bytes that the firmware is to leave. The entry is the last that the recording
makes. This stops early if the store finds flash short. It prints the entry's size on flash, and
then the id of each copy.
"""

import sys

from flash_chip import Chip, fill, mount
from unix_handheld import Handheld

image, free, times = sys.argv[1:]
mount(Chip(image))
fill(int(free))
handheld = Handheld()
handheld.power_on()
for line in sys.stdin:
    handheld.take(line)

from handheld.storage.history import backwards  # noqa: E402
from shared_rules.state.entry import unpack_entry  # noqa: E402

store = handheld.main["app"]._store
log = store.log
oldest = log.journal.first
model, packed, effects = next(backwards(log.journal, log.journal.end))
for _ in range(int(times)):
    cursor = store.record([(store.sign(unpack_entry(packed)), effects)])
    handheld.main["app"]._context.tidy(True)
    if log.full or log.journal.first != oldest:
        break

handheld.power_on()
handheld.take("boot")
journal = handheld.main["app"]._store.log.journal
print(journal.end - cursor)
for at, packed, _ in backwards(journal, journal.end):
    if at > model:
        print(unpack_entry(packed).id)
