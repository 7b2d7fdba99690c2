"""Asks a handheld how it is, with no database and without changing it."""

from __future__ import annotations

from typing import NamedTuple

from dicetower.bridge import ports
from dicetower.bridge.faults import readable_fault
from dicetower.bridge.hello import OldFirmware, Summary, greet
from dicetower.bridge.requests import Wire
from dicetower.flash.heap import Heap, from_hello
from dicetower.user_input import printable
from shared_rules.protocol.server import PROTOCOL


class ProbeResult(NamedTuple):
    """What a handheld says of its state.

    `fault` is only its oldest error, as reading the next would drop that one. It is None from older
    firmware, which answers nothing but a hello.
    """

    hello: Summary
    fault: str | None
    heap: Heap | None


def probe_handheld(port: str) -> ProbeResult:
    with ports.open_port(port) as stream:
        wire = Wire(stream)
        try:
            hello = greet(wire)
        except OldFirmware as old:
            return ProbeResult(old.summary, None, None)
        reading = wire.call("hello", protocol=[PROTOCOL, PROTOCOL], heap=True).get("heap")
        fault = wire.call("faults").get("fault", "")
        wire.call("bye")
    return ProbeResult(hello, printable(readable_fault(str(fault))).strip(), from_hello(reading))
