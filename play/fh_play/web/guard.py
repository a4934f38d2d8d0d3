"""Keeping other web sites, and other people on the network, away from the table."""

import ipaddress
import json
import re
import secrets
import socket

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_PATH = 200

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?", re.ASCII)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refusal(status: int, reason: str) -> Response:
    return Response(json.dumps({"error": reason}), status, media_type="application/json")


class Guard:
    """With no `host`, only loopback names are answered. With a `token`, only those who have followed the link."""

    def __init__(self, app: ASGIApp, host: str | None, token: str | None) -> None:
        self.app, self.token = app, token
        self.names = {"localhost", "127.0.0.1", "::1"}
        self.any_address = host is not None and is_wildcard(host)
        if host is not None:
            machine = socket.gethostname().lower()
            self.names |= {host.lower(), machine, f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        stopped = self._stop(Request(scope)) if scope["type"] == "http" else None
        await (stopped or self.app)(scope, receive, send_with_headers)

    def _stop(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = _HOST.fullmatch(headers.get("host", "").lower())
        if not host or not self._is_ours(host[1] or host[2]):
            return refusal(403, "this server does not answer to that host name")
        foreign = path.startswith("/api/") and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or headers.get("origin", f"http://{host[0]}").lower() != f"http://{host[0]}":
            return refusal(403, "requests must come from the table's own page")
        if len(path) > MAX_PATH:
            return refusal(414, f"a path may have at most {MAX_PATH} characters")
        if self.token is None:
            return None
        cookie = f"fh-token-{host[3]}"  # A browser shares cookies between ports.
        if path == "/" and self._is_token(request.query_params.get("token")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self.token, httponly=True, samesite="lax")
            return welcome
        if not self._is_token(request.cookies.get(cookie)):
            return refusal(401, "open the link that fh play printed: it holds the token for this table")
        return None

    def _is_ours(self, name: str) -> bool:
        # A hostile site can point its own name at this machine, but it cannot be known by a bare address.
        return name in self.names or (self.any_address and _address(name) is not None)

    def _is_token(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(errors="replace"), (self.token or "").encode())


def is_wildcard(host: str) -> bool:
    return (address := _address(host)) is not None and address.is_unspecified


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
