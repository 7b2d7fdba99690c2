"""Records what is done to a simulated handheld, so that MicroPython can be put through the same."""

import hashlib
import subprocess
from pathlib import Path

from dicetower.sim import board
from dicetower.sim.flash import CAPACITY
from tour import Player

UNIX_PER_PICO = 1.55
_HARNESS_BYTES = 90_000


class Recorder(Player):
    def __init__(self, folder):
        self.steps = []
        self.seen = []
        super().__init__(folder)

    def _run(self, code):
        """Notes what replay.py prints each time that the firmware comes to rest."""
        earlier = self.board.port.receive()
        super()._run(code)
        output = self.board.port.receive()
        self.board.port.write(earlier + output)
        digest = hashlib.sha256(self.pixels() + output).hexdigest()[:12]
        self.seen.append((digest, self.text()))

    def restart(self):
        super().restart()
        self.steps += ["boot", "pass 100"]

    def wait(self, span_ms=0):
        self.steps += [f"pass {span_ms}", "run"]
        super().wait(span_ms)

    def button(self, key, down):
        super().button(key, down)
        self.steps.insert(-2, f"button {key} {down}")

    def talk(self, data):
        self.steps.append(f"send {data.hex()}")
        return super().talk(data)


def replay(micropython, firmware, recorder, image, heap=0, claim=100_000):
    """Checks each screen and byte sent against the recording, and returns the most heap in use."""
    image.write_bytes(b"\xff" * CAPACITY)
    script, simulator = Path(__file__).with_name("replay.py"), Path(board.__file__).parent
    size = f"heapsize={heap + _HARNESS_BYTES if heap else 2**20}"
    command = [micropython, "-X", size, script, firmware, simulator, image, str(heap), str(claim)]
    command.append(str(UNIX_PER_PICO))
    lines = []
    for boot in "\n".join(recorder.steps).split("boot")[1:]:
        steps = f"boot{boot.rstrip()}\n"
        done = subprocess.run(command, input=steps, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout[-600:] + done.stderr
        lines += [line.split() for line in done.stdout.splitlines()]
    for (digest, _), (recorded, text) in zip(lines, recorder.seen, strict=True):
        assert digest == recorded, f"MicroPython parts from CPython at the screen {text}"
    return max(int(held) for _, held in lines)
