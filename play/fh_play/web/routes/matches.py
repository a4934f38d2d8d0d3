"""The routes for playing a match."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_env.notation.names import SOUTH
from fh_play.errors import BadRequest, Conflict, Forbidden
from fh_play.room.company import Company
from fh_play.web import bodies, events, replies
from fh_play.web.background import in_thread
from fh_play.web.responses import download, json_response
from fh_play.web.routes.context import (
    as_seen,
    coach_of,
    count_if_new,
    in_turn,
    is_shared,
    match_id_of,
    match_of,
    queues_of,
    room_of,
)
from fh_play.wording.options import reword_agent_notice


async def sit_down(request: Request) -> Response:
    """Begin a match, or resume the unfinished one that has the same rules and agents."""
    body = await bodies.Seating.read(request)
    room = room_of(request)
    setup = body.to_setup()
    company = None
    if setup.friends:
        if not is_shared(request):
            raise BadRequest(
                f"players must be {setup.rules.seats} agents' names, or null for South: friends need fh serve"
            )
        if body.name is None:
            raise BadRequest("give your 'name', for your friends to see")
        company = Company.invited_by(
            room.visitor, body.name, setup.friends, hints=body.hints, take_backs=body.take_backs
        )
    count_if_new(request)
    match, notices = await in_thread(request, room.sit_down, setup, None, company)
    return json_response({"id": match.id, "notices": [reword_agent_notice(notice) for notice in notices]})


async def show(request: Request) -> Response:
    """Give the match as the visitor sees it."""
    return as_seen(request, room_of(request).resume(match_id_of(request)))


async def follow(request: Request) -> Response:
    """Push the match as the visitor sees it, after every change."""
    query = bodies.TurnInQuery.from_fields(dict(request.query_params))
    return events.stream(request, room_of(request), match_id_of(request), query.turn)


async def give_up(request: Request) -> Response:
    """Delete an unfinished match, or leave it to one's friends."""
    query = bodies.TurnInQuery.from_fields(dict(request.query_params))
    await in_thread(request, room_of(request).give_up, match_id_of(request), query.turn)
    return json_response({})


async def play(request: Request) -> Response:
    """Make the person's call, card or whole discard."""
    body = await bodies.Play.read(request)
    return as_seen(request, room_of(request).play(match_id_of(request), body.turn, body.moves, body.seconds))


async def advance(request: Request) -> Response:
    """Wait until no bot is to move."""
    body = await bodies.Turn.read(request)
    return as_seen(request, await in_thread(request, room_of(request).advance, match_id_of(request), body.turn))


async def deal(request: Request) -> Response:
    """Ask for the next hand."""
    body = await bodies.Turn.read(request)
    return as_seen(request, room_of(request).deal(match_id_of(request), body.turn))


async def take_back(request: Request) -> Response:
    """Undo the person's last call, card or discard, and all the moves since."""
    body = await bodies.Turn.read(request)
    return as_seen(request, room_of(request).take_back(match_id_of(request), body.turn))


async def claim(request: Request) -> Response:
    """Claim the rest of the tricks."""
    body = await bodies.Turn.read(request)
    return as_seen(request, room_of(request).claim(match_id_of(request), body.turn))


async def skip(request: Request) -> Response:
    """Wait for the bots to finish a hand that the person sits out."""
    body = await bodies.Turn.read(request)
    return as_seen(request, await in_thread(request, room_of(request).skip, match_id_of(request), body.turn))


async def rules(request: Request) -> Response:
    """Give the rules page, written for this match's own rules."""
    match = match_of(request)
    return json_response(replies.rules_page(match.setup.rules))


async def hint(request: Request) -> Response:
    """Suggest the person's move, with a reason."""
    match = match_of(request)
    if match.company is not None and not match.has_hints:
        raise Forbidden("this table was set up without hints")
    if not match.awaits_person:
        raise Conflict("hints are for your own turn")
    coach = coach_of(request)
    view = match.game.view(SOUTH)
    advice = await in_turn(request, queues_of(request).hints, lambda abandoned: coach.advice(view, abandoned))
    return json_response({"turn": match.turn, **replies.hint(advice)})


async def record(request: Request) -> Response:
    """Download the match's finished hands."""
    match = match_of(request)
    return download(match.id, replies.labelled_records(match))


PLAYING = [
    Route("/matches/{match_id}/play", play, methods=["POST"]),
    Route("/matches/{match_id}", show),
    Route("/matches/{match_id}/events", follow),
    Route("/matches/{match_id}/advance", advance, methods=["POST"]),
    Route("/matches/{match_id}/deal", deal, methods=["POST"]),
    Route("/matches/{match_id}/skip", skip, methods=["POST"]),
    Route("/matches/{match_id}/rules", rules),
]
"""The routes that a study's sittings have too."""

ROUTES = [
    Route("/matches", sit_down, methods=["POST"]),
    Route("/matches/{match_id}", give_up, methods=["DELETE"]),
    Route("/matches/{match_id}/take-back", take_back, methods=["POST"]),
    Route("/matches/{match_id}/claim", claim, methods=["POST"]),
    Route("/matches/{match_id}/hint", hint),
    Route("/matches/{match_id}/record", record),
]
