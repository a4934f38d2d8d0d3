"""The kinds of HTTP response that the table gives: JSON, a download, and a refusal."""

import json
import sys
from collections.abc import Iterable, Mapping

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from fh_env import AgentError, RulesError, records
from fh_env.support.words import printable
from fh_play.errors import Busy, Conflict, Forbidden, Full, NotFound, StorageError
from fh_play.web.frames import Json
from fh_play.wording import options


def json_response(reply: Json) -> Response:
    """Send a reply as JSON. Starlette's own `JSONResponse` fails on a name that holds a lone surrogate."""
    return Response(json.dumps(reply), media_type="application/json")


def download(name: str, hands: Iterable[records.Record]) -> Response:
    """Send some hands as a file of JSON Lines, for the browser to save."""
    headers = {"Content-Disposition": f'attachment; filename="five-hundred-{name}.jsonl"'}
    return Response(records.dumps(hands), media_type="application/jsonl", headers=headers)


def attachment(name: str, content: Json) -> Response:
    """Send a JSON file for the browser to save."""
    headers = {"Content-Disposition": f'attachment; filename="five-hundred-{name}.json"'}
    return Response(json.dumps(content), media_type="application/json", headers=headers)


def refusal(status: int, reason: str, headers: Mapping[str, str] | None = None) -> Response:
    """Turn a request down, with the reason in a player's words."""
    return Response(json.dumps({"error": reason}), status, headers, media_type="application/json")


async def explain(request: Request, error: Exception) -> Response:
    """Turn an error that a route raised into a refusal with the right status."""
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    return refusal(*status_and_reason(request, error))


def status_and_reason(request: Request, error: Exception) -> tuple[int, str]:
    """Return the HTTP status for an error, and what to tell whoever made the request."""
    match error:
        case Forbidden():
            return 403, str(error)
        case NotFound():
            return 404, str(error)
        case Conflict():
            return 409, str(error)
        case Busy():
            return 503, str(error)
        case Full():
            return 507, str(error)
        case StorageError() | OSError() if request.app.state.access.is_shared:  # Its paths are no visitor's business.
            print(f"fh: {printable(error)}", file=sys.stderr)
            return 500, "nothing has changed, as the server cannot use its storage"
        case StorageError():
            return 500, str(error)
        case OSError():
            return 500, f"nothing has changed, as {error.filename or 'a file'} cannot be used: {error.strerror}"
        case RulesError():
            return 400, options.reword_rules_error(str(error))
        case AgentError():
            return 400, options.reword_agent_notice(str(error))
        case _:
            return 400, str(error)
