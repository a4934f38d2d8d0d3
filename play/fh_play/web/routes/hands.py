"""The routes for looking back on a finished hand of a match."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_env.records import Record
from fh_play.room.match import Match
from fh_play.web import bodies, replies
from fh_play.web.background import in_thread
from fh_play.web.responses import json_response
from fh_play.web.routes.context import coach_of, in_turn, match_id_of, match_of, queues_of, room_of, with_hindsight


async def review(request: Request) -> Response:
    """Give the hand move by move, with every card face up."""
    match, record = _finished_hand(request)
    return json_response(await in_turn(request, queues_of(request).replays, lambda _: replies.review(match, record)))


async def remarks(request: Request) -> Response:
    """Say where the visitor had a clearly better move. This takes seconds, and stops if the client leaves."""
    _, record = _finished_hand(request)
    coach = coach_of(request)
    found = await in_turn(request, queues_of(request).reviews, lambda abandoned: coach.remarks(record, abandoned))
    return json_response(replies.remarks(found))


async def hindsight(request: Request) -> Response:
    """Give the solver's verdict on the contract, and the cards at which it changed."""
    match, record = _finished_hand(request)
    return await with_hindsight(request, record, replies.seat_names(match))


async def comparison(request: Request) -> Response:
    """Say what the expert scored on the same deal, in South's seat."""
    match = match_of(request)
    room = room_of(request)
    number = request.path_params["number"]
    entry = await in_turn(request, queues_of(request).comparisons, lambda _: room.compare(match.id, number))
    return json_response(replies.comparison(match, entry))


async def practise(request: Request) -> Response:
    """Begin the hand again from one of its moves, as a match of its own."""
    body = await bodies.Practice.read(request)
    number = request.path_params["number"]
    practice = await in_thread(request, room_of(request).practise, match_id_of(request), number, body.move)
    return json_response({"id": practice.id})


def _finished_hand(request: Request) -> tuple[Match, Record]:
    match = match_of(request)
    return match, match.finished_hand(request.path_params["number"]).record


_HAND = "/matches/{match_id}/hands/{number:int}"
ROUTES = [
    Route(_HAND, review),
    Route(f"{_HAND}/remarks", remarks),
    Route(f"{_HAND}/hindsight", hindsight),
    Route(f"{_HAND}/comparison", comparison),
    Route(f"{_HAND}/practice", practise, methods=["POST"]),
]
