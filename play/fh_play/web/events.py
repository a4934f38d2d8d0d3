"""Pushing a match's changes to one page, as server-sent events."""

import asyncio
import collections
import contextlib
import json
import time
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from fh_env import FhError
from fh_play.room.audience import News
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Match
from fh_play.web import replies
from fh_play.web.background import closing_of
from fh_play.web.frames import Json
from fh_play.web.responses import status_and_reason

HEARTBEAT = 15.0  # The seconds between signs of life, without which a proxy would close a quiet stream.

_TICK = 1.0  # The seconds between looks at who is away, and at whether the server is closing.
_BACKLOG = 100  # A page that falls further behind than this skips ahead.


def stream(request: Request, room: CardRoom, match_id: str, after: int | None) -> Response:
    """Answer with the match as it stands, and again after every change.

    The agents' turns since the turn `after` come first, so that a page misses none between its two requests.
    """
    room.match(match_id)  # A stranger is refused here, while the reply can have a status.
    events = _events(request, room, match_id, after)
    return StreamingResponse(events, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


class _Inbox:
    """The news that a page has yet to be sent. Any thread may add to it."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._news = collections.deque[News](maxlen=_BACKLOG)
        self._has_news = asyncio.Event()

    def hear(self, news: News) -> None:
        self._news.append(news)
        with contextlib.suppress(RuntimeError):  # The server has closed.
            self._loop.call_soon_threadsafe(self._has_news.set)

    async def take(self) -> News | None:
        """Return the oldest news, or None if a tick passes with none."""
        if not self._news:
            self._has_news.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_TICK):
                    await self._has_news.wait()
        return self._news.popleft() if self._news else None


async def _events(request: Request, room: CardRoom, match_id: str, after: int | None) -> AsyncIterator[str]:
    def state(match: Match) -> str:
        return _event("match", replies.match_for(room, match))

    audience = room.hall.audience
    inbox = _Inbox()
    with audience.following(match_id, room.visitor, inbox.hear):
        try:
            match = room.resume(match_id)
            away = audience.away(match)
            missed = [match]
            if after is not None and after < match.turn:
                missed = await asyncio.to_thread(match.since, after)  # It may be a whole hand.
            for earlier in missed:
                yield state(earlier)
                await asyncio.sleep(0)  # Other tables' moves go in between.
            sent_at = time.monotonic()
            while not closing_of(request).is_set():
                news = await inbox.take()
                if isinstance(news, FhError):
                    raise news
                if news is not None and news.turn < match.turn:
                    continue  # It was saved just before the match was first read.
                if news is not None or audience.away(match) != away:
                    match = news or match
                    away = audience.away(match)
                    yield state(match)
                    sent_at = time.monotonic()
                elif time.monotonic() - sent_at > HEARTBEAT:
                    yield _event("heartbeat", {})
                    sent_at = time.monotonic()
        except FhError as error:
            status, reason = status_and_reason(request, error)
            yield _event("trouble", {"status": status, "error": reason})


def _event(name: str, content: Json) -> str:
    return f"event: {name}\ndata: {json.dumps(content)}\n\n"
