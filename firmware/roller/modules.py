"""Loads code when it is needed and lets go of it again, since code takes heap."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any


def load_module(name: str) -> Any:
    __import__(name)
    return sys.modules[name]


def drop_modules(package: str, keep: tuple[str, ...] = ()) -> None:
    """Forgets a package's modules, except those named."""
    for name in list(sys.modules):
        parent, _, last = name.rpartition(".")
        if parent == package and last not in keep:
            del sys.modules[name]
            if hasattr(sys.modules[package], last):
                delattr(sys.modules[package], last)
