"""The players' routes, and the application for the LAN, which has those and no others."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import FileResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from dicetower.web.assets import STATIC, name_media_types
from dicetower.web.origin_check import OriginCheck

if TYPE_CHECKING:
    from collections.abc import Callable

    from starlette.requests import Request
    from starlette.types import ASGIApp, Scope

    from dicetower.web.players.feed import Feed
    from dicetower.web.players.link import Link

LOCAL_PATH = "/players"
# What the page loads. They are the same for everyone, so they need no token.
ASSETS = (
    "icon.svg",
    *(f"css/{name}.css" for name in ("page", "log", "players")),
    *(f"js/{name}.js" for name in ("dom", "entry", "theme")),
    *(f"js/players/{name}.js" for name in ("main", "cards", "connection", "rolls")),
)
_NOT_HERE = "This is not the players' link, or not any more. Ask the GM for the QR code.\n"


def players_routes(path: str, feed: Feed, admits: Callable[[Request], bool]) -> list[Route]:
    async def page(request: Request) -> Response:
        return FileResponse(STATIC / "players.html") if admits(request) else _not_here(request)

    async def events(request: Request) -> Response:
        if not admits(request):
            return _not_here(request)
        reader = request.client.host if request.client else ""
        stream = feed.stream(reader, partial(admits, request))
        return StreamingResponse(stream, media_type="text/event-stream")

    return [
        Route(path, page, include_in_schema=False),
        Route(f"{path}/events", events, include_in_schema=False),
    ]


def lan_routes(feed: Feed, link: Link) -> list[Route]:
    files = [Route(f"/static/{name}", partial(_asset, name)) for name in ASSETS]
    return files + players_routes(
        "/{token}", feed, lambda request: link.admits(request.path_params["token"])
    )


def make_lan_app(feed: Feed, link: Link) -> ASGIApp:
    name_media_types()
    app = Starlette(routes=lan_routes(feed, link), exception_handlers={404: _not_here})
    return OriginCheck(app, partial(_objection, link))


async def _asset(name: str, request: Request) -> Response:
    return FileResponse(STATIC / name)


def _not_here(request: Request, error: Exception | None = None) -> Response:
    return PlainTextResponse(_NOT_HERE, 404)


def _objection(link: Link, scope: Scope) -> Response | None:
    headers = Headers(scope=scope)
    # Any other name could be a stranger's, made to point at this computer.
    own = f"http://{link.host}"
    if headers.get("host") != link.host or headers.get("origin", own) != own:
        return PlainTextResponse(f"The players' view answers only at {link.host}.\n", 403)
    if scope["method"] != "GET":
        return PlainTextResponse("The players' view is read-only.\n", 405, {"Allow": "GET"})
    return None
