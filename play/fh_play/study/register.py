"""A study's participants and their sittings, in its database."""

import collections
import time
from typing import NamedTuple

from fh_play.room.database import Database


class Participant(NamedTuple):
    """Someone who has consented."""

    number: int
    """They are numbered from 1 as they come. The number of one who withdraws is not used again."""
    sequence: int
    """The index, in the design's `sequences`, of the order in which they meet the arms."""


class Sitting(NamedTuple):
    """A sitting that a participant has begun."""

    number: int
    """Its place among theirs, from 1. Everyone's sitting of the same number has the same deals."""
    match: str
    is_rated: bool
    """Whether the question about the partner has been answered or declined."""
    rating: int | None


class Decision(NamedTuple):
    """How long a participant took over one call, card or whole discard."""

    hand: int
    move: int
    """Its place among the hand's moves, from 0."""
    server_seconds: float
    """The time from the move before it, which includes the network and the page's animations."""
    page_seconds: float | None
    """The time for which the page offered the choice, as the page reported it."""


class Register:
    """Who has consented, and what they have played. Deleting a visitor deletes all that it holds of them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def participants(self) -> list[Participant]:
        """Return everyone who has consented and not withdrawn, in the order that they came."""
        rows = self._database.run("SELECT number, sequence FROM participants ORDER BY number")
        return [Participant(*row) for row in rows]

    def participant(self, visitor: str) -> Participant | None:
        """Return the participant that a visitor is, or None if they have not consented."""
        rows = self._database.run("SELECT number, sequence FROM participants WHERE visitor = ?", visitor)
        return Participant(*rows[0]) if rows else None

    def enrol(self, visitor: str, sequences: int) -> None:
        """Note a visitor's consent, and give them whichever of so many sequences has the fewest participants."""
        taken = collections.Counter(participant.sequence for participant in self.participants())
        sequence = min(range(sequences), key=lambda candidate: taken[candidate])
        statement = "INSERT INTO participants (visitor, sequence, consented_at) VALUES (?, ?, ?)"
        self._database.run(statement, visitor, sequence, time.time())

    def sittings(self, participant: Participant) -> list[Sitting]:
        """Return the sittings that a participant has begun, in order."""
        query = "SELECT number, match, is_rated, rating FROM sittings WHERE participant = ? ORDER BY number"
        rows = self._database.run(query, participant.number)
        return [Sitting(number, match, bool(is_rated), rating) for number, match, is_rated, rating in rows]

    def begin(self, participant: Participant, number: int, match_id: str) -> None:
        """Note that a saved match is one of a participant's sittings."""
        statement = "INSERT INTO sittings (participant, number, match) VALUES (?, ?, ?)"
        self._database.run(statement, participant.number, number, match_id)

    def rate(self, sitting: Sitting, rating: int | None) -> None:
        """Save a sitting's rating, or with None that the participant declined to give one."""
        self._database.run("UPDATE sittings SET is_rated = 1, rating = ? WHERE match = ?", rating, sitting.match)

    def decisions(self, sitting: Sitting) -> list[Decision]:
        """Return the participant's decisions in a sitting, in order."""
        query = "SELECT hand, move, server_seconds, page_seconds FROM decisions WHERE match = ? ORDER BY hand, move"
        return [Decision(*row) for row in self._database.run(query, sitting.match)]
