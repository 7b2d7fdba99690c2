"""A lock on a file, which ends with its process however that ends."""

import sys
from typing import IO


def take_lock(file: IO[str]) -> bool:
    """Tries to lock a file, and returns whether it could. Closing the file releases the lock."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file.fileno(), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
