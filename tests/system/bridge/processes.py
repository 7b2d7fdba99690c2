"""Runs dicetower as its users do."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager

import seeded_bytes

SEEDED_START = "import sitecustomize, runpy; runpy.run_module('dicetower', run_name='__main__')"


class Commands:
    def __init__(self, folder, source=(), **variables):
        """Runs the copy of dicetower in the `source` folders, or else the checkout."""
        self.flash = str(folder / "flash")
        self._start = [sys.executable, "-m", "dicetower"]
        if source:
            # With -S no .pth file is read, so the libraries are found but the checkout is not.
            self._start = [sys.executable, "-S", "-c", SEEDED_START]
            path = [*source, seeded_bytes.FOLDER, sysconfig.get_path("purelib")]
            variables["PYTHONPATH"] = os.pathsep.join(map(str, path))
        self._options = {"cwd": folder, "encoding": "utf-8", "stdout": subprocess.PIPE}
        self._options["env"] = os.environ | {"PYTHONIOENCODING": "utf-8"} | variables

    def run(self, *words, status=0):
        done = subprocess.run(
            [*self._start, *words], stderr=subprocess.PIPE, check=False, **self._options
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr if status else done.stdout

    @contextmanager
    def running(self, *words):
        """Yields the first address that it prints, and then kills it."""
        with subprocess.Popen([*self._start, *words], **self._options) as process:
            try:
                found = (re.search(r"\w+://127\.0\.0\.1:\d+", line) for line in process.stdout)
                yield next(filter(None, found))[0]
            finally:
                process.kill()

    def handheld(self, keys="", name=""):
        return self.running("sim", "--flash", self.flash + name, "--press", keys, "--listen")

    def tracker(self, *ports):
        quiet = ("--no-browser", "--no-discover", "--http-port", "0")
        return self.running("serve", *(f"--port={port}" for port in ports), *quiet)

    def screen(self, keys):
        return self.run("sim", "--flash", self.flash, "--press", keys)

    def log(self):
        return json.loads(self.run("log", "--json"))[1:]


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
