"""A lock on a file, which ends with its process however that ends."""

import sys
import time
from typing import IO


def wait_for_lock(file: IO[str]) -> bool:
    """Takes the lock, waiting a moment in case its holder is only checking whether it is free."""
    for _ in range(10):
        if take_lock(file):
            return True
        time.sleep(0.02)
    return False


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
