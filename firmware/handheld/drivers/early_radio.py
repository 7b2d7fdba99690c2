"""Starts an ESP32's radio before the rest is loaded, if Bluetooth is on.

MicroPython counts the memory that the radio needs as free, and its heap would otherwise grow into
it.
"""

import sys


def start() -> None:
    if sys.platform != "esp32":
        return
    try:
        import bluetooth

        from handheld.storage.atomic_files import load

        settings = load("data/settings", {})[0] or load("data/spare", {})[0] or {}
        if settings.get("identity", {}).get("radio", True):
            bluetooth.BLE().active(True)
    except Exception:
        pass  # Opening the radio or the settings will fail in the same way, and report it.
