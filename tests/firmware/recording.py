"""Records what is done to a simulated handheld, so that MicroPython can be put through the same."""

import hashlib
import subprocess
from pathlib import Path

import mpy_cross

from dicetower.firmware_files import firmware_files
from dicetower.sim import board
from tour import Player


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


def compile_firmware(folder):
    """Lays the firmware out as it goes on a board: compiled, all but main.py."""
    for name, source in firmware_files().items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if name == "main.py":
            target.write_bytes(source.read_bytes())
        else:
            # The module's own name is on the heap anyway, which a file name would not be.
            module = name.removesuffix(".py").replace("/", ".")
            args = ["-o", target.with_suffix(".mpy"), "-s", module, source]
            assert mpy_cross.run(*map(str, args)).wait() == 0
    return folder


def replay(micropython, firmware, recorder, image, heap):
    script, simulator = Path(__file__).with_name("replay.py"), Path(board.__file__).parent
    command = [
        micropython,
        "-X",
        f"heapsize={int(heap) + 60_000}",
        script,
        firmware,
        simulator,
        image,
        str(heap),
    ]
    steps = "\n".join(recorder.steps) + "\n"
    done = subprocess.run(command, input=steps, capture_output=True, encoding="utf-8", check=False)
    return (done.stdout + done.stderr).splitlines()
