"""The most memory that exporting a long log takes, in every format. It needs Linux's /proc."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from bench.page import new_client
from bench.process import environment
from bench.table_row import Line
from dicetower.db.database import open_database
from tests.support.long_log import LongLog

ENTRIES = 100_000
MOST_MB = 100
_OPTIONS = ("", "--json", "--json --players", "--format csv", "-o log.json", "-o log.csv --players")
# A process's own account, as the one that its parent gets starts from the parent's size.
_MEASURED = (
    "import atexit, sys; from dicetower.cli.main import main; "
    "atexit.register(lambda: sys.stderr.write(open('/proc/self/status').read())); main()"
)


def measure() -> Iterator[Line]:
    if sys.platform != "linux":
        return
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        with open_database(home) as database:
            log = LongLog(database)
            log.grow_to(ENTRIES)
        peaks = {
            "on the command line": max(_in_a_command(home, each) for each in _OPTIONS),
            "in the tracker": _in_the_tracker(home, log.campaign.id),
        }
    for where, peak in peaks.items():
        what = f"Peak memory to export {ENTRIES:,} entries {where}, in any format"
        yield Line(what, f"{MOST_MB} MB", f"{peak:.0f} MB", peak <= MOST_MB)


def _start(home: Path, words: str, stdout: int) -> subprocess.Popen[str]:
    command, env = [sys.executable, "-c", _MEASURED, *words.split()], environment(home, home)
    return subprocess.Popen(
        command, env=env, cwd=home, stdout=stdout, stderr=subprocess.PIPE, text=True
    )


def _peak_mb(process: subprocess.Popen[str]) -> float:
    errors = process.communicate()[1]
    found = re.search(r"VmHWM:\s*(\d+) kB", errors)
    if process.returncode or not found:
        raise RuntimeError(errors)
    return int(found[1]) * 1024 / 1e6


def _in_a_command(home: Path, options: str) -> float:
    return _peak_mb(_start(home, f"log {options}", subprocess.DEVNULL))


def _in_the_tracker(home: Path, campaign_id: str) -> float:
    server = _start(home, "serve --no-browser --no-discover --http-port 0", subprocess.PIPE)
    try:
        assert server.stdout
        url = next(word for word in server.stdout.readline().split() if "://" in word)
        with new_client() as client:
            for form, players in product(("json", "csv"), (False, True)):
                query = f"export/log?format={form}&players={players}"
                client.get(f"{url}api/campaigns/{campaign_id}/{query}").raise_for_status()
    finally:
        server.terminate()
    return _peak_mb(server)
