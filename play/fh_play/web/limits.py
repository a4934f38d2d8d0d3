"""How much a shared server lets each visitor, and each address, ask of it."""

import collections
import ipaddress
import math
import time
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from fh_play.web.responses import refusal
from fh_play.web.visitors import identity_of


class Rate(NamedTuple):
    """A limit that allows a `burst` at once, and then so many a second."""

    burst: int
    per_second: float


VISITORS_REQUESTS = Rate(1000, 30)
ADDRESSES_REQUESTS = Rate(3000, 100)
ADDRESSES_NEWCOMERS = Rate(100, 1 / 60)
OPEN_FOR_A_VISITOR = 32
OPEN_FOR_AN_ADDRESS = 250
OPEN_IN_ALL = 900  # Many systems let a process have 1,024 files and connections.

_BUCKETS_KEPT = 50_000


class Buckets:
    """A token bucket for each of many keys. Use it from one thread."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._buckets = collections.OrderedDict[str, tuple[float, float]]()

    def take(self, key: str) -> int:
        """Spend one of a key's tokens and return 0, or if it has none return the seconds until it will."""
        now = time.monotonic()
        tokens, counted_at = self._buckets.pop(key, (self._rate.burst, now))
        tokens = min(tokens + (now - counted_at) * self._rate.per_second, self._rate.burst)
        has_one = tokens >= 1
        self._buckets[key] = (tokens - 1 if has_one else tokens, now)
        if len(self._buckets) > _BUCKETS_KEPT:
            self._buckets.popitem(last=False)
        return 0 if has_one else math.ceil((1 - tokens) / self._rate.per_second)


def address_of(request: Request) -> str | None:
    """Return the address that a request's limits are counted against, or None if it comes from this computer.

    A proxy on this computer passes on its client's. One IPv6 customer has a whole /64, so that counts as one address.
    """
    try:
        address = ipaddress.ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return None
    return str(address if address.version == 4 else ipaddress.ip_network((address, 64), strict=False))


def count_newcomer(request: Request, newcomers: Buckets) -> None:
    """Refuse a new visitor from an address that has brought too many. Cookies cost nothing, but addresses do."""
    address = address_of(request)
    wait = 0 if address is None else newcomers.take(address)
    if wait:
        reason = "too many new visitors have come from your address: try again in a minute"
        raise HTTPException(429, reason, {"Retry-After": str(wait)})


class Throttle:
    """Middleware that refuses a request at once if too many have been made, or too many are still open."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._visitors = Buckets(VISITORS_REQUESTS)
        self._addresses = Buckets(ADDRESSES_REQUESTS)
        self._open: dict[str, int] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Hand a request to the application, unless it is past a limit. Only the API's requests are counted."""
        if not scope["path"].startswith("/api/"):
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        visitor = identity_of(request).visitor
        address = address_of(request)
        refused = self._refusal(visitor, address)
        if refused is not None:
            await refused(scope, receive, send)
            return
        keys = ["all", visitor] if address is None else ["all", visitor, address]
        for key in keys:
            self._open[key] = self._open.get(key, 0) + 1
        try:
            await self._app(scope, receive, send)
        finally:
            for key in keys:
                self._open[key] -= 1
                if self._open[key] == 0:
                    del self._open[key]

    def _refusal(self, visitor: str, address: str | None) -> Response | None:
        wait = self._visitors.take(visitor)
        has_too_many_open = self._open.get(visitor, 0) >= OPEN_FOR_A_VISITOR
        if address is not None:
            wait = wait or self._addresses.take(address)
            has_too_many_open |= self._open.get(address, 0) >= OPEN_FOR_AN_ADDRESS
        if wait:
            return refusal(429, "that is too many requests: wait a moment", {"Retry-After": str(wait)})
        if has_too_many_open:
            return refusal(429, "too many of your requests are open: close some tabs", {"Retry-After": "1"})
        if self._open.get("all", 0) >= OPEN_IN_ALL:
            return refusal(503, "the server is full just now: try again shortly", {"Retry-After": "10"})
        return None
