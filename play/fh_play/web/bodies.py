"""What requests may send, and reading it within its limits."""

from typing import Any, ClassVar, Self

from pydantic import Field, StrictInt
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from fh_env import Rules
from fh_env.records import Record
from fh_play.errors import BadRequest
from fh_play.room import ladder
from fh_play.room.match import Setup
from fh_play.validation import Validated

MAX_BODY = 4096  # bytes
MAX_BODY_WITH_RECORD = 65_536
MAX_UPLOAD = 1_000_000

_MOVES = "a list of names, such as 'HT', '7NT' and 'PASS'"


async def read_bytes(request: Request, media_type: str, limit: int) -> bytes:
    """Return a request's body. One of another type is refused, and so is a long one, as soon as it passes `limit`."""
    given_type, _, _ = request.headers.get("content-type", "").partition(";")
    if given_type.strip().lower() != media_type:
        raise HTTPException(415, f"the body must be {media_type}")
    content = b""
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > limit:
                raise HTTPException(413, f"a body may have at most {limit:,} bytes")
    except ClientDisconnect as error:
        raise BadRequest("the body was cut short") from error
    return content


class Body(Validated):
    """The JSON object that a request sends. Fields that its route does not know are ignored."""

    subject = "the request"
    max_bytes: ClassVar[int] = MAX_BODY

    @classmethod
    async def read(cls, request: Request) -> Self:
        """Read and check a request's body."""
        return cls.from_json(await read_bytes(request, "application/json", cls.max_bytes))


class Seating(Body):
    """A match to sit down to: at one of the ladder's tables, or else with any rules and players."""

    table: StrictInt | None = Field(None, description="a whole number")
    rules: dict[str, Any] | None = Field(None, description="an object")
    players: tuple[str | None, ...] | None = Field(None, description="a list of agents' names, with null for yourself")

    def to_setup(self) -> Setup:
        """Return the setup that is asked for, or raise an error that says why there can be none."""
        if self.table is not None:
            return Setup.at(ladder.venue(self.table))
        if self.rules is None or self.players is None:
            raise BadRequest("the request needs 'table', or else 'rules' and 'players'")
        return Setup(Rules.of(self.rules), self.players)


class Turn(Body):
    """A change to a match, which quotes the turn that the page last saw."""

    turn: StrictInt = Field(description="a whole number")


class Play(Turn):
    """The person's call or card, or their whole discard."""

    moves: list[str] = Field(description=_MOVES)


class Practice(Body):
    """The move of a finished hand from which to play it again, counted from 0."""

    move: StrictInt = Field(description="a whole number")


class GivingUp(Validated):
    """The query of a request to give a match up. Unlike a body's, its fields arrive as text."""

    subject = "the request"

    turn: int | None = Field(None, description="a whole number")


class SeatInRecord(Body):
    """A hand from anywhere, and the seat from which to review it."""

    max_bytes = MAX_BODY_WITH_RECORD

    record: dict[str, Any] = Field(description="an object")
    seat: StrictInt = Field(description="a whole number")

    def to_record(self) -> Record:
        """Return the record, after playing it through and checking that it has the seat."""
        record = Record.from_dict(self.record)
        if not 0 <= self.seat < record.rules.seats:
            raise BadRequest(f"the seats run from 0 to {record.rules.seats - 1}")
        return record


class TappedHand(Body):
    """A real hand, as far as it has been tapped in."""

    rules: dict[str, Any] = Field(description="an object")
    dealer: StrictInt = Field(description="a whole number")
    scores: list[StrictInt] = Field(description="a list of whole numbers, one for each side")
    taps: list[str] = Field(description=_MOVES)
    """South's cards as dealt, and then each call and card in the order that South saw them."""
