"""Keeping other web sites, and other people on the network, away from the table."""

import ipaddress
import re
import secrets
import socket
import urllib.parse

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fh_play.web.access import Access
from fh_play.web.responses import refusal

MAX_PATH = 200  # characters

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::(?P<port>\d{1,5}))?", re.ASCII)
_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Middleware that refuses strangers' requests, and puts the security headers on every response.

    Without a host or a public origin, only loopback names are answered. With a token, only those who have followed
    the link are.
    """

    def __init__(self, app: ASGIApp, access: Access) -> None:
        host = access.host
        self._app = app
        self._token = access.token
        self._public_origin = access.public_origin
        self._answers_any_address = host is not None and is_wildcard(host)
        self._names = {"localhost", "127.0.0.1", "::1"}
        if host is not None:
            machine = socket.gethostname().lower()
            self._names |= {host.lower(), machine, f"{machine}.local"}
        if access.public_origin is not None:
            self._names.add(urllib.parse.urlsplit(access.public_origin).hostname or "")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer a request here if it may go no further, or else hand it to the application."""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        interception = self._intercept(Request(scope)) if scope["type"] == "http" else None
        responder = interception or self._app
        await responder(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        """Return the guard's own answer to a request, or None to let it through."""
        host = _HOST.fullmatch(request.headers.get("host", "").lower())
        if host is None or not self._is_ours(host["ipv6"] or host["name"]):
            return refusal(403, "this server does not answer to that host name. Behind a proxy, it needs --public-url")
        if _is_from_another_site(request, own_origin=self._public_origin or f"http://{host[0]}"):
            return refusal(403, "requests must come from the table's own page")
        if len(request.scope["path"]) > MAX_PATH:
            return refusal(414, f"a path may have at most {MAX_PATH} characters")
        if self._token is None:
            return None
        return _check_token(request, self._token, host["port"])

    def _is_ours(self, name: str) -> bool:
        # A hostile site can point its own name at this machine, but it cannot be known by a bare address.
        return name in self._names or (self._answers_any_address and _as_address(name) is not None)


def is_wildcard(host: str) -> bool:
    """Say whether a host stands for all of this machine's addresses, as 0.0.0.0 does."""
    address = _as_address(host)
    return address is not None and address.is_unspecified


def _is_from_another_site(request: Request, own_origin: str) -> bool:
    if request.headers.get("origin", own_origin).lower() != own_origin:
        return True
    is_for_the_api = request.scope["path"].startswith("/api/")
    return is_for_the_api and request.headers.get("sec-fetch-site") in ("cross-site", "same-site")


def _check_token(request: Request, token: str, port: str | None) -> Response | None:
    """Exchange the link's token for a cookie, and refuse a request that has neither."""

    def is_token(offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), token.encode())

    cookie = f"fh-token-{port}"  # A browser shares cookies between ports.
    if request.scope["path"] == "/" and is_token(request.query_params.get("token", "")):
        welcome = RedirectResponse("/", 303)
        welcome.set_cookie(cookie, token, httponly=True, samesite="lax")
        return welcome
    if not is_token(request.cookies.get(cookie, "")):
        return refusal(401, "open the link that fh play printed: it holds the token for this table")
    return None


def _as_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
