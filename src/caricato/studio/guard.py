"""What every request passes first: who may ask, how much they may send, and how many at once."""

from __future__ import annotations

from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_UPLOAD, MOST_JSON = 100_000_000, 100_000
MOST_IN_FLIGHT, MOST_BYTES_IN_FLIGHT = 96, 500_000_000
UPLOAD_PATHS = ("/api/photos", "/api/draw")
_BUSY = "the studio is busy; try again in a moment"
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status, {"retry-after": "1"} if status == 429 else None)


class Guard:
    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self.app = app
        self.hosts = {"localhost", "127.0.0.1", "::1", *(host.lower() for host in hosts)}
        self.in_flight = self.bytes_in_flight = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        most = MOST_UPLOAD if scope["path"] in UPLOAD_PATHS else MOST_JSON
        too_large = f"the request is too large; the limit is {most / 1e6:g} MB"
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self.bytes_in_flight += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, too_large)
            if self.bytes_in_flight > MOST_BYTES_IN_FLIGHT:
                raise HTTPException(429, _BUSY)
            return message

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self.app
        if not self._welcome(headers):
            app = refusal(403, "this Host or Origin is not allowed; see --allow-host")
        elif int(headers.get("content-length", 0)) > most:
            app = refusal(413, too_large)
        elif self.in_flight >= MOST_IN_FLIGHT:
            app = refusal(429, _BUSY)
        self.in_flight += 1
        try:
            await app(scope, counted, stamped)
        finally:
            self.in_flight -= 1
            self.bytes_in_flight -= received

    def _welcome(self, headers: Headers) -> bool:
        """Keeps out other sites' pages, also those whose name is pointed at this machine."""
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        origins = (None, f"http://{host}", f"https://{host}")
        known = (name if port.isdigit() else host).strip("[]") in self.hosts
        return known and headers.get("origin") in origins
