"""The errors that several layers of the host raise and catch."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.errors import Refusal

if TYPE_CHECKING:
    from pathlib import Path


class NotFound(Refusal):
    """The request names something that is not there."""


class StaleRequest(Refusal):
    """The request was made for a state that has since changed."""


class StorageError(Exception):
    """The database cannot be read or written. The message says why."""


class Damaged(StorageError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"cannot use {path}: {cause}. Run `dicetower repair`, which keeps all that can "
            "still be read and deletes nothing"
        )


class DiskFull(StorageError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"the disk is full, so nothing was saved. Make room on the disk that holds {folder} "
            "and try again; what was saved earlier is safe"
        )


class TooNew(StorageError):
    def __init__(self, version: int, known: int) -> None:
        super().__init__(
            f"your campaigns are in format {version} and this dicetower reads up to {known}: "
            "update dicetower"
        )
