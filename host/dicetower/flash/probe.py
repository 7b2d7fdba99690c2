"""Asks a handheld how it is, with no database and without changing it."""

from __future__ import annotations

from typing import NamedTuple

from dicetower.bridge import ports
from dicetower.bridge.faults import readable_fault
from dicetower.bridge.hello import Hello, greet
from dicetower.bridge.requests import Wire
from dicetower.flash.heap import Heap, from_hello
from dicetower.user_input import printable
from shared_rules.protocol.server import PROTOCOL


class ProbeResult(NamedTuple):
    hello: Hello
    fault: str  # The first of those that it has not handed over. Seeing more would drop that one.
    heap: Heap | None


def probe_handheld(port: str) -> ProbeResult:
    with ports.open_port(port) as stream:
        wire = Wire(stream)
        hello = greet(wire)
        heap = from_hello(wire.call("hello", protocol=PROTOCOL, heap=True).get("heap"))
        fault = wire.call("faults").get("fault", "")
        wire.call("bye")
    return ProbeResult(hello, printable(readable_fault(str(fault))).strip(), heap)
