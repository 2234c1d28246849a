"""Lets in only the browser that was given the studio's address.

The secret is the start of every path. A cookie would not do, as a browser sends it to every port of a host.
"""

from secrets import compare_digest, token_urlsafe

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_REQUEST = 1_000_000  # bytes
# A report's page carries its own style, pictures and script.
POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
REPORT_POLICY = "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store"}


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app, self.hosts = app, {f"127.0.0.1:{port}", f"localhost:{port}"}
        self.token = token_urlsafe(24)
        self.ticket = token_urlsafe(24)  # leads to the token, once

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        root = f"/{self.token}"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = REPORT_POLICY if scope["path"].startswith(f"{root}/reports/") else POLICY
                MutableHeaders(scope=message).update(HEADERS | {"Content-Security-Policy": policy})
            await send(message)

        answer = self._answer(HTTPConnection(scope)) or self.app
        await answer({**scope, "root_path": root}, receive, send_with_headers)

    def _answer(self, request: HTTPConnection) -> Response | None:
        """None lets it in."""
        headers, given = request.headers, request.scope["path"].removeprefix("/").partition("/")[0].encode()
        host = headers.get("host")
        if host not in self.hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The studio answers only its own page.", 403)
        if compare_digest(given, self.ticket.encode()):
            self.ticket = token_urlsafe(24)
            return RedirectResponse(f"/{self.token}/", 303)
        if not compare_digest(given, self.token.encode()):
            return PlainTextResponse("Open the whole address that `evenhand studio` printed.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LARGEST_REQUEST:
            return PlainTextResponse(f"A request must state its size, which is at most {LARGEST_REQUEST:,} bytes.", 413)
        return None
