"""The demo's child process, which reads commands and prints screens, a line of JSON each."""

from __future__ import annotations

import json
import signal
import sys
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from dicetower.sim.realtime import LiveHandheld
from dicetower.sim.run import powered

if TYPE_CHECKING:
    from collections.abc import Callable


def _obey(live: LiveHandheld) -> None:
    commands: dict[str, Callable[..., None]] = {
        "button": live.handheld.button,
        "plug": live.plug,
        "restart": live.restart,
    }
    for line in sys.stdin:
        name, *args = json.loads(line)
        live.post(partial(commands[name], *args))
    live.post(live.stop)  # The parent has gone.


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C in the terminal is for the parent.
    with powered(Path(sys.argv[1])) as handheld:
        live = LiveHandheld(handheld)
        print(live.url, flush=True)
        Thread(target=_obey, args=(live,), daemon=True).start()
        shown = None

        def report() -> None:
            nonlocal shown
            if shown != (now := (handheld.pixels(), live.plugged)):
                shown = now
                print(json.dumps([now[0].hex(), handheld.text(), now[1]]), flush=True)

        live.run(report)


if __name__ == "__main__":
    main()
