"""What flashing needs of whoever is watching it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager


class Unfinished(Exception):
    """It failed after the board had begun to change. The message says how that is mended."""


class Prompts(Protocol):
    def say(self, line: str) -> None: ...

    def warn(self, text: str) -> None: ...

    def require_consent(self, warning: str) -> None:
        """Raises a Refusal without it."""

    def progress(self, title: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
        """Gives a function that advances the bar."""
