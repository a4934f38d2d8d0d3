"""What Analyse tells the page of records that are uploaded or pasted."""

import json

from fh_env import records
from fh_env.notation.names import SEAT_NAMES
from fh_env.records import Record, RecordError
from fh_play.room.hand import starting_at, turned
from fh_play.web import replies
from fh_play.web.frames import Json
from fh_play.wording import commentary, options


def contents(upload: bytes) -> Json:
    """List the hands in a file, with any notices of what was left out in reading it."""
    try:
        text = upload.decode(json.detect_encoding(upload))
    except UnicodeDecodeError as error:
        raise RecordError(f"it is not {error.encoding.upper()} text ({error.reason}): save it as UTF-8") from None
    notices: list[str] = []
    hands = list(records.loads(text, notices.append))
    if not hands:
        raise RecordError("there are no hands in it")
    return {"hands": [_listing(hand) for hand in hands], "notices": notices}


def _listing(record: Record) -> Json:
    rules = record.rules
    return {
        "record": record.to_dict(),
        "headline": commentary.headline(record.replay()),
        "seats": SEAT_NAMES[: rules.seats],
        "game": " · ".join([options.PRESET_TITLES[rules.preset], *options.house_options(rules)]),
    }


def review(record: Record, seat: int) -> Json:
    """Lay a hand out move by move, turned so that `seat` is at the bottom. The seats keep their own names."""
    rules = record.rules
    names = tuple(starting_at(seat, SEAT_NAMES[: rules.seats]))
    agents = starting_at(seat, record.players) if record.players else [None] * rules.seats
    from_seat = turned(record, seat)
    return {
        "title": f"Analysis · {options.PRESET_TITLES[rules.preset]}",
        "target": rules.target,
        "players": [
            {"name": name, "initial": name[0], "agent": agents[place], "side": rules.side_of(place)}
            for place, name in enumerate(names)
        ],
        "sides": names if rules.seats == 3 else ("We", "They"),
        "steps": replies.steps(from_seat),
        "result": {"headline": commentary.headline(from_seat.replay(), names)},
    }
