"""RTS on with DTR off resets an ESP32, and Windows passes through that state unless it is led."""

from types import SimpleNamespace

import pytest

from dicetower.bridge import ports


class Port:
    def __init__(self):
        vars(self)["steps"] = []

    def __setattr__(self, line, on):
        self.steps.append(f"{line} {'on' if on else 'off'}")

    def open(self):
        self.steps.append("open")

    def close(self):
        self.steps.append("close")


@pytest.mark.parametrize(
    ("windows", "vendor", "steps"),
    [
        (False, 0x10C4, "open, close"),
        (True, 0x1A86, "open, rts off, dtr off, close"),
        (True, 0x10C4, "dtr off, rts off, open, dtr on, rts on, rts off, dtr off, close"),
    ],
)
def test_the_lines_change_in_a_safe_order(monkeypatch, windows, vendor, steps):
    port, listed = Port(), [SimpleNamespace(device="COM3", vid=vendor)]
    monkeypatch.setattr(ports, "_WINDOWS", windows)
    monkeypatch.setattr(ports, "_unopened", lambda name: port)
    monkeypatch.setattr(ports.list_ports, "comports", lambda: listed)
    with ports.open_port("COM3"):
        pass
    assert ", ".join(port.steps) == steps
