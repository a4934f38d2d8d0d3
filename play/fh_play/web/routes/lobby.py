"""The routes that belong to no one match: the lobby, the rules page and the scorebook."""

import threading

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_env import Rules
from fh_play.room.scorebook import Page
from fh_play.web import replies
from fh_play.web.background import in_thread
from fh_play.web.responses import download, json_response
from fh_play.web.routes.context import in_turn, is_shared, queues_of, room_of


async def lobby(request: Request) -> Response:
    """List the ladder's tables, the unfinished matches and the choices for free play."""
    return json_response(await in_thread(request, replies.lobby, room_of(request), is_shared(request)))


async def rules(request: Request) -> Response:
    """Give the rules page for the ladder's tables."""
    return json_response(replies.rules_page(Rules()))


async def scorebook(request: Request) -> Response:
    """Give the scorebook's figures, and say which of its pages have just been found damaged."""
    room = room_of(request)
    notices_before = len(room.notices())
    pages = await _pages(request)
    figures = await in_thread(request, replies.standing, pages)
    return json_response({**figures, "damage": room.notices()[notices_before:]})


async def scorebook_record(request: Request) -> Response:
    """Download every hand in the scorebook."""
    pages = await _pages(request)
    hands = (hand for page in pages for hand in page.records())
    return await in_thread(request, download, "scorebook", hands)


async def _pages(request: Request) -> list[Page]:
    room = room_of(request)
    comparisons = queues_of(request).comparisons

    def read(abandoned: threading.Event) -> list[Page]:
        return room.scorebook(abandoned, lambda: comparisons.turn(room.visitor, abandoned))

    return await in_turn(request, queues_of(request).scorebooks, read)


ROUTES = [
    Route("/lobby", lobby),
    Route("/rules", rules),
    Route("/scorebook", scorebook),
    Route("/scorebook/record", scorebook_record),
]
