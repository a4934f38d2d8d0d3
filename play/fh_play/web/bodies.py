"""What requests may send, and reading it within its limits."""

import asyncio
import unicodedata
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, StrictBool, StrictInt
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from fh_env import Rules
from fh_env.records import Record
from fh_play.errors import BadRequest
from fh_play.room import ladder
from fh_play.room.match import Setup
from fh_play.study.design import RATINGS
from fh_play.validation import Validated
from fh_play.web.visitors import KEY_PATTERN

MAX_BODY = 4096  # bytes
MAX_BODY_WITH_RECORD = 65_536
MAX_UPLOAD = 1_000_000
MAX_NAME = 20  # characters
TIME_FOR_A_BODY = 30  # seconds

_MOVES = "a list of names, such as 'HT', '7NT' and 'PASS'"


async def read_bytes(request: Request, media_type: str, limit: int) -> bytes:
    """Return a request's body. One of another type is refused, and so is a long one, as soon as it passes `limit`."""
    given_type, _, _ = request.headers.get("content-type", "").partition(";")
    if given_type.strip().lower() != media_type:
        raise HTTPException(415, f"the body must be {media_type}")
    content = b""
    try:
        async with asyncio.timeout(TIME_FOR_A_BODY):
            async for chunk in request.stream():
                content += chunk
                if len(content) > limit:
                    raise HTTPException(413, f"a body may have at most {limit:,} bytes")
    except TimeoutError as error:
        raise HTTPException(408, f"a body must arrive within {TIME_FOR_A_BODY} seconds") from error
    except ClientDisconnect as error:
        raise BadRequest("the body was cut short") from error
    return content


def _tidy_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 1 <= len(name) <= MAX_NAME:
        raise ValueError(f"give a name of 1 to {MAX_NAME} characters")
    if not name.isprintable():
        raise ValueError("a name cannot hold control characters or invisible ones")
    return name


_Name = Annotated[str, AfterValidator(_tidy_name)]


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
    players: tuple[str | None, ...] | None = Field(None, description="a list of agents' names, with null for people")
    name: _Name | None = Field(None, description="text")
    """What friends are to call the host. This and the next two are only for a table of friends."""
    hints: StrictBool = Field(False, description="true or false")
    take_backs: StrictBool = Field(False, description="true or false")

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
    seconds: float | None = Field(None, ge=0, le=1e8, strict=True, description="a number, from 0")
    """How long the page offered the choice. Only a study keeps it."""


class Invitation(Body):
    """The code at the end of an invitation's link."""

    code: str = Field(pattern="^[0-9a-f]{44}$", description="whole: copy all of the invitation's link")

    @property
    def parts(self) -> tuple[str, str]:
        """The match's id, and the secret of the seat."""
        return self.code[:12], self.code[12:]


class Acceptance(Invitation):
    """An invitation, and the name under which its seat is taken."""

    name: _Name = Field(description="text")


class StandIn(Body):
    """The seat of a friend who is away, counted clockwise from one's own."""

    seat: StrictInt = Field(description="a whole number")


class Key(Body):
    """The key at the end of a visitor's private link."""

    key: str = Field(pattern=f"^{KEY_PATTERN}$", description="whole: copy all of the private link")


class Rating(Body):
    """A participant's rating of their partner in a sitting, or null to give none."""

    sitting: StrictInt = Field(description="a whole number")
    rating: StrictInt | None = Field(
        ge=RATINGS[0], le=RATINGS[-1], description=f"a whole number from {RATINGS[0]} to {RATINGS[-1]}, or null"
    )


class Practice(Body):
    """The move of a finished hand from which to play it again, counted from 0."""

    move: StrictInt = Field(description="a whole number")


class TurnInQuery(Validated):
    """The turn that a page last saw, where it is optional and follows the path. Unlike a body's, it arrives as text."""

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
