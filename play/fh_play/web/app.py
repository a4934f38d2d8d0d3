"""The web application: the routes, the page's files, and the guard in front of both."""

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from fh_env import FhError
from fh_play.coach.coach import Coach
from fh_play.room.card_room import CardRoom
from fh_play.web.guard import Guard
from fh_play.web.responses import explain
from fh_play.web.routes import analysis, hands, lobby, matches

STATIC = Path(__file__).with_name("static")

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(room: CardRoom, coach: Coach, host: str | None = None, token: str | None = None) -> Starlette:
    """Return the application that serves a card room. `host` and `token` say whom its `Guard` lets in."""
    # Windows takes these from its registry, which may call a script plain text, and so stop it from running.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    app = Starlette(
        routes=[
            Mount("/api", routes=[*lobby.ROUTES, *matches.ROUTES, *hands.ROUTES, *analysis.ROUTES]),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        middleware=[Middleware(Guard, host=host, token=token)],
        exception_handlers={FhError: explain, HTTPException: explain, OSError: explain},
    )
    app.state.room = room
    app.state.coach = coach
    return app
