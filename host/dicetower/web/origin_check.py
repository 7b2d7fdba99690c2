"""Keeps other web sites from reading or driving the tracker through the user's browser."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse

from dicetower.campaign.party_file import MAX_FILE_BYTES
from dicetower.user_input import printable, quote

if TYPE_CHECKING:
    from collections.abc import Callable

    from starlette.responses import Response
    from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BACKUP_BYTES = 500_000_000
_RESTORE = ("POST", "/api/restore")
# Any other name could be a stranger's, made to point at this computer.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?", re.IGNORECASE)
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # Text can then never be assigned as markup.
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def failure(status: int, cause: str) -> Response:
    return JSONResponse({"error": printable(cause)}, status)


class OriginCheck:
    """Refuses each request for which `objection` returns a response. The default is for the GM."""

    def __init__(
        self, app: ASGIApp, objection: Callable[[Scope], Response | None] | None = None
    ) -> None:
        self._app = app
        self._objection = objection or _objection

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._objection(scope) or self._app
        await answer(scope, receive, send_with_headers)


def _objection(scope: Scope) -> Response | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return failure(403, f"the tracker answers to 127.0.0.1 and localhost, not {quote(host)}")
    # Browsers name the origin of every request that could change something. Scripts name none.
    origin = headers.get("origin")
    if origin is not None and origin != f"http://{host}":
        return failure(403, f"the tracker takes no requests from the page at {quote(origin)}")
    if "transfer-encoding" in headers:
        return failure(411, "a request with a body needs a Content-Length")
    what, most = "a party file or other request", MAX_FILE_BYTES
    if (scope["method"], scope["path"]) == _RESTORE:
        what, most = "a backup", MAX_BACKUP_BYTES
    if int(headers.get("content-length", 0)) > most:
        return failure(413, f"{what} is at most {most:,} bytes")
    return None
