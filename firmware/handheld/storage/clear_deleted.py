"""Removes the files of a campaign that has been deleted."""

import os

from micropython import const

from handheld.storage.records import size_of

DELETED = "data/campaigns/-"  # A campaign's folder, while its files are being removed.
_NAMES_AT_ONCE = const(16)  # Hundreds would not fit a small heap.


def clear_deleted() -> None:
    """Removes a deleted campaign's files. It also runs at boot, in case of a power cut."""
    while size_of(DELETED) >= 0:
        names: list[str] = []
        for found in os.ilistdir(DELETED):
            if len(names) < _NAMES_AT_ONCE:
                names.append(found[0])
        for name in names:
            os.remove(DELETED + "/" + name)
        if not names:
            os.rmdir(DELETED)
