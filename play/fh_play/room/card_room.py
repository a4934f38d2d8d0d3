"""All that a page can do to a match, safe to call from many threads."""

import contextlib
import dataclasses
import threading
from collections.abc import Callable, Sequence

from fh_env import Agent, AgentError, Phase
from fh_env.notation.names import SOUTH
from fh_play.errors import BadRequest, Conflict
from fh_play.room import claims, ladder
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
    """A match's own agents, which think one at a time."""

    by_seat: dict[int, Agent] | None = None
    thinking: threading.Lock = dataclasses.field(default_factory=threading.Lock)


class CardRoom:
    def __init__(self, saves: Saves, roster: Roster) -> None:
        self.roster = roster
        self._saves = saves  # Never held while an agent loads or thinks.
        self._bots: dict[str, _Bots] = {}

    def stars(self) -> dict[int, int]:
        with self._saves.held():
            return self._saves.stars()

    def open_matches(self) -> list[Match]:
        with self._saves.held():
            return [match for match in self._real_matches() if not match.is_over]

    def notices(self) -> list[str]:
        return list(self._saves.notices)

    def match(self, match_id: str) -> Match:
        with self._saves.held():
            return self._in_play(match_id)

    def sit_down(self, setup: Setup, seed: int | None = None) -> tuple[Match, list[str]]:
        """Resume the open match with this setup, or begin one. Also returns what its agents warn of."""
        with self._saves.held():
            self._check_open(setup)
        match = Match.begin(setup, seed)
        match = dataclasses.replace(match, digests=self.roster.digests(setup.players))
        bots = self.roster.seat(setup.players, setup.rules, match.seed, match.digests)
        warnings = caveats(bots, setup.rules)
        with self._saves.held():
            waiting = [old for old in self._real_matches() if not old.is_over]
            for old in waiting:
                if old.is_like(match) and seed in (None, old.seed):
                    return old, warnings
            if len(waiting) >= MAX_OPEN_MATCHES:
                raise Conflict(f"{MAX_OPEN_MATCHES} matches are open: finish one, or give one up under Free play")
            self._saves.keep(match)
            self._bots[match.id] = _Bots(bots)
            for old in [old for old in self._real_matches() if old.is_over][FINISHED_MATCHES_KEPT:]:
                self._remove(old)
        return match, warnings

    def practise(self, match_id: str, number: int, move: int) -> Match:
        """Begin a finished hand again, as a match of its own."""
        with self._saves.held():
            practice = self._in_play(match_id).practice(number, move)
            earlier = [old for old in self._saves.matches() if old.original]
            self._saves.keep(practice)
            for old in earlier[PRACTICES_KEPT - 1 :]:
                self._remove(old)
        return practice

    def give_up(self, match_id: str, turn: int | None = None) -> None:
        with self._saves.held():
            if (match := self._saves.match(match_id)).is_over:
                raise Conflict("the match is over, so there is nothing to give up")
            if turn is not None:
                _check_turn(match, turn)
            self._remove(match)

    def play(self, match_id: str, turn: int, moves: Sequence[str]) -> Match:
        """The person's call or card, or the whole discard."""

        def change(match: Match) -> Match:
            if not match.awaits_person:
                raise Conflict("it is not your turn")
            if len(moves) != (due := _moves_due(match)):
                raise BadRequest(f"this turn takes {due} move{'s' * (due > 1)}, not {len(moves)}")
            return match.after(moves)

        return self._change(match_id, turn, change)

    def deal(self, match_id: str, turn: int) -> Match:
        return self._change(match_id, turn, Match.deal)

    def take_back(self, match_id: str, turn: int) -> Match:
        return self._change(match_id, turn, Match.take_back)

    def claim(self, match_id: str, turn: int) -> Match:
        def change(match: Match) -> Match:
            if not match.awaits_person or not claims.may_claim(match.game.view(SOUTH)):
                raise Conflict("you can claim when you are on lead, and sure of every trick that is left")
            return match.after(claims.cashing_out(match.game))

        return self._change(match_id, turn, change)

    def skip(self, match_id: str, turn: int) -> Match:
        """Let the bots finish a hand that South sits out."""
        _check_turn(match := self.match(match_id), turn)
        if not match.may_skip:
            raise Conflict("only a hand that you sit out can be skipped")
        while match.may_skip:
            match = self.advance(match_id, match.turn)
        return match

    def advance(self, match_id: str, turn: int) -> Match:
        """Let the bot to act take its turn. If another tab has already asked, just return the match."""
        bots = self._bots.setdefault(self.match(match_id).id, _Bots())
        with bots.thinking:
            if (match := self.match(match_id)).turn != turn:
                return match
            if match.game.is_over or match.awaits_person:
                raise Conflict("no bot is to act")
            if bots.by_seat is None:
                bots.by_seat = self.roster.seat(match.setup.players, match.setup.rules, match.seed, match.digests)
            bot = bots.by_seat[match.game.view().seat]
            for _ in range(_moves_due(match)):
                match = match.after([choose(bot, match.game)])
            return self._change(match_id, turn, lambda _: match)

    def compare(self, match_id: str, number: int) -> Entry:
        """A finished hand, beside the same deal with the expert as South."""
        with self._saves.held():
            yours = (match := self._in_play(match_id)).finished_hand(number)
            page = self._page(match)
        if (entry := page.entries.get(number)) and entry.experts:
            return entry
        return self._fill_in(page, yours)

    def scorebook(self, abandoned: threading.Event) -> list[Page]:
        """Oldest first. It catches up on any hands that the expert has yet to play, if their agents are at hand."""
        for page in self._pages():
            with contextlib.suppress(AgentError):
                for yours, experts in page.entries.values():
                    if not experts and not abandoned.is_set():
                        self._fill_in(page, yours)
        return self._pages()

    def _pages(self) -> list[Page]:
        with self._saves.held():
            ids = self._saves.ids("scorebook")[:PAGES_READ]
        pages = []
        for match_id in reversed(ids):
            with self._saves.held():  # A page at a time, so that a long scorebook holds up no move.
                pages.append(self._saves.page(match_id))
        return [page for page in pages if page]

    def _page(self, match: Match) -> Page:
        return self._saves.page(match.id) or Page.for_match(match)

    def _fill_in(self, page: Page, yours: Hand) -> Entry:
        entry = page.compared(yours, self.roster)
        with self._saves.held():
            if (latest := self._saves.page(page.match)) and yours.record.hand in latest.entries:
                self._saves.keep_page(latest.including(entry))
        return entry

    def _change(self, match_id: str, turn: int, change: Callable[[Match], Match]) -> Match:
        with self._saves.held():
            _check_turn(match := self._in_play(match_id), turn)
            match = change(match)
            # The match last: a crash in between then costs one move, and neither the win nor the entry.
            if match.setup.table is not None:
                self._saves.award(match.setup.table, match.stars)
            if match.game.is_over and match.counts(match.game.hand_number):
                self._saves.keep_page(self._page(match).including(Entry(match.hands[-1])))
            self._saves.keep(match)
            if match.is_over:
                self._bots.pop(match_id, None)
            return match

    def _real_matches(self) -> list[Match]:
        return [match for match in self._saves.matches() if not match.original]

    def _remove(self, match: Match) -> None:
        self._saves.remove(match)
        self._bots.pop(match.id, None)

    def _in_play(self, match_id: str) -> Match:
        """An unfinished match waits while its table is locked, as it is after the stars have been deleted."""
        if not (match := self._saves.match(match_id)).is_over and not match.original:
            self._check_open(match.setup)
        return match

    def _check_open(self, setup: Setup) -> None:
        if setup.table is not None and not ladder.venue(setup.table).is_open(self._saves.stars()):
            raise Conflict(f"win at table {setup.table - 1} to open table {setup.table}")


def _check_turn(match: Match, turn: int) -> None:
    if match.turn != turn:
        raise Conflict("the match has moved on since this page last saw it")


def _moves_due(match: Match) -> int:
    game = match.game
    return game.rules.kitty_size - len(game.discards) if game.phase is Phase.DISCARD else 1
