"""The JSON in which matches and the scorebook are saved, and stars once were. Every later release must open it."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StrictInt, field_validator

from fh_env.records import Record
from fh_env.rules import DEFAULT_MAX_HANDS
from fh_play.room import ladder
from fh_play.room.company import Company
from fh_play.room.hand import Hand
from fh_play.room.match import OWNER, Match, Original, Setup
from fh_play.room.roster import is_built_in, present_names
from fh_play.room.scorebook import Entry, Page
from fh_play.validation import MalformedError, Validated

VERSION = 1

_TableNumber = Annotated[int, Field(ge=1, le=len(ladder.LADDER))]
_RecordFields = dict[str, Any]  # `Record.from_dict` checks them.
_OneRecordOrTwo = Annotated[list[_RecordFields], Field(min_length=1, max_length=2)]
_Players = Annotated[tuple[str | None, ...], Field(description="a list of agents' names, with null for the person")]

# Agents are saved under their versioned names. These are the versions that a name meant when it was saved without one.
# `master` has meant more than one, so the scorebook does not guess, and a match goes on with the last of them.
_UNVERSIONED = {"beginner": 1, "club": 1, "counter": 1, "adept": 2, "expert": 2}
_UNVERSIONED_IN_FREE_PLAY = _UNVERSIONED | {"master": 3}
_UNVERSIONED_AT_THE_TABLES = _UNVERSIONED_IN_FREE_PLAY | {"adept": 1, "expert": 1}


class Saved(Validated):
    """What everything that is saved has: the version of its format."""

    subject = "it"

    version: StrictInt = Field(description="a whole number")

    @field_validator("version")
    @classmethod
    def _check_version(cls, version: int) -> int:
        if version != VERSION:
            raise ValueError(f"its format is version {version!r:.20}, and this fh-env reads version {VERSION}")
        return version

    def to_json(self) -> bytes:
        """Return the fields that differ from their defaults, as compact JSON."""
        return json.dumps(self.model_dump(exclude_defaults=True), separators=(",", ":")).encode()


class SavedProgress(Saved):
    """The most stars won at each of the ladder's tables, as the releases before the database saved them."""

    stars: dict[_TableNumber, Literal[1, 2, 3]] = Field(description=f"1, 2 or 3, for tables 1 to {len(ladder.LADDER)}")


class _SavedOriginal(BaseModel):
    match: str
    points: StrictInt


class SavedMatch(Saved):
    """A match or a practice, finished or not. Its id is kept beside it."""

    table: StrictInt | None = Field(description="a table's number, or null in free play")
    players: _Players
    seed: StrictInt = Field(ge=0, description="a whole number, from 0")
    hands: list[_RecordFields] = Field(
        min_length=1, max_length=DEFAULT_MAX_HANDS, description=f"a list of 1 to {DEFAULT_MAX_HANDS} records"
    )
    digests: dict[str, str] = Field({}, description="text, by the agent's name")
    taken_back: dict[int, StrictInt] = Field({}, description="a whole number of turns, by the hand's number")
    original: _SavedOriginal | None = Field(None, description="an object that gives a match and its points")
    owner: str = Field(OWNER, description="a visitor's id")
    company: Company | None = Field(None, description="an object that gives the people's chairs")
    length: StrictInt | None = Field(None, ge=1, description="a number of hands")
    bot_moves: StrictInt = Field(0, ge=0, description="a whole number, from 0")
    changed_at: float = Field(0.0, description="a number of seconds")
    opened_a_table: bool = Field(False, description="true or false")

    @classmethod
    def of(cls, match: Match) -> Self:
        """Return the saved form of a match."""
        return cls(
            version=VERSION,
            table=match.setup.table,
            players=match.setup.players,
            seed=match.seed,
            hands=[hand.fields for hand in match.hands],
            digests=dict(match.digests),
            taken_back=dict(match.taken_back),
            original=None if match.original is None else _SavedOriginal(**match.original._asdict()),
            owner=match.owner,
            company=match.company,
            length=match.length,
            bot_moves=match.bot_moves,
            changed_at=match.changed_at,
            opened_a_table=match.opened_a_table,
        )

    def to_match(self, match_id: str) -> Match:
        """Return the match, after checking it by playing every hand through."""
        hands = tuple(_replayed(fields) for fields in self.hands)
        for earlier, later in itertools.pairwise(hands):
            if self.length is None and not _carries_on(earlier, later):
                raise MalformedError(f"hand {later.record.hand} does not follow from the one before")
        if self.table is not None:
            ladder.venue(self.table)  # This refuses a table that there is not.
        setup = Setup(hands[0].game.rules, self._present_players(), self.table)
        people = [] if self.company is None else sorted(self.company.chairs)
        if people[1:] != setup.friends:
            raise MalformedError("its people do not fit its seats")
        return Match(
            match_id,
            setup,
            self.seed,
            hands,
            digests=self.digests,
            taken_back=self.taken_back,
            original=None if self.original is None else Original(self.original.match, self.original.points),
            owner=self.owner,
            company=self.company,
            length=self.length,
            bot_moves=self.bot_moves,
            changed_at=self.changed_at,
            opened_a_table=self.opened_a_table,
        )

    def _present_players(self) -> tuple[str | None, ...]:
        """Return who plays on: the agents that the match began with, or the successor of one that has been retired."""
        versions = _UNVERSIONED_IN_FREE_PLAY if self.table is None else _UNVERSIONED_AT_THE_TABLES
        return present_names(_with_versions(self.players, self.digests, versions), self.digests)


class SavedPage(Saved):
    """A page of the scorebook. The id of its match is kept beside it."""

    players: _Players = ()
    """Only a page whose records do not name their own players has these."""
    digests: dict[str, str] = Field({}, description="text, by the agent's name")
    hands: list[_OneRecordOrTwo] = Field(description="a list with one record or two for each hand")

    @classmethod
    def of(cls, page: Page) -> Self:
        """Return the saved form of a page: for each hand, the person's record and then any of the expert's."""
        hands = [[hand.fields for hand in entry if hand is not None] for entry in page.entries.values()]
        return cls(version=VERSION, digests=dict(page.digests), hands=hands)

    def to_page(self, match_id: str) -> Page:
        """Return the page, after checking it by playing every hand through. It names the agents that really played."""
        page = Page(match_id, self.digests)
        for pair in self.hands:
            hands = [_replayed(fields) for fields in pair]
            yours = hands[0].record
            if not all(hand.game.is_over for hand in hands):
                raise MalformedError(f"hand {yours.hand} is unfinished")
            if hands[-1].record.deal != yours.deal:
                raise MalformedError(f"the two deals of hand {yours.hand} differ")
            if any(hand.record.players is None for hand in hands):
                page = page.including(self._named(*hands))
            else:
                page = page.including(Entry(*hands))
        return page

    def _named(self, yours: Hand, experts: Hand | None = None) -> Entry:
        """Return the entry for records that name nobody. All such pages date from when `expert` was `expert-v2`."""
        Setup(yours.record.rules, self.players)  # This refuses players who do not fit the seats.
        entry = Entry.of(yours, _with_versions(self.players, self.digests, _UNVERSIONED))
        if experts is None:
            return entry
        return entry._replace(experts=experts.played_by(["expert-v2", *entry.others]))


def _with_versions(
    players: Sequence[str | None], digests: Mapping[str, str], versions: Mapping[str, int]
) -> list[str | None]:
    """Give each built-in agent that was saved without a version the one that its name meant then."""

    def with_version(name: str) -> str:
        found = re.fullmatch(rf"(.+-)?({'|'.join(versions)})([@~].+)?", name.lower())
        if found is None or name in digests or not is_built_in(name):
            return name
        styles, agent, effort = found.groups(default="")
        return f"{styles}{agent}-v{versions[agent]}{effort}"

    return [None if name is None else with_version(name) for name in players]


def _replayed(fields: _RecordFields) -> Hand:
    return Hand.replayed(Record.from_dict(fields))


def _carries_on(earlier: Hand, later: Hand) -> bool:
    """Say whether one hand could come straight after another in a match."""
    return (
        earlier.game.is_over
        and not earlier.game.match_is_over
        and later.record.hand == earlier.record.hand + 1
        and later.record.rules == earlier.record.rules
        and tuple(later.record.deal["scores"]) == earlier.game.scores
    )
