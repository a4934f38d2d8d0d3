"""Acknowledging a change only once it is on the disk."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fh_play.room.database import Database


class Flushing:
    """Middleware that holds back the reply to each change until the database has been flushed, in another thread."""

    def __init__(self, app: ASGIApp, database: Database) -> None:
        self._app = app
        self._database = database

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Hand a request to the application, and flush before a reply that says that something has been done."""
        may_change = scope["method"] != "GET" and not scope["path"].startswith("/api/analysis/")

        async def send_when_flushed(message: Message) -> None:
            if may_change and message["type"] == "http.response.start" and message["status"] == 200:
                await asyncio.to_thread(self._database.flush)
            await send(message)

        await self._app(scope, receive, send_when_flushed)
