"""The routes for taking a seat by invitation, and for playing on while someone is away."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_play.web import bodies, replies
from fh_play.web.background import in_thread
from fh_play.web.responses import json_response
from fh_play.web.routes.context import as_seen, count_if_new, match_id_of, room_of


async def open_invitation(request: Request) -> Response:
    """Describe the table that an invitation is to. The invitation stays good."""
    body = await bodies.Invitation.read(request)
    room = room_of(request)
    return json_response(await in_thread(request, lambda: replies.invitation(room, *room.invitation(*body.parts))))


async def accept_invitation(request: Request) -> Response:
    """Take the seat that an invitation is for."""
    body = await bodies.Acceptance.read(request)
    count_if_new(request)
    match = await in_thread(request, room_of(request).accept, *body.parts, body.name)
    return json_response({"id": match.id})


async def stand_in(request: Request) -> Response:
    """Let an agent play for a friend who is away."""
    body = await bodies.StandIn.read(request)
    return as_seen(request, room_of(request).stand_in(match_id_of(request), body.seat))


async def come_back(request: Request) -> Response:
    """Take one's seat back from the agent."""
    await bodies.Body.read(request)
    return as_seen(request, room_of(request).come_back(match_id_of(request)))


ROUTES = [
    Route("/invitations/open", open_invitation, methods=["POST"]),
    Route("/invitations/accept", accept_invitation, methods=["POST"]),
    Route("/matches/{match_id}/stand-in", stand_in, methods=["POST"]),
    Route("/matches/{match_id}/come-back", come_back, methods=["POST"]),
]
