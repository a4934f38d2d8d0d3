"""The routes for playing a match."""

import dataclasses
from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_env.notation.names import SOUTH
from fh_play.errors import Conflict
from fh_play.room.match import Match
from fh_play.web import bodies, replies
from fh_play.web.background import in_thread
from fh_play.web.responses import download, json_response
from fh_play.web.routes.context import coach_of, match_id_of, match_of, room_of
from fh_play.wording.options import reword_agent_notice


async def sit_down(request: Request) -> Response:
    """Begin a match, or resume the unfinished one that has the same rules and players."""
    body = await bodies.Seating.read(request)
    match, notices = await in_thread(request, room_of(request).sit_down, body.to_setup())
    return json_response({"id": match.id, "notices": [reword_agent_notice(notice) for notice in notices]})


async def show(request: Request) -> Response:
    """Give the match as South sees it."""
    return await _as_south_sees(request, await match_of(request))


async def give_up(request: Request) -> Response:
    """Delete an unfinished match."""
    query = bodies.GivingUp.from_fields(dict(request.query_params))
    await in_thread(request, room_of(request).give_up, match_id_of(request), query.turn)
    return json_response({})


async def play(request: Request) -> Response:
    """Make the person's call, card or whole discard."""
    body = await bodies.Play.read(request)
    match = await in_thread(request, room_of(request).play, match_id_of(request), body.turn, body.moves)
    return await _as_south_sees(request, match)


async def advance(request: Request) -> Response:
    """Let the next bot move."""
    return await _change(request, room_of(request).advance)


async def deal(request: Request) -> Response:
    """Deal the next hand."""
    return await _change(request, room_of(request).deal)


async def take_back(request: Request) -> Response:
    """Undo the person's last call, card or discard, and the bots' moves since."""
    return await _change(request, room_of(request).take_back)


async def claim(request: Request) -> Response:
    """Claim the rest of the tricks."""
    return await _change(request, room_of(request).claim)


async def skip(request: Request) -> Response:
    """Let the bots finish a hand that South sits out."""
    return await _change(request, room_of(request).skip)


async def rules(request: Request) -> Response:
    """Give the rules page, written for this match's own rules."""
    match = await match_of(request)
    return json_response(replies.rules_page(match.setup.rules))


async def hint(request: Request) -> Response:
    """Suggest the person's move, with a reason."""
    match = await match_of(request)
    if not match.awaits_person:
        raise Conflict("hints are for your own turn")
    coach = coach_of(request)
    view = match.game.view(SOUTH)
    hints = await in_thread(request, coach.hints, view)
    reason = await in_thread(request, coach.reason, view, hints)
    return json_response({"turn": match.turn, "hints": [each._asdict() for each in hints], "reason": reason})


async def record(request: Request) -> Response:
    """Download the match's finished hands."""
    match = await match_of(request)
    players = tuple(name or "person" for name in match.setup.players)
    hands = [dataclasses.replace(hand.record, players=players, match=match.id) for hand in match.finished_hands]
    return download(match.id, hands)


async def _change(request: Request, change: Callable[[str, int], Match]) -> Response:
    """Make a change that needs only the match's id and the turn that the request quotes."""
    body = await bodies.Turn.read(request)
    match = await in_thread(request, change, match_id_of(request), body.turn)
    return await _as_south_sees(request, match)


async def _as_south_sees(request: Request, match: Match) -> Response:
    return json_response(await in_thread(request, replies.match, match))


ROUTES = [
    Route("/matches", sit_down, methods=["POST"]),
    Route("/matches/{match_id}", show),
    Route("/matches/{match_id}", give_up, methods=["DELETE"]),
    Route("/matches/{match_id}/play", play, methods=["POST"]),
    Route("/matches/{match_id}/advance", advance, methods=["POST"]),
    Route("/matches/{match_id}/deal", deal, methods=["POST"]),
    Route("/matches/{match_id}/take-back", take_back, methods=["POST"]),
    Route("/matches/{match_id}/claim", claim, methods=["POST"]),
    Route("/matches/{match_id}/skip", skip, methods=["POST"]),
    Route("/matches/{match_id}/rules", rules),
    Route("/matches/{match_id}/hint", hint),
    Route("/matches/{match_id}/record", record),
]
