"""All that a page can do to a match, safe to call from many threads."""

import contextlib
import dataclasses
import threading
from collections.abc import Callable, Sequence

from fh_env import Agent, AgentError
from fh_env.notation.names import SOUTH
from fh_env.support.words import plural
from fh_play.errors import BadRequest, Conflict
from fh_play.room import claims
from fh_play.room.match import Hand, Match, Setup
from fh_play.room.roster import Roster, caveats, choose
from fh_play.room.saves import Saves
from fh_play.room.scorebook import Entry, Page

MAX_OPEN_MATCHES = 20
FINISHED_MATCHES_KEPT = 10
PRACTICES_KEPT = 5
PAGES_READ = 500


@dataclasses.dataclass
class _Bots:
    """A match's own agents, which think one at a time. They are loaded when the first of them has to move."""

    by_seat: dict[int, Agent] | None = None
    thinking: threading.Lock = dataclasses.field(default_factory=threading.Lock)


class CardRoom:
    """One person's matches, stars and scorebook. Every change is saved before it is returned.

    A method that changes a match takes the `turn` that its caller last saw, and raises `Conflict` if the match has
    moved on since. So a double click, or a second tab, cannot play twice.
    """

    def __init__(self, saves: Saves, roster: Roster) -> None:
        self.roster = roster
        self._saves = saves  # Never held while an agent loads or thinks.
        self._bots: dict[str, _Bots] = {}

    def stars(self) -> dict[int, int]:
        """Return the most stars won at each of the ladder's tables, by its number."""
        with self._saves.held():
            return self._saves.stars()

    def open_matches(self) -> list[Match]:
        """Return the unfinished matches, the most recently played first. Practices are left out."""
        with self._saves.held():
            return self._unfinished_matches()

    def notices(self) -> list[str]:
        """Return what has been found wrong with saved files since the room opened."""
        return list(self._saves.notices)

    def match(self, match_id: str) -> Match:
        """Return a match as it stands. An unfinished one is refused while its table is locked."""
        with self._saves.held():
            return self._in_play(match_id)

    def sit_down(self, setup: Setup, seed: int | None = None) -> tuple[Match, list[str]]:
        """Resume the open match with this setup, or begin one. Return it, and what its agents warn of.

        This loads the agents, so it can be slow. Only those that the roster offers may be named.
        """
        with self._saves.held():
            self._check_open(setup)
        match = dataclasses.replace(Match.begin(setup, seed), digests=self.roster.digests(setup.players))
        bots = self._seat_bots(match)
        warnings = caveats(bots, setup.rules)
        with self._saves.held():
            unfinished = self._unfinished_matches()
            for earlier in unfinished:
                if earlier.is_like(match) and seed in (None, earlier.seed):
                    return earlier, warnings
            if len(unfinished) >= MAX_OPEN_MATCHES:
                raise Conflict(f"{MAX_OPEN_MATCHES} matches are open: finish one, or give one up under Free play")
            self._saves.keep(match)
            self._bots[match.id] = _Bots(bots)
            for old in self._finished_matches()[FINISHED_MATCHES_KEPT:]:
                self._remove(old)
        return match, warnings

    def practise(self, match_id: str, number: int, move: int) -> Match:
        """Begin a finished hand again from just before one of its moves, as a match of its own."""
        with self._saves.held():
            practice = self._in_play(match_id).practice(number, move)
            earlier = [match for match in self._saves.matches() if match.is_practice]
            self._saves.keep(practice)
            for old in earlier[PRACTICES_KEPT - 1 :]:
                self._remove(old)
        return practice

    def give_up(self, match_id: str, turn: int | None = None) -> None:
        """Delete an unfinished match. The hands that it has put in the scorebook stay there."""
        with self._saves.held():
            match = self._saves.match(match_id)
            if match.is_over:
                raise Conflict("the match is over, so there is nothing to give up")
            if turn is not None:
                _check_turn(match, turn)
            self._remove(match)

    def play(self, match_id: str, turn: int, moves: Sequence[str]) -> Match:
        """Make the person's call or card, or their whole discard."""

        def change(match: Match) -> Match:
            if not match.awaits_person:
                raise Conflict("it is not your turn")
            if len(moves) != match.moves_due:
                raise BadRequest(f"this turn takes {plural(match.moves_due, 'move')}, not {len(moves)}")
            return match.after(moves)

        return self._change(match_id, turn, change)

    def deal(self, match_id: str, turn: int) -> Match:
        """Deal the next hand, once the last is over."""
        return self._change(match_id, turn, Match.deal)

    def take_back(self, match_id: str, turn: int) -> Match:
        """Return to just before the person's last call, card or discard."""
        return self._change(match_id, turn, Match.take_back)

    def claim(self, match_id: str, turn: int) -> Match:
        """Play out a hand in which the person is sure of every trick that is left."""

        def change(match: Match) -> Match:
            if not match.awaits_person or not claims.may_claim(match.game.view(SOUTH)):
                raise Conflict("you can claim when you are on lead, and sure of every trick that is left")
            return match.after(claims.cashing_out(match.game))

        return self._change(match_id, turn, change)

    def skip(self, match_id: str, turn: int) -> Match:
        """Let the bots finish a hand that South sits out."""
        match = self.match(match_id)
        _check_turn(match, turn)
        if not match.may_skip:
            raise Conflict("only a hand that you sit out can be skipped")
        while match.may_skip:
            match = self.advance(match_id, match.turn)
        return match

    def advance(self, match_id: str, turn: int) -> Match:
        """Let the bot to act take its turn, however long it thinks. If another tab has asked already, do nothing."""
        self.match(match_id)  # So that nothing is set up for a match that does not exist.
        bots = self._bots.setdefault(match_id, _Bots())
        with bots.thinking:
            match = self.match(match_id)
            if match.turn != turn:
                return match
            if match.game.is_over or match.awaits_person:
                raise Conflict("no bot is to act")
            if bots.by_seat is None:
                bots.by_seat = self._seat_bots(match)
            bot = bots.by_seat[match.game.view().seat]
            for _ in range(match.moves_due):
                match = match.after([choose(bot, match.game)])
            return self._change(match_id, turn, lambda _: match)

    def compare(self, match_id: str, number: int) -> Entry:
        """Return a finished hand beside the same deal with the expert as South, which is played now if need be."""
        with self._saves.held():
            match = self._in_play(match_id)
            yours = match.finished_hand(number)
            page = self._page(match)
        entry = page.entries.get(number)
        if entry is not None and entry.experts is not None:
            return entry
        return self._fill_in(page, yours)

    def scorebook(self, abandoned: threading.Event) -> list[Page]:
        """Return the scorebook's pages, oldest first.

        The expert first plays any hands that it has yet to, which can be slow, and stops if `abandoned` is set.
        """
        for page in self._pages():
            with contextlib.suppress(AgentError):  # This page's hands wait until their agents are at hand.
                for entry in page.entries.values():
                    if entry.experts is None and not abandoned.is_set():
                        self._fill_in(page, entry.yours)
        return self._pages()

    def _seat_bots(self, match: Match) -> dict[int, Agent]:
        return self.roster.seat(match.setup.players, match.setup.rules, match.seed, match.digests)

    def _pages(self) -> list[Page]:
        with self._saves.held():
            match_ids = self._saves.page_ids()[:PAGES_READ]
        pages = []
        for match_id in reversed(match_ids):
            with self._saves.held():  # A page at a time, so that a long scorebook holds up no move.
                page = self._saves.page(match_id)
            if page is not None:
                pages.append(page)
        return pages

    def _fill_in(self, page: Page, yours: Hand) -> Entry:
        """Have the expert play one of the person's deals, and save the result if that hand is in the scorebook."""
        entry = page.compared(yours, self.roster)
        with self._saves.held():
            latest = self._saves.page(page.match)
            if latest is not None and yours.record.hand in latest.entries:
                self._saves.keep_page(latest.including(entry))
        return entry

    def _change(self, match_id: str, turn: int, change: Callable[[Match], Match]) -> Match:
        """Change a match that is still at `turn`, and save it with the stars and the entry that it has earned."""
        with self._saves.held():
            match = self._in_play(match_id)
            _check_turn(match, turn)
            match = change(match)
            if match.setup.table is not None:
                self._saves.award(match.setup.table, match.stars)
            if match.game.is_over and match.counts(match.game.hand_number):
                self._saves.keep_page(self._page(match).including(Entry(match.hands[-1])))
            # The match goes last: a crash in between then costs one move, and neither the win nor the entry.
            self._saves.keep(match)
            if match.is_over:
                self._bots.pop(match_id, None)
            return match

    # The methods below are called with the saves held.

    def _page(self, match: Match) -> Page:
        return self._saves.page(match.id) or Page.for_match(match)

    def _unfinished_matches(self) -> list[Match]:
        return [match for match in self._saves.matches() if not match.is_practice and not match.is_over]

    def _finished_matches(self) -> list[Match]:
        return [match for match in self._saves.matches() if not match.is_practice and match.is_over]

    def _remove(self, match: Match) -> None:
        self._saves.remove(match)
        self._bots.pop(match.id, None)

    def _in_play(self, match_id: str) -> Match:
        """Return a match, unless it is waiting at a locked table, as it is after the stars have been deleted."""
        match = self._saves.match(match_id)
        if not match.is_over and not match.is_practice:
            self._check_open(match.setup)
        return match

    def _check_open(self, setup: Setup) -> None:
        venue = setup.venue
        if venue is not None and not venue.is_open(self._saves.stars()):
            raise Conflict(f"win at table {venue.number - 1} to open table {venue.number}")


def _check_turn(match: Match, turn: int) -> None:
    if match.turn != turn:
        raise Conflict("the match has moved on since this page last saw it")
