"""All that one visitor can do, and only to their own matches."""

import contextlib
import dataclasses
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from fh_env import AgentError
from fh_env.notation.names import SOUTH
from fh_env.support.words import plural
from fh_play.errors import BadRequest, Conflict, Forbidden, NotFound
from fh_play.room import claims
from fh_play.room.company import Chair, Company
from fh_play.room.hall import Hall
from fh_play.room.hand import Hand
from fh_play.room.match import Match, Setup
from fh_play.room.roster import caveats, present_names
from fh_play.room.saves import State, no_such_match
from fh_play.room.scorebook import YARDSTICK, Entry, Page, played_again

MAX_OPEN_MATCHES = 20
FINISHED_MATCHES_KEPT = 10
PRACTICES_KEPT = 5
PAGES_READ = 500


class CardRoom:
    """One visitor's matches, stars and scorebook. Every change is saved before it is returned.

    A method that changes a match takes the `turn` that its caller last saw, and raises `Conflict` if the match has
    moved on since. So a double click, or a second tab, cannot play twice. The agents then move by themselves.
    Matches are returned as they are saved, with every card: `as_seen` turns one towards the visitor.
    """

    def __init__(self, hall: Hall, visitor: str) -> None:
        self.hall = hall
        self.visitor = visitor
        self._saves = hall.saves

    def stars(self) -> dict[int, int]:
        """Return the most stars won at each of the ladder's tables, by its number."""
        return self._saves.stars(self.visitor)

    def open_matches(self) -> list[Match]:
        """Return the unfinished matches, the most recently played first. Practices are left out."""
        return self._saves.matches(self.visitor, "open")

    def all_matches(self) -> list[Match]:
        """Return the unfinished matches, then the finished ones that are still kept, and then the practices."""
        states: tuple[State, ...] = ("open", "finished", "practice")
        return [match for state in states for match in self._saves.matches(self.visitor, state)]

    def notices(self) -> list[str]:
        """Return what has been found wrong with the visitor's saves since the server started."""
        return list(self._saves.notices.get(self.visitor, ()))

    def match(self, match_id: str) -> Match:
        """Return a match as it stands. An unfinished one is refused while its table is locked."""
        match = self._own(match_id)
        if not match.is_over and not match.is_practice:
            self._check_open(match.setup)
        if match.company is not None:
            self.hall.audience.notice(match.id, self.visitor)
        return match

    def resume(self, match_id: str) -> Match:
        """Return a match as it stands, and set its agents moving if one is to move, as it may be after a restart."""
        match = self.match(match_id)
        if match.awaits_bot:
            self.hall.bots.wake(match)
        return match

    def as_seen(self, match: Match) -> Match:
        """Return one of the visitor's matches with their own seat as South."""
        if self.visitor not in match.seats:
            raise no_such_match()
        return match.seen_from(match.seats[self.visitor])

    def sit_down(
        self, setup: Setup, seed: int | None = None, company: Company | None = None
    ) -> tuple[Match, list[str]]:
        """Resume the open match with this setup, or begin one. Return it, and what its agents warn of.

        This loads the agents, so it can be slow. Only those that the roster offers may be named, and the match keeps
        the versions that it begins with. A table of friends needs their `company`, and is always a new one.
        """
        self._check_open(setup)
        digests = self.hall.roster.digests(setup.players)
        setup = dataclasses.replace(setup, players=present_names(setup.players, digests))
        match = dataclasses.replace(Match.begin(setup, seed), digests=digests, owner=self.visitor, company=company)
        if self._open_match_like(match, seed) is None:  # A refusal must not wait for the agents to load.
            self._check_few_are_open()
            with self.hall.transaction():
                self._keep_latest(FINISHED_MATCHES_KEPT, "finished")
            self.hall.check_room(self.visitor)
        agents = self.hall.bots.load(match)
        warnings = caveats(agents, setup.rules)
        with self.hall.transaction():
            earlier = self._open_match_like(match, seed)
            if earlier is not None:
                return earlier, warnings
            self._make_room(None if company is None else company.chairs[SOUTH].name)
            self.hall.bots.adopt(match, agents)
            return self.hall.keep(match), warnings

    def invitation(self, match_id: str, invitation: str) -> tuple[Match, int]:
        """Return the match that an invitation is to, and its seat, or the visitor's own if they have one there."""
        with contextlib.suppress(NotFound):
            match = self._saves.match(match_id)
            if match.company is not None:
                seat = match.seats.get(self.visitor, match.company.seat_invited(invitation))
                if seat is not None:
                    return match, seat
        raise NotFound("this invitation has been used, or its table is no longer here")

    def accept(self, match_id: str, invitation: str, name: str) -> Match:
        """Take the seat that an invitation is for, under a name. The invitation is then of no use to anyone else."""
        with self.hall.transaction():
            match, seat = self.invitation(match_id, invitation)
            if self.visitor in match.seats:
                return match
            self._make_room(name)
            company = _company_of(match)
            company = company.seating(seat, Chair(self.visitor, name, stood_in=company.chairs[seat].stood_in))
            match = self.hall.keep(match.among(company), match)
        return self.resume(match.id)

    def practise(self, match_id: str, number: int, move: int) -> Match:
        """Begin a finished hand again from just before one of its moves, as a match of its own."""
        with self.hall.transaction():
            practice = self.as_seen(self.match(match_id)).practice(number, move)
            self.hall.admit(self.visitor)
            self._keep_latest(PRACTICES_KEPT - 1, "practice")
            return self.hall.keep(dataclasses.replace(practice, owner=self.visitor))

    def give_up(self, match_id: str, turn: int | None = None) -> None:
        """Delete an unfinished match, or leave it to one's friends. Its hands stay in the scorebook."""
        with self.hall.transaction():
            match = self._own(match_id)
            if match.is_over:
                raise Conflict("the match is over, so there is nothing to give up")
            if turn is not None and match.company is None and not match.only_bots_have_moved_since(turn):
                raise _moved_on()
            self.hall.unseat(match, self.visitor)

    def forget(self) -> None:
        """Delete all that is kept of the visitor. Their friends' matches go on, without their name."""
        if not self._saves.knows(self.visitor):
            return
        with self.hall.transaction():
            for match in self.all_matches():
                self.hall.unseat(match, self.visitor)
            self._saves.forget(self.visitor)
        self._saves.database.scrub()

    def play(self, match_id: str, turn: int, moves: Sequence[str], seconds: float | None = None) -> Match:
        """Make the person's call or card, or their whole discard. A study keeps the `seconds` that it took them."""

        def change(match: Match, seat: int) -> Match:
            _check_turn(match, turn)
            if not match.seen_from(seat).awaits_person:
                raise Conflict("it is not your turn")
            if len(moves) != match.moves_due:
                raise BadRequest(f"this turn takes {plural(match.moves_due, 'move')}, not {len(moves)}")
            if match.is_sitting:
                self._saves.keep_decision(match, time.time() - match.changed_at, seconds)
            return match.after(moves)

        return self._change(match_id, change)

    def deal(self, match_id: str, turn: int) -> Match:
        """Deal the next hand, once the last is over. Among friends, it is dealt when all of them have asked."""

        def change(match: Match, seat: int) -> Match:
            _check_turn(match, turn)
            if match.company is None:
                return match.deal()
            match.check_may_deal()
            return match.among(match.company.changing(seat, is_ready=True))

        return self._change(match_id, change)

    def take_back(self, match_id: str, turn: int) -> Match:
        """Return to just before the person's last call, card or discard. Only agents may have moved since `turn`."""

        def change(match: Match, seat: int) -> Match:
            if match.company is not None and not match.company.take_backs:
                raise Forbidden("this table was set up without take-backs")
            if not match.only_bots_have_moved_since(turn):
                raise _moved_on()
            return match.take_back(seat)

        return self._change(match_id, change)

    def claim(self, match_id: str, turn: int) -> Match:
        """Play out a hand in which the person is sure of every trick that is left."""

        def change(match: Match, seat: int) -> Match:
            _check_turn(match, turn)
            if not claims.is_offered(match.seen_from(seat)):
                raise Conflict("you can claim when you are on lead, and sure of every trick that is left")
            return match.after(claims.cashing_out(match.game))

        return self._change(match_id, change)

    def stand_in(self, match_id: str, place: int) -> Match:
        """Let an agent play for a friend who is away. `place` counts the seats clockwise from the visitor's own."""

        def change(match: Match, seat: int) -> Match:
            company = _company_of(match)
            seats = match.setup.rules.seats
            theirs = (seat + place) % seats
            if not 0 < place < seats or theirs not in company.chairs:
                raise BadRequest("no friend has that seat")
            if seat not in company.playing:
                raise Conflict("take your own seat back first")
            if theirs not in self.hall.audience.away(match):
                raise Conflict("an agent can play only for someone who is away")
            return match.among(company.changing(theirs, has_stand_in=True))

        return self._change(match_id, change)

    def come_back(self, match_id: str) -> Match:
        """Take one's seat back from the agent that has been playing it."""

        def change(match: Match, seat: int) -> Match:
            return match.among(_company_of(match).changing(seat, has_stand_in=False))

        return self._change(match_id, change)

    def advance(self, match_id: str, turn: int) -> Match:
        """Wait, however long the agents think, until none of them is to move. One that has failed is asked again."""
        match = self.match(match_id)
        if match.awaits_bot:
            self.hall.bots.wake(match).result()
            return self.match(match_id)
        if match.turn == turn:
            raise Conflict("no bot is to act")
        return match

    def skip(self, match_id: str, turn: int) -> Match:
        """Wait for the agents to finish a hand that South sits out."""
        match = self.match(match_id)
        if not match.only_bots_have_moved_since(turn):
            raise _moved_on()
        if match.game.sitting_out != SOUTH or match.company is not None:
            raise Conflict("only a hand that you sit out, among agents, can be skipped")
        return match if match.game.is_over else self.advance(match_id, turn)

    def compare(self, match_id: str, number: int) -> Entry:
        """Return a finished hand beside the same deal with the expert as South, which is played now if need be."""
        match = self.match(match_id)
        if match.company is not None:
            raise Forbidden("the expert plays a deal again only among agents")
        yours = match.finished_hand(number)
        page = self._saves.page(self.visitor, match.id) or Page(match.id, match.digests)
        entry = page.entries.get(number) or Entry.of(yours, match.setup.players)
        return self._fill_in(page, entry) if entry.experts is None else entry

    def scorebook(
        self, abandoned: threading.Event, turn: Callable[[], AbstractContextManager[None]] = contextlib.nullcontext
    ) -> list[Page]:
        """Return the scorebook's latest pages, oldest first.

        The expert first plays any hands that it has yet to, which can be slow, and stops if `abandoned` is set. It
        plays each inside a `turn`, so that others can be served in between.
        """
        for page in self.pages(PAGES_READ):
            with contextlib.suppress(AgentError):  # This page's hands wait until their agents are at hand.
                for entry in page.entries.values():
                    if entry.experts is None and not abandoned.is_set():
                        with turn():
                            self._fill_in(page, entry)
        return self.pages(PAGES_READ)

    def pages(self, most: int | None = None) -> list[Page]:
        """Return all the scorebook's pages as they are saved, or the latest so many, oldest first."""
        match_ids = self._saves.page_ids(self.visitor)[:most]
        pages = [self._saves.page(self.visitor, match_id) for match_id in reversed(match_ids)]
        return [page for page in pages if page is not None]

    def _own(self, match_id: str) -> Match:
        match = self._saves.match(match_id)
        if self.visitor not in match.seats:
            raise no_such_match()
        return match

    def _change(self, match_id: str, change: Callable[[Match, int], Match]) -> Match:
        """Save what a function makes of a match and the visitor's seat, and then let the agents see it."""
        with self.hall.transaction():
            before = self.match(match_id)
            match = self.hall.keep(change(before, before.seats[self.visitor]), before)
        has_just_ended = match.game.is_over and not before.game.is_over
        if match.awaits_bot or has_just_ended:
            self.hall.bots.wake(match)
        return match

    def _fill_in(self, page: Page, entry: Entry) -> Entry:
        """Have the expert play one of the person's deals, and save the result if that hand is in the scorebook."""
        record = entry.yours.record
        players = present_names((YARDSTICK, *entry.others), page.digests)
        experts = self.hall.call_apart(played_again, record, self.hall.roster.pins(players, page.digests))
        entry = entry._replace(experts=Hand.replayed(experts).played_by(filter(None, players)))
        with self.hall.transaction():
            latest = self._saves.page(self.visitor, page.match)
            if latest is not None and record.hand in latest.entries:
                self._saves.keep_page(self.visitor, latest.including(entry))
        return entry

    def _open_match_like(self, match: Match, seed: int | None) -> Match | None:
        """Return the open match that is to be resumed in place of a new one, if there is one."""
        if match.company is not None:
            return None
        for earlier in self.open_matches():
            if earlier.is_like(match) and seed in (None, earlier.seed):
                return earlier
        return None

    def _make_room(self, name: str | None) -> None:
        """Make room for one more unfinished match, or raise an error that says why there is none."""
        self._check_few_are_open()
        self._keep_latest(FINISHED_MATCHES_KEPT, "finished")
        self.hall.admit(self.visitor, name)

    def _keep_latest(self, count: int, state: State) -> None:
        """Delete all but the visitor's latest matches in a state. One that is among a friend's latest stays, whole."""
        for match_id in self._saves.match_ids(self.visitor, state)[count:]:
            friends = self._saves.visitors_at(match_id) - {self.visitor}
            if not any(match_id in self._saves.match_ids(friend, state)[:count] for friend in friends):
                self.hall.remove(match_id)

    def _check_few_are_open(self) -> None:
        if len(self._saves.match_ids(self.visitor, "open")) >= MAX_OPEN_MATCHES:
            raise Conflict(f"{MAX_OPEN_MATCHES} matches are open: finish one, or give one up under Free play")

    def _check_open(self, setup: Setup) -> None:
        venue = setup.venue
        if venue is not None and not venue.is_open(self.stars()):
            raise Conflict(f"win at table {venue.number - 1} to open table {venue.number}")


def _company_of(match: Match) -> Company:
    if match.company is None:
        raise Conflict("this is not a table of friends")
    if match.is_over:
        raise Conflict("the match is over")
    return match.company


def _check_turn(match: Match, turn: int) -> None:
    if match.turn != turn:
        raise _moved_on()


def _moved_on() -> Conflict:
    return Conflict("the match has moved on since this page last saw it")
