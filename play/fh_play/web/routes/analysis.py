"""The routes behind Analyse: the review of a record from anywhere, and advice on a hand. They keep nothing."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_env import Rules
from fh_env.notation.names import SEAT_NAMES
from fh_env.records import Record
from fh_play.coach.coach import NETWORK
from fh_play.web import bodies, replies, tapping, uploads
from fh_play.web.background import in_thread
from fh_play.web.responses import json_response
from fh_play.web.routes.context import coach_of, in_turn, queues_of, with_hindsight
from fh_play.wording.options import reword_agent_notice


async def open_file(request: Request) -> Response:
    """List the hands in a file of records, or in some that have been pasted."""
    upload = await bodies.read_bytes(request, "application/octet-stream", bodies.MAX_UPLOAD)
    return json_response(await in_turn(request, queues_of(request).files, lambda _: uploads.contents(upload)))


async def review(request: Request) -> Response:
    """Give a record move by move, with the chosen seat at the bottom."""
    record, seat = await _record_and_seat(request)
    reply = await in_turn(request, queues_of(request).replays, lambda _: uploads.review(record, seat))
    return json_response({**reply, "notices": await _notices(request, record.rules)})


async def remarks(request: Request) -> Response:
    """Say where the chosen seat had a clearly better move. This takes seconds, and stops if the client leaves."""
    record, seat = await _record_and_seat(request)
    coach = coach_of(request)
    found = await in_turn(request, queues_of(request).reviews, lambda abandoned: coach.remarks(record, abandoned, seat))
    return json_response(replies.remarks(found))


async def hindsight(request: Request) -> Response:
    """Give the solver's verdict on a record's contract, and the cards at which it changed."""
    record, _ = await _record_and_seat(request)
    return await with_hindsight(request, record, SEAT_NAMES)


async def position(request: Request) -> Response:
    """Say what has been tapped in so far, and what may be tapped next."""
    hand = await bodies.TappedHand.read(request)
    return json_response(await in_turn(request, queues_of(request).replays, lambda _: tapping.position(hand)))


async def advice(request: Request) -> Response:
    """Advise on South's turn in a hand that has been tapped in."""
    hand = await bodies.TappedHand.read(request)
    view = await in_thread(request, tapping.view, hand)
    coach = coach_of(request)
    found = await in_turn(request, queues_of(request).hints, lambda abandoned: coach.advice(view, abandoned))
    return json_response({**found.to_dict(), "agent": NETWORK, "notices": await _notices(request, view.rules)})


async def _record_and_seat(request: Request) -> tuple[Record, int]:
    body = await bodies.SeatInRecord.read(request)
    return await in_thread(request, body.to_record), body.seat


async def _notices(request: Request, rules: Rules) -> list[str]:
    notice = await in_thread(request, coach_of(request).notice, rules)
    return [reword_agent_notice(notice)] if notice else []


ROUTES = [
    Route("/analysis/open", open_file, methods=["POST"]),
    Route("/analysis/review", review, methods=["POST"]),
    Route("/analysis/remarks", remarks, methods=["POST"]),
    Route("/analysis/hindsight", hindsight, methods=["POST"]),
    Route("/analysis/position", position, methods=["POST"]),
    Route("/analysis/advice", advice, methods=["POST"]),
]
