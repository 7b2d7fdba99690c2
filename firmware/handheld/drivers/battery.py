"""Estimates a lithium cell's charge from its voltage, read through two equal resistors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import machine
from micropython import const

if TYPE_CHECKING:
    from typing import Any

# A resting cell's millivolts at 0, 25, 50, 75 and 100 percent, roughly.
_QUARTERS_MV = const((3300, 3730, 3830, 3980, 4200))


def percent(pin: int) -> int:
    adc: Any = machine.ADC(machine.Pin(pin))
    if hasattr(adc, "atten"):  # An ESP32 reads only up to about 1 V until it is told otherwise.
        adc.atten(adc.ATTN_11DB)
        cell_mv = int(adc.read_uv()) // 500
    else:
        cell_mv = int(adc.read_u16()) * 6600 // 65535
    for quarter in range(4):
        low, high = _QUARTERS_MV[quarter : quarter + 2]
        if cell_mv < high:
            return max(0, 25 * quarter + 25 * (cell_mv - low) // (high - low))
    return 100
