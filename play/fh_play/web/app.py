"""The web application: the routes, the page's files, and the guard in front of both."""

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from fh_env import FhError
from fh_play.coach.coach import Coach
from fh_play.room.hall import Hall
from fh_play.study.conduct import Study
from fh_play.web import limits
from fh_play.web.access import Access
from fh_play.web.flushing import Flushing
from fh_play.web.guard import Guard
from fh_play.web.queueing import Queues
from fh_play.web.responses import explain
from fh_play.web.routes import analysis, friends, hands, lobby, matches, studies, visitor
from fh_play.web.visitors import Visitors

STATIC = Path(__file__).with_name("static")

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(hall: Hall, coach: Coach, access: Access | None = None, study: Study | None = None) -> Starlette:
    """Return the application that serves a hall, by default to its owner alone. With a `study`, it serves only that."""
    access = access or Access()
    # Windows takes these from its registry, which may call a script plain text, and so stop it from running.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    studys_name = None if study is None else study.design.name
    middleware = [
        Middleware(Guard, access=access),
        Middleware(Visitors, access=access, study=studys_name),
        Middleware(Flushing, database=hall.saves.database),
    ]
    if access.is_shared:
        middleware.append(Middleware(limits.Throttle))
    app = Starlette(
        routes=[
            Mount("/api", routes=_routes(access, study)),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        middleware=middleware,
        exception_handlers={FhError: explain, HTTPException: explain, OSError: explain},
    )
    app.state.hall = hall
    app.state.coach = coach
    app.state.access = access
    app.state.study = study
    app.state.queues = Queues()
    app.state.newcomers = limits.Buckets(limits.ADDRESSES_NEWCOMERS)
    return app


def _routes(access: Access, study: Study | None) -> list[Route]:
    if study is not None:  # Whatever could coach a participant, or name an agent, is simply not there.
        return [*studies.ROUTES, *matches.PLAYING, *visitor.ROUTES, *visitor.MOVING]
    for_one = [*lobby.ROUTES, *matches.ROUTES, *matches.PLAYING, *hands.ROUTES, *analysis.ROUTES, *visitor.ROUTES]
    return [*for_one, *friends.ROUTES, *visitor.MOVING] if access.is_shared else for_one
