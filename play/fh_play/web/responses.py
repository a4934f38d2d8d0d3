"""The kinds of HTTP response that the table gives: JSON, a download, and a refusal."""

import json
from collections.abc import Iterable

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from fh_env import AgentError, RulesError, records
from fh_env.support.locks import BusyError
from fh_play.errors import Busy, Conflict, NotFound
from fh_play.web.frames import Json
from fh_play.wording import options


def json_response(reply: Json, status: int = 200) -> Response:
    """Send a reply as JSON. Starlette's own `JSONResponse` fails on a name that holds a lone surrogate."""
    return Response(json.dumps(reply), status, media_type="application/json")


def download(name: str, hands: Iterable[records.Record]) -> Response:
    """Send some hands as a file of JSON Lines, for the browser to save."""
    headers = {"Content-Disposition": f'attachment; filename="five-hundred-{name}.jsonl"'}
    return Response(records.dumps(hands), media_type="application/jsonl", headers=headers)


def refusal(status: int, reason: str) -> Response:
    """Turn a request down, with the reason in a player's words."""
    return json_response({"error": reason}, status)


async def explain(request: Request, error: Exception) -> Response:
    """Turn an error that a route raised into a refusal with the right status."""
    match error:
        case HTTPException():
            return refusal(error.status_code, error.detail)
        case NotFound():
            return refusal(404, str(error))
        case Conflict():
            return refusal(409, str(error))
        case Busy() | BusyError():
            return refusal(503, str(error))
        case OSError():
            file = error.filename or "a file"
            return refusal(500, f"nothing has changed, as {file} cannot be used: {error.strerror}")
        case RulesError():
            return refusal(400, options.reword_rules_error(str(error)))
        case AgentError():
            return refusal(400, options.reword_agent_notice(str(error)))
        case _:
            return refusal(400, str(error))
