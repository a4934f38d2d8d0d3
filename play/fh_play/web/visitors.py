"""Telling visitors apart. Each holds a random key in a cookie, and the server keeps only the key's digest."""

import hashlib
import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fh_play.room.match import OWNER
from fh_play.web.access import Access

COOKIE_LIFE = 400 * 24 * 3600  # seconds, which is the longest that browsers allow

KEY_PATTERN = "[0-9a-f]{40}"


class Identity:
    """Who is making a request. A route may give it another `key`, which the reply then puts in the cookie."""

    def __init__(self, key: str | None) -> None:
        self.key = key

    @property
    def visitor(self) -> str:
        """The id under which the visitor's things are saved. With no key, they are the owner of `fh play`."""
        return OWNER if self.key is None else visitor_of(self.key)


def new_key() -> str:
    """Return a key that nobody could guess."""
    return secrets.token_hex(20)


def visitor_of(key: str) -> str:
    """Return the id of the visitor who holds a key. A copy of the database therefore lets nobody in."""
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def identity_of(request: Request) -> Identity:
    """Return who is making a request."""
    return request.scope["state"]["identity"]


class Visitors:
    """Middleware that gives each request its `Identity`, and on a shared server gives each browser a key."""

    def __init__(self, app: ASGIApp, access: Access, study: str | None = None) -> None:
        self._app = app
        self._is_shared = access.is_shared
        # A browser shares cookies between ports, and leaving one study must not cost the key to anything else.
        name = "fh-visitor" if study is None else f"fh-participant-{study}"
        # The prefix stops any other site of the same domain from planting a key that it knows.
        self._cookie = f"__Host-{name}" if access.is_secure else name
        self._attributes = f"Max-Age={COOKIE_LIFE}; Path=/; HttpOnly; SameSite=Lax"
        if access.is_secure:
            self._attributes += "; Secure"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Hand a request to the application, and set the cookie in its reply if the key is new."""
        offered = Request(scope).cookies.get(self._cookie, "")
        identity = Identity(None)
        if self._is_shared:
            identity.key = offered if re.fullmatch(KEY_PATTERN, offered) else new_key()
        scope["state"] = {**scope.get("state", {}), "identity": identity}

        # Loading the page renews the cookie. Its other files set none, as a browser fetches many of them at once.
        is_the_page = scope["path"] == "/"
        is_for_the_api = scope["path"].startswith("/api/")

        async def send_with_cookie(message: Message) -> None:
            is_due = is_the_page or (is_for_the_api and identity.key != offered)
            if message["type"] == "http.response.start" and self._is_shared and is_due:
                MutableHeaders(scope=message).append("Set-Cookie", f"{self._cookie}={identity.key}; {self._attributes}")
            await send(message)

        await self._app(scope, receive, send_with_cookie)
