"""Stands in for the tracker's page: makes the requests that it makes, and draws nothing."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

from bench.process import DICETOWER, environment
from dicetower.db.database import new_tag
from dicetower.web.assets import static_folders

ATTACK = {"action": "attack", "params": {"who": "Rook", "target": "Mercenary"}}
_PATIENCE_S = 60


@contextmanager
def serving(home: Path, data: Path, *options: str) -> Iterator[str]:
    """Runs `dicetower serve`, which looks for no handheld, and gives its address."""
    command = [*DICETOWER, "serve", "--no-browser", "--no-discover", "--http-port", "0", *options]
    env = environment(home, data)
    with subprocess.Popen(command, env=env, cwd=home, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield next(word for word in server.stdout.readline().split() if "://" in word)
        finally:
            server.terminate()


def new_client() -> httpx.Client:
    return httpx.Client(trust_env=False, timeout=_PATIENCE_S)


@contextmanager
def opened(client: httpx.Client, url: str) -> Iterator["Page"]:
    client.base_url = httpx.URL(url)
    files = (
        f"{prefix}/{each.relative_to(folder).as_posix()}"
        for prefix, folder in static_folders().items()
        for each in folder.rglob("*.*")
    )
    assets = [name for name in files if "players" not in name and "html" not in name]
    for path in ("/", *assets, "/page/games"):
        client.get(path).raise_for_status()
    with client.stream("GET", "/page/events") as events:
        yield Page(client, events.iter_lines())


class Page:
    def __init__(self, client: httpx.Client, events: Iterator[str]) -> None:
        self._client = client
        self._events = events
        (campaign,) = self._overview(0)["campaigns"]
        self._path = f"/campaigns/{campaign['id']}"
        client.get(f"/api/library/{campaign['game']}").raise_for_status()
        self._fill_form()

    def attack(self) -> str:
        """Makes an attack, and returns the entry's id."""
        entry = self._post(f"/page{self._path}/roll", ATTACK | {"key": new_tag(16)})["entry"]
        self._fill_form()  # Once for the answer, and once more for the event.
        return self._follow(entry)

    def undo(self, entry_id: str) -> None:
        self._follow(self._post(f"/api{self._path}/log/{entry_id}/undo"))

    def _follow(self, entry: dict[str, Any]) -> str:
        self._overview(entry["position"])
        self._fill_form()
        return str(entry["id"])

    def _overview(self, position: int) -> Any:
        for line in self._events:
            if line == "event: overview":
                overview = json.loads(next(self._events).removeprefix("data: "))
                if overview["party"]["position"] >= position:
                    return overview
        raise ConnectionError("the tracker ended its events")

    def _fill_form(self) -> None:
        self._post(f"/page{self._path}/form", {"action": "attack"})
        self._post(f"/page{self._path}/preview", ATTACK)

    def _post(self, path: str, body: Any = None) -> Any:
        return self._client.post(path, json=body or {}).raise_for_status().json()
