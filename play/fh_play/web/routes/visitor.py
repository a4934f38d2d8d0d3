"""The routes by which a visitor downloads what is kept of them, deletes it, or takes it to another device."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_play.errors import NotFound
from fh_play.web import bodies, replies
from fh_play.web.background import in_thread
from fh_play.web.responses import attachment, json_response
from fh_play.web.routes.context import in_turn, is_shared, queues_of, room_of
from fh_play.web.visitors import identity_of, new_key, visitor_of


async def download(request: Request) -> Response:
    """Download the visitor's stars, finished hands and scorebook, and any ratings that they gave in a study."""
    room = room_of(request)
    study = request.app.state.study

    def gather(_: object) -> Response:
        belongings = replies.belongings(room)
        if study is not None:
            belongings["sittings"] = [sitting._asdict() for sitting in study.answers(room.visitor)]
        return attachment("data", belongings)

    return await in_turn(request, queues_of(request).files, gather)


async def forget(request: Request) -> Response:
    """Delete all that is kept of the visitor, who begins again as a new one. In a study, this withdraws them."""
    await in_thread(request, room_of(request).forget)
    if is_shared(request):
        identity_of(request).key = new_key()
    return json_response({})


async def key(request: Request) -> Response:
    """Give the key for the visitor's private link."""
    return json_response({"key": identity_of(request).key})


async def adopt(request: Request) -> Response:
    """Make this browser the visitor whose private link holds a key."""
    body = await bodies.Key.read(request)
    if not await in_thread(request, room_of(request).hall.saves.knows, visitor_of(body.key)):
        raise NotFound("nothing is kept under this link: it has been deleted, or nothing has been played yet")
    identity_of(request).key = body.key
    return json_response({})


ROUTES = [
    Route("/visitor/download", download),
    Route("/visitor", forget, methods=["DELETE"]),
]

MOVING = [
    Route("/visitor/key", key),
    Route("/visitor/key", adopt, methods=["POST"]),
]
"""The routes that only a shared server has."""
