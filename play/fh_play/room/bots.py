"""Moving the agents: each match's own, in the background, until a person is to move."""

import collections
import dataclasses
import threading
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import Future

from fh_env import Agent, AgentError, FhError
from fh_env.support.words import printable
from fh_play.room.match import Match
from fh_play.room.roster import Roster, choose, is_quick, tell_of_hand

MATCHES_SEATED = 1000
"""The agents of this many matches stay loaded. Any others are loaded again when they are next needed."""

THINKING_FOR_ONE_VISITOR = 2
"""The slow agents of this many of a visitor's matches may think at once, and the others wait."""


@dataclasses.dataclass
class _Seated:
    """A match's own agents, by seat, and how many of its finished hands they have been shown."""

    agents: dict[int, Agent]
    hands_shown: int = 0
    turns_taken_back: int = 0


@dataclasses.dataclass
class _Run:
    """A thread's work at one match. It looks at the match again for as long as it `is_wanted`."""

    done: Future[None] = dataclasses.field(default_factory=Future)
    is_wanted: bool = True


class Bots:
    """The agents of every match. A slow or stuck one holds up only its own table.

    Matches whose agents are quick take turns in one thread, since many threads would spend their time fighting over
    the interpreter. Any other match has a thread of its own.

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
        self._roster = roster
        self._read = read
        self._save = save
        self._report = report
        self._lock = threading.Lock()
        self._runs: dict[str, _Run] = {}
        self._quick_runs = collections.deque[tuple[str, _Run]]()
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
        if all(map(is_quick, names)) and not match.setup.watching:  # A watched match plays a whole hand at once.
            self._quick_runs.append((match.id, run))
            if len(self._quick_runs) == 1:
                threading.Thread(target=self._work_in_turn, daemon=True).start()
        else:
            allowance = self._allowances.setdefault(match.owner, threading.Semaphore(THINKING_FOR_ONE_VISITOR))
            threading.Thread(target=self._work_apart, args=[match.id, run, allowance], daemon=True).start()

    def _work_in_turn(self) -> None:
        """Do the quick runs until none is left. Each stays in the queue meanwhile, so that no second thread starts."""
        is_any_left = True
        while is_any_left:
            self._work(*self._quick_runs[0])
            with self._lock:
                self._quick_runs.popleft()
                is_any_left = bool(self._quick_runs)

    def _work_apart(self, match_id: str, run: _Run, allowance: threading.Semaphore) -> None:
        with allowance:
            self._work(match_id, run)

    def _work(self, match_id: str, run: _Run) -> None:
        try:
            while self._goes_on(match_id, run):
                self._play(match_id)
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

    def _play(self, match_id: str) -> None:
        """Make the agents' moves until it is a person's turn, or the hand is over."""
        match = self._read(match_id)
        try:
            while match.awaits_bot:
                self._save(match, self._after_a_turn(match))
                match = self._read(match_id)
            if match.game.is_over:
                self._up_to_date(match)
        except AgentError as error:
            self._seated.pop(match_id, None)  # It may have been shown half of a hand's end.
            if match.is_sitting:  # The error may name the agent, which is for the researcher's eyes alone.
                print(f"An agent of the study has failed: {printable(error)}", flush=True)
                raise AgentError("one of the other players cannot go on. Please tell the study's organiser") from error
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
