"""The routes. Each runs in a thread of its own, so a thinking bot holds up no other request."""

import dataclasses
import inspect
import json
import re
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fh_env import AgentError, FhError, Rules, RulesError, records
from fh_env.notation.names import SOUTH
from fh_env.support.locks import BusyError
from fh_play.coach.hints import Coach
from fh_play.errors import BadRequest, Busy, Conflict, NotFound
from fh_play.room import ladder
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Setup
from fh_play.web import replies
from fh_play.web.analysis import Analysis
from fh_play.web.background import while_wanted
from fh_play.web.bodies import MAX_BODY, MAX_UPLOAD, field, read_bytes, read_json
from fh_play.web.frames import Json
from fh_play.web.guard import Guard, refusal
from fh_play.wording import options

STATIC = Path(__file__).with_name("static")

# Not from `mimetypes`, which on Windows may call a script plain text, and so stop it from running.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STATUSES: dict[type, int] = {NotFound: 404, Conflict: 409, Busy: 503, BusyError: 503}
_WORDINGS: dict[type, Callable[[str], str]] = {RulesError: options.of_rules, AgentError: options.of_agent}


class Api:
    def __init__(self, room: CardRoom, coach: Coach) -> None:
        self.room, self.coach = room, coach

    def lobby(self) -> Json:
        return replies.lobby(self.room)

    def sit_down(self, body: Json) -> Json:
        if "table" in body:
            setup = Setup.at(ladder.venue(field(body, "table", int)))
        else:
            setup = Setup(Rules.of(field(body, "rules", dict)), tuple(field(body, "players", list)))
        match, notices = self.room.sit_down(setup)
        return {"id": match.id, "notices": [options.of_agent(notice) for notice in notices]}

    def match(self, match_id: str) -> Json:
        return replies.match(self.room.match(match_id))

    def rules(self, match_id: str | None = None) -> Json:
        return replies.rules_page(self.room.match(match_id).setup.rules if match_id else Rules())

    def give_up(self, match_id: str, query: QueryParams) -> Json:
        if (turn := query.get("turn")) is not None and not re.fullmatch("[0-9]{1,9}", turn):
            raise BadRequest("'turn' must be a whole number")
        self.room.give_up(match_id, None if turn is None else int(turn))
        return {}

    def play(self, match_id: str, body: Json) -> Json:
        moves = field(body, "moves", list)
        if not all(isinstance(move, str) for move in moves):
            raise BadRequest("moves must be names, such as 'HT', '7NT' and 'PASS'")
        return replies.match(self.room.play(match_id, field(body, "turn", int), moves))

    def advance(self, match_id: str, body: Json) -> Json:
        return replies.match(self.room.advance(match_id, field(body, "turn", int)))

    def deal(self, match_id: str, body: Json) -> Json:
        return replies.match(self.room.deal(match_id, field(body, "turn", int)))

    def take_back(self, match_id: str, body: Json) -> Json:
        return replies.match(self.room.take_back(match_id, field(body, "turn", int)))

    def claim(self, match_id: str, body: Json) -> Json:
        return replies.match(self.room.claim(match_id, field(body, "turn", int)))

    def skip(self, match_id: str, body: Json) -> Json:
        return replies.match(self.room.skip(match_id, field(body, "turn", int)))

    def hint(self, match_id: str) -> Json:
        if not (match := self.room.match(match_id)).awaits_person:
            raise Conflict("hints are for your own turn")
        hints = self.coach.hints(view := match.game.view(SOUTH))
        reason = self.coach.reason(view, hints)
        return {"turn": match.turn, "hints": [hint._asdict() for hint in hints], "reason": reason}

    def review(self, match_id: str, number: int) -> Json:
        match = self.room.match(match_id)
        return replies.review(match, match.finished_hand(number).record)

    def remarks(self, match_id: str, number: int, abandoned: threading.Event) -> Json:
        record = self.room.match(match_id).finished_hand(number).record
        return {"remarks": [remark._asdict() for remark in self.coach.remarks(record, abandoned)]}

    def hindsight(self, match_id: str, number: int) -> Json:
        match = self.room.match(match_id)
        return replies.with_hindsight(match.finished_hand(number).record, replies.seat_names(match.setup))

    def comparison(self, match_id: str, number: int) -> Json:
        return replies.comparison(self.room.match(match_id), self.room.compare(match_id, number))

    def practise(self, match_id: str, number: int, body: Json) -> Json:
        return {"id": self.room.practise(match_id, number, field(body, "move", int)).id}

    def scorebook(self, abandoned: threading.Event) -> Json:
        known = len(self.room.notices())
        return replies.standing(self.room.scorebook(abandoned)) | {"damage": self.room.notices()[known:]}

    def scorebook_record(self, abandoned: threading.Event) -> Response:
        return _download("scorebook", (hand for page in self.room.scorebook(abandoned) for hand in page.records()))

    def record(self, match_id: str) -> Response:
        match = self.room.match(match_id)
        players = tuple(name or "person" for name in match.setup.players)
        hands = (dataclasses.replace(hand.record, players=players, match=match.id) for hand in match.finished_hands)
        return _download(match.id, hands)


def create_app(room: CardRoom, coach: Coach, host: str | None = None, token: str | None = None) -> Starlette:
    api, match = Api(room, coach), "/api/matches/{match_id}"
    hand, analysis = match + "/hands/{number:int}", Analysis(coach)
    routes = [
        _route("GET", "/api/lobby", api.lobby),
        _route("GET", "/api/rules", api.rules),
        _route("POST", "/api/matches", api.sit_down),
        _route("GET", match, api.match),
        _route("DELETE", match, api.give_up),
        _route("POST", match + "/play", api.play),
        _route("POST", match + "/advance", api.advance),
        _route("POST", match + "/deal", api.deal),
        _route("POST", match + "/take-back", api.take_back),
        _route("POST", match + "/claim", api.claim),
        _route("POST", match + "/skip", api.skip),
        _route("GET", match + "/rules", api.rules),
        _route("GET", match + "/hint", api.hint),
        _route("GET", hand, api.review),
        _route("GET", hand + "/remarks", api.remarks),
        _route("GET", hand + "/hindsight", api.hindsight),
        _route("GET", hand + "/comparison", api.comparison),
        _route("POST", hand + "/practice", api.practise),
        _route("GET", match + "/record", api.record),
        _route("GET", "/api/scorebook", api.scorebook),
        _route("GET", "/api/scorebook/record", api.scorebook_record),
        _route("POST", "/api/analysis/open", analysis.open),
        _route("POST", "/api/analysis/review", analysis.review, records.MAX_LINE),
        _route("POST", "/api/analysis/remarks", analysis.remarks, records.MAX_LINE),
        _route("POST", "/api/analysis/hindsight", analysis.hindsight, records.MAX_LINE),
        _route("POST", "/api/analysis/position", analysis.position),
        _route("POST", "/api/analysis/advice", analysis.advice),
        *(_static(file) for file in STATIC.rglob("*") if file.suffix in _MEDIA_TYPES),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard, host=host, token=token)],
        exception_handlers=dict.fromkeys([FhError, HTTPException, OSError], _explain),
    )


def _download(name: str, hands: Iterable[records.Record]) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="five-hundred-{name}.jsonl"'}
    return Response(records.dumps(hands), media_type="application/jsonl", headers=headers)


def _static(file: Path) -> Route:
    path = file.relative_to(STATIC).as_posix().removesuffix("index.html")
    return _route("GET", f"/{path}", lambda: Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix]))


def _route(method: str, path: str, answer: Callable[..., Json | Response], limit: int = MAX_BODY) -> Route:
    """`answer` is given the path's parts, and whichever of `body`, `upload`, `query` and `abandoned` it asks for."""
    wanted = inspect.signature(answer).parameters
    can_stop = "abandoned" in wanted

    async def endpoint(request: Request) -> Response:
        given = request.path_params | ({"body": await read_json(request, limit)} if "body" in wanted else {})
        if "upload" in wanted:
            given["upload"] = await read_bytes(request, "application/octet-stream", MAX_UPLOAD)
        given |= {"query": request.query_params} if "query" in wanted else {}
        reply = await while_wanted(request, lambda gone: answer(**given, **({"abandoned": gone} if can_stop else {})))
        return reply if isinstance(reply, Response) else Response(json.dumps(reply), media_type="application/json")

    return Route(path, endpoint, methods=[method])


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, OSError):
        return refusal(500, f"nothing has changed, as {error.filename or 'a file'} cannot be used: {error.strerror}")
    reword = _WORDINGS.get(type(error), str)
    return refusal(_STATUSES.get(type(error), 400), reword(str(error)))
