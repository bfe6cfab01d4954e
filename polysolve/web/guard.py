"""Keep other sites from reaching the table through the player's browser."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 1 << 20

_TOO_LARGE = f"a request may be at most {MAX_BODY >> 20} MiB"
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    """Refuse a foreign Host (a rebound DNS name), a foreign Origin and an oversized body."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:  # a chunked body declares no length
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive_within_limit, send_with_headers)


def _refusal(headers: Headers) -> JSONResponse | None:
    host, length = headers.get("host", ""), headers.get("content-length", "0")
    if not _OWN_HOST.fullmatch(host):
        return JSONResponse({"detail": "the Host is not this computer"}, 403)
    if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
        return JSONResponse({"detail": "the request comes from another site"}, 403)
    if not re.fullmatch(r"\d{1,9}", length) or int(length) > MAX_BODY:
        return JSONResponse({"detail": _TOO_LARGE}, 413)
    return None
