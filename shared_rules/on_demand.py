"""Marks a function that a handheld seldom needs, so that it is not kept with its module."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])


def on_demand(function: Function) -> Function:
    """Returns the function as it is. `dicetower flash` compiles a module's marked functions apart.

    They are then loaded when one is called, and dropped with the rest of that phase. Such a
    function cannot use `super`, and should leave no closure behind, which would keep them all.
    """
    return function
