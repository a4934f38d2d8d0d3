"""What all of a server's visitors share: the saves, the agents, the audience, and the one way to change a match."""

import dataclasses
import functools
import operator
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from fh_play.errors import Full
from fh_play.room import ladder
from fh_play.room.audience import Audience
from fh_play.room.bots import Bots
from fh_play.room.company import Chair
from fh_play.room.match import Match
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves, no_such_match
from fh_play.room.scorebook import Entry, Page


class Capacity(NamedTuple):
    """How much a public server keeps. Past it nothing new is begun, but the matches under way go on."""

    visitors: int = 10_000
    megabytes: int = 1_000
    megabytes_each: int = 20


class Hall:
    """The matches of every visitor, safe to use from many threads. It checks nobody's rights: a `CardRoom` does.

    Without a `capacity`, it keeps as much as it is given. `call_apart` calls a slow function with some arguments. A
    busy server has it do so in another process, so the function, its arguments and its result must pickle.
    """

    def __init__(self, saves: Saves, roster: Roster, capacity: Capacity | None = None) -> None:
        self.saves = saves
        self.roster = roster
        self.capacity = capacity
        self.audience = Audience()
        self.bots = Bots(roster, saves.match, self._keep_bots_turn, self.audience.tell)
        self.transaction = saves.database.transaction
        self.call_apart: Callable[..., Any] = operator.call

    def check_room(self, visitor: str) -> None:
        """Raise `Full` if there is no room for something new of a visitor's."""
        if self.capacity is None:
            return
        if not self.saves.knows(visitor) and self.saves.visitor_count() >= self.capacity.visitors:
            self.saves.forget_the_empty_handed()
            if self.saves.visitor_count() >= self.capacity.visitors:
                raise Full("this server has as many visitors as it can take")
        if self.saves.database.size() >= self.capacity.megabytes * 1e6:
            raise Full("this server's storage is full, so nothing new can be begun")
        if self.saves.size_of(visitor) >= self.capacity.megabytes_each * 1e6:
            limit = f"{self.capacity.megabytes_each} MB"
            raise Full(f"your matches and scorebook have reached {limit}: download and delete them to go on")

    def admit(self, visitor: str, name: str | None = None) -> None:
        """Make room for something new of a visitor's, or raise `Full`. Call it in a transaction."""
        self.check_room(visitor)
        self.saves.enrol(visitor, name)

    def keep(self, match: Match, before: Match | None = None) -> Match:
        """Save a match, with the stars and the scorebook's entry that it has earned since `before`, and return it.

        Call it in the transaction that read `before`. The match's followers hear of it once that commits.
        """
        if before is None or before.turn != match.turn or before.held_up_by != match.held_up_by:
            match = dataclasses.replace(match, changed_at=time.time())
        if before is not None and match.game.is_over and not before.game.is_over:
            match = self._settle(match)
        self.saves.keep(match)
        self.saves.database.on_commit(functools.partial(self.audience.tell, match.id, match))
        return match

    def unseat(self, match: Match, visitor: str) -> None:
        """Take a visitor out of a match for good. Among friends an agent plays on, and the last to go deletes it."""
        if match.company is not None and len(match.seats) > 1:
            seat = match.seats[visitor]
            vacant = Chair(has_stand_in=not match.is_over, stood_in=match.company.chairs[seat].stood_in)
            company = match.company.seating(seat, vacant)
            # The match must no longer hold the id of one who has left, so whoever is left owns it.
            heir = next(other for other in match.seats if other != visitor)
            match = self.keep(dataclasses.replace(match.among(company), owner=heir), match)
            if match.awaits_bot:
                self.saves.database.on_commit(functools.partial(self.bots.wake, match))
        else:
            self.remove(match.id)

    def remove(self, match_id: str) -> None:
        """Delete a match for everyone who sits at it. Call it in a transaction."""
        self.saves.remove(match_id)
        self.saves.database.on_commit(functools.partial(self.audience.tell, match_id, no_such_match()))

    def _settle(self, match: Match) -> Match:
        """Save what a hand that has just ended has earned."""
        if match.counts(match.game.hand_number):
            page = self.saves.page(match.owner, match.id) or Page(match.id, match.digests)
            self.saves.keep_page(match.owner, page.including(Entry.of(match.hands[-1], match.setup.players)))
        venue = match.setup.venue
        if venue is None or match.stars == 0:
            return match
        stars_before = self.saves.stars(match.owner)
        self.saves.award(match.owner, venue.number, match.stars)
        is_last = venue.number == len(ladder.LADDER)
        opens = not is_last and not ladder.venue(venue.number + 1).is_open(stars_before)
        return dataclasses.replace(match, opened_a_table=opens)

    def _keep_bots_turn(self, before: Match, after: Match) -> None:
        with self.transaction():
            latest = self.saves.match(before.id)
            if latest.turn == before.turn and latest.awaits_bot:
                company = latest.company
                if company is not None:
                    company = company.noting_turn_of(latest.game.view().seat, latest.game.hand_number)
                moved = dataclasses.replace(latest, hands=after.hands, bot_moves=after.bot_moves, company=company)
                self.keep(moved, latest)
