"""Does for the stand-in board what mpremote does, from this process, and can watch each step."""

import serial

from dicetower.bridge.requests import LinkError


class RawRepl:
    def __init__(self, file):
        """Scripts go through this file, as the stand-in reads its port a byte at a time."""
        self._file = file
        self.after_step = lambda script: None
        self.alter = lambda script: script

    def run_scripts(self, port, scripts, patience_s, *, reset=False, on_done=lambda _: None):
        with serial.Serial(port, timeout=30, exclusive=True) as line:
            line.write(b"\r\x03\r\x01\x04")
            line.read_until(b"soft reboot\r\nraw REPL; CTRL-B to exit\r\n>")
            printed = []
            for number, script in enumerate(scripts):
                self._file.write_bytes(self.alter(script).encode())
                line.write(f"\x05A\x01execfile({str(self._file)!r})\x04".encode())
                said = b""
                while said.count(b"\x04") < 3:
                    data = line.read(line.in_waiting or 1)
                    assert data, "the board has gone quiet"
                    said += data
                _, output, error, _ = said.decode("latin-1").split("\x04")
                if error:
                    raise LinkError(error.splitlines()[-1])
                printed += output.splitlines()
                on_done(number)
                if reset:
                    self.after_step(script)
            if reset:
                line.write(b"\x05A\x01import machine; machine.reset()\x04")
                line.read_until(b"\x04")
        return printed
