"""The routes that take a participant through a study. No reply names an arm or an agent."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_play.study.conduct import Study
from fh_play.study.design import RATINGS, paragraphs
from fh_play.web import bodies
from fh_play.web.background import in_thread
from fh_play.web.frames import Json
from fh_play.web.responses import json_response
from fh_play.web.routes.context import count_if_new
from fh_play.web.visitors import identity_of


async def lobby(request: Request) -> Response:
    """Give the study in place of the lobby, which is how the page learns that there is one."""
    return json_response({"study": await _progress(request)})


async def show(request: Request) -> Response:
    """Say what the visitor is to do next."""
    return json_response(await _progress(request))


async def consent(request: Request) -> Response:
    """Note that the visitor agrees to take part."""
    await bodies.Body.read(request)
    count_if_new(request)
    await in_thread(request, _study_of(request).consent, identity_of(request).visitor)
    return await show(request)


async def sit_down(request: Request) -> Response:
    """Begin the participant's next sitting, or resume the one under way."""
    await bodies.Body.read(request)
    return json_response({"id": await in_thread(request, _study_of(request).sit_down, identity_of(request).visitor)})


async def rate(request: Request) -> Response:
    """Keep the participant's rating of their partner in the sitting that has just ended."""
    body = await bodies.Rating.read(request)
    await in_thread(request, _study_of(request).rate, identity_of(request).visitor, body.sitting, body.rating)
    return await show(request)


def _study_of(request: Request) -> Study:
    return request.app.state.study


async def _progress(request: Request) -> Json:
    study = _study_of(request)
    design = study.design
    stage, latest = await in_thread(request, study.progress, identity_of(request).visitor)
    return {
        "title": design.title,
        "consent": paragraphs(design.consent),
        "stage": stage,
        "sitting": 0 if latest is None else latest.number,
        "sittings": len(design.arms),
        "hands": design.hands,
        "question": design.rating,
        "ratings": RATINGS,
        "thanks": paragraphs(design.thanks) if stage == "done" else None,  # It may debrief, or hold a code.
    }


ROUTES = [
    Route("/lobby", lobby),
    Route("/study", show),
    Route("/study/consent", consent, methods=["POST"]),
    Route("/study/sitting", sit_down, methods=["POST"]),
    Route("/study/rating", rate, methods=["POST"]),
]
