"""What a request is about: its card room, its coach, and the match that its path names."""

from starlette.requests import Request

from fh_play.coach.coach import Coach
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Match
from fh_play.web.background import in_thread


def room_of(request: Request) -> CardRoom:
    """Return the card room of the person who made a request."""
    return request.app.state.room


def coach_of(request: Request) -> Coach:
    """Return the coach that answers a request."""
    return request.app.state.coach


def match_id_of(request: Request) -> str:
    """Return the id of the match that a request's path names."""
    return request.path_params["match_id"]


async def match_of(request: Request) -> Match:
    """Return the match that a request's path names, as it is saved now."""
    return await in_thread(request, room_of(request).match, match_id_of(request))
