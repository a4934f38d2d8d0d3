"""What a request is about: its visitor's card room, the match that its path names, and where its work is done."""

import threading
from collections.abc import Callable
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import Response

from fh_env.records import Record
from fh_play.coach.coach import Coach
from fh_play.coach.hindsight import hindsight
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Match
from fh_play.web import limits, replies
from fh_play.web.background import abandonment, in_thread
from fh_play.web.queueing import FairQueue, Queues
from fh_play.web.responses import json_response
from fh_play.web.visitors import identity_of

Result = TypeVar("Result")


def room_of(request: Request) -> CardRoom:
    """Return the card room of the visitor who made a request."""
    return CardRoom(request.app.state.hall, identity_of(request).visitor)


def coach_of(request: Request) -> Coach:
    """Return the coach that answers a request."""
    return request.app.state.coach


def queues_of(request: Request) -> Queues:
    """Return the queues in which a request's slow work waits."""
    return request.app.state.queues


def is_shared(request: Request) -> bool:
    """Say whether a request came to `fh serve`, rather than to `fh play`."""
    return request.app.state.access.is_shared


def match_id_of(request: Request) -> str:
    """Return the id of the match that a request's path names."""
    return request.path_params["match_id"]


def match_of(request: Request) -> Match:
    """Return the match that a request's path names, as it is saved now, with the visitor's seat as South."""
    room = room_of(request)
    return room.as_seen(room.match(match_id_of(request)))


def as_seen(request: Request, match: Match) -> Response:
    """Answer with a saved match as the visitor sees it."""
    return json_response(replies.match_for(room_of(request), match))


async def in_turn(request: Request, queue: FairQueue, work: Callable[[threading.Event], Result]) -> Result:
    """Do slow work when the visitor's turn comes in a queue. It is given an event that is set if the client leaves."""
    visitor = identity_of(request).visitor

    def when_served(abandoned: threading.Event) -> Result:
        with queue.turn(visitor, abandoned):
            return work(abandoned)

    with abandonment() as abandoned:
        return await in_thread(request, when_served, abandoned)


async def with_hindsight(request: Request, record: Record, names: tuple[str, ...]) -> Response:
    """Answer with the solver's verdict on a hand, once the visitor's turn comes. `names` are the seats'."""
    call_apart = room_of(request).hall.call_apart
    found = await in_turn(request, queues_of(request).solver, lambda _: call_apart(hindsight, record, names))
    return json_response(replies.hindsight(found))


def count_if_new(request: Request) -> None:
    """Count a visitor of whom nothing is kept yet against their address, before anything is kept."""
    room = room_of(request)
    if is_shared(request) and not room.hall.saves.knows(room.visitor):
        limits.count_newcomer(request, request.app.state.newcomers)
