"""Moving the agents: each match's own, in the background, until a person is to move."""

import collections
import dataclasses
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future

from fh_env import Agent, AgentError, FhError
from fh_env.support.words import printable
from fh_play.room.match import Match
from fh_play.room.roster import Roster, choose, is_quick, tell_of_hand

MATCHES_SEATED = 1000
"""The agents of this many matches stay loaded. Any others are loaded again when they are next needed."""

THINKING_FOR_ONE_VISITOR = 2
"""The slow agents of this many of a visitor's matches may think at once, and the others wait."""

_FINISHED = object()


@dataclasses.dataclass
class _Seated:
    """A match's own agents, by seat, and how many of its finished hands they have been shown."""

    agents: dict[int, Agent]
    hands_shown: int = 0
    turns_taken_back: int = 0


@dataclasses.dataclass
class _Run:
    """The agents' work at one match. It looks at the match again for as long as it `is_wanted`."""

    done: Future[None] = dataclasses.field(default_factory=Future)
    is_wanted: bool = True


class Bots:
    """The agents of every match. A slow or stuck one holds up only its own table.

    Each match's agents think in a thread of their own. A busy server sets `call_soon` to its event loop's, and quick
    agents then move on that loop, since many threads would spend their time fighting over the interpreter. Their
    matches wait in one line, and the loop takes one turn at a time, so a person's move never waits behind the line.

    `read` returns a match by its id. `save` keeps an agent's move, given the match before and after it, unless the
    match has changed meanwhile. `report` is told why a match's agents cannot go on.
    """

    def __init__(
        self,
        roster: Roster,
        read: Callable[[str], Match],
        save: Callable[[Match, Match], None],
        report: Callable[[str, FhError], None],
    ) -> None:
        self.call_soon: Callable[..., object] | None = None
        self._roster = roster
        self._read = read
        self._save = save
        self._report = report
        self._lock = threading.Lock()
        self._runs: dict[str, _Run] = {}
        self._line = collections.deque[Iterator[None]]()
        self._seated = collections.OrderedDict[str, _Seated]()
        self._allowances = weakref.WeakValueDictionary[str, threading.Semaphore]()

    def load(self, match: Match) -> dict[int, Agent]:
        """Load a fresh agent for each seat of a match that may need one, which can be slow."""
        return self._roster.seat(match.setup.agents, match.setup.rules, match.seed, match.digests)

    def adopt(self, match: Match, agents: dict[int, Agent]) -> None:
        """Keep some agents, fresh from `load`, to play a match."""
        self._keep(match.id, _Seated(agents))

    def wake(self, match: Match) -> Future[None]:
        """Set a match's agents moving, if they are not already. The result is ready once none of them is to move."""
        with self._lock:
            run = self._runs.get(match.id)
            if run is None:
                run = self._runs[match.id] = _Run()
                self._start(match, run)
            run.is_wanted = True
            return run.done

    def _start(self, match: Match, run: _Run) -> None:
        names = [name for name in match.setup.agents if name is not None]
        is_brief = all(map(is_quick, names)) and not match.setup.watching  # A watched match plays a whole hand at once.
        turns = self._work(match.id, run)
        if is_brief and self.call_soon is not None:
            self._line.append(turns)
            if len(self._line) == 1:
                self.call_soon(self._take_a_turn)
        else:
            allowance = self._allowances.setdefault(match.owner, threading.Semaphore(THINKING_FOR_ONE_VISITOR))
            threading.Thread(target=_take_every_turn, args=[turns, allowance], daemon=True).start()

    def _take_a_turn(self) -> None:
        """Take one turn at the match that is first in line, and then let the loop answer any requests."""
        assert self.call_soon is not None
        has_finished = True
        try:
            has_finished = next(self._line[0], _FINISHED) is _FINISHED
        finally:  # One match's failure must not stop the line.
            with self._lock:
                if has_finished:
                    self._line.popleft()
                if self._line:
                    self.call_soon(self._take_a_turn)

    def _work(self, match_id: str, run: _Run) -> Iterator[None]:
        """Do a run's work, with a pause after each turn."""
        try:
            while self._goes_on(match_id, run):
                yield from self._play(match_id)
        except Exception as error:
            with self._lock:
                del self._runs[match_id]
            run.done.set_exception(error)
            if isinstance(error, FhError):
                self._report(match_id, error)
            else:
                traceback.print_exception(error)
        else:
            run.done.set_result(None)

    def _goes_on(self, match_id: str, run: _Run) -> bool:
        """Say whether the match has been woken since it was last looked at. If it has not, the run is over."""
        with self._lock:
            was_wanted = run.is_wanted
            run.is_wanted = False
            if not was_wanted:
                del self._runs[match_id]
            return was_wanted

    def _play(self, match_id: str) -> Iterator[None]:
        """Make the agents' moves until it is a person's turn, or the hand is over, with a pause after each turn."""
        match = self._read(match_id)
        try:
            while match.awaits_bot:
                self._save(match, self._after_a_turn(match))
                yield
                match = self._read(match_id)
            if match.game.is_over:
                self._up_to_date(match)
        except AgentError as error:
            self._seated.pop(match_id, None)  # It may have been shown half of a hand's end.
            if self._roster.is_public:  # The error may tell of the agent's cards, its files or its name.
                print(f"An agent has failed: {printable(error)}", flush=True)
                raise AgentError(
                    "one of the other players cannot go on. Please tell whoever runs this table"
                ) from error
            raise

    def _after_a_turn(self, match: Match) -> Match:
        agent = self._up_to_date(match)[match.game.view().seat]
        for _ in range(match.moves_due):
            match = match.after([choose(agent, match.game)], by_bot=True)
        return match

    def _up_to_date(self, match: Match) -> dict[int, Agent]:
        """Return a match's agents, once they have been shown every hand that has finished, even before a restart."""
        seated = self._seated.get(match.id)
        turns_taken_back = sum(match.taken_back.values())
        if seated is None or seated.turns_taken_back != turns_taken_back:  # None may recall a move that was undone.
            seated = _Seated(self.load(match), turns_taken_back=turns_taken_back)
        self._keep(match.id, seated)
        for hand in match.finished_hands[seated.hands_shown :]:
            tell_of_hand(seated.agents, hand.game)
            seated.hands_shown += 1
        return seated.agents

    def _keep(self, match_id: str, seated: _Seated) -> None:
        with self._lock:
            self._seated[match_id] = seated
            self._seated.move_to_end(match_id)
            if len(self._seated) > MATCHES_SEATED:
                self._seated.popitem(last=False)


def _take_every_turn(turns: Iterator[None], allowance: threading.Semaphore) -> None:
    with allowance:
        for _ in turns:
            pass
