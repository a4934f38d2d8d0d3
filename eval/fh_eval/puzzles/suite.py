"""The puzzles, and an agent's score on them."""

import dataclasses
import functools
import tomllib
from importlib import resources
from typing import Any, NamedTuple

from fh_env import ACTIONS, Rules, View
from fh_env.agent import AgentFault, remembers
from fh_env.deals import Deal
from fh_env.memory import own_instance
from fh_env.playout import choice_of
from fh_env.records import Record
from fh_eval.arena.teams import Member, MemberLike, seeded_globals
from fh_eval.errors import ArenaError, Fault
from fh_eval.limits import MAX_SEED, whole_number
from fh_eval.puzzles import DEFAULT_SUITE, SUITES

RULES = Rules.of("australian")


@dataclasses.dataclass(frozen=True)
class Puzzle:
    """A puzzle is a position in which some moves are clearly right, from what the seat to act can know."""

    name: str
    complaint: str
    record: Record
    """The hand up to the decision. The other seats' cards are one layout of many, and no part of the puzzle."""
    answers: tuple[str, ...]
    blunders: tuple[str, ...]
    """The moves complained of. Other moves that are not answers are wrong too."""
    why: str

    @property
    def view(self) -> View:
        """This is the view of the seat that must decide. It replays the record each time."""
        return self.record.replay().view()

    @property
    def is_for_the_match(self) -> bool:
        """This tells whether the score matters, so that moves are judged by matches won and not by points."""
        return any(self.record.deal["scores"])


class Attempt(NamedTuple):
    """An attempt is the move that an agent chose in a puzzle."""

    puzzle: Puzzle
    move: str

    @property
    def passed(self) -> bool:
        """An attempt has passed if its move is one of the answers."""
        return self.move in self.puzzle.answers

    def to_dict(self) -> dict[str, Any]:
        """Return the attempt and its puzzle for JSON."""
        return {
            "name": self.puzzle.name,
            "complaint": self.puzzle.complaint,
            "move": self.move,
            "answers": self.puzzle.answers,
            "passed": self.passed,
            "record": self.puzzle.record.to_dict(),
        }


@functools.cache
def puzzles(suite: str = DEFAULT_SUITE) -> tuple[Puzzle, ...]:
    """Read the puzzles of a suite, with those of each complaint together."""
    if suite not in SUITES:
        raise ArenaError(f"there is no puzzle suite {suite!r}: choose {' or '.join(SUITES)}")
    text = resources.files("fh_eval.puzzles").joinpath(f"{suite}.toml").read_text(encoding="utf-8")
    found = []
    for name, group in tomllib.loads(text).items():
        for number, fields in enumerate(group["puzzles"], 1):
            found.append(_puzzle(f"{name}-{number}", group["complaint"], fields))
    return tuple(found)


def _puzzle(name: str, complaint: str, fields: dict[str, Any]) -> Puzzle:
    def moves(key: str) -> tuple[str, ...]:
        return tuple(fields.get(key, "").replace(",", " ").split())

    deal: Deal = {
        "hands": [hand.split() for hand in fields["hands"]],
        "kitty": list(moves("kitty")),
        "dealer": fields["dealer"],
        "scores": fields.get("scores", [0, 0]),
    }
    record = Record(RULES, deal, moves("calls") + moves("discards") + moves("tricks"))
    return Puzzle(name, complaint, record, moves("answers"), moves("blunders"), fields["why"])


def attempt_puzzles(agent: MemberLike, seed: int = 0, suite: str = DEFAULT_SUITE) -> list[Attempt]:
    """Ask an agent, or the one that a spec names, for its move in each puzzle of a suite."""
    return attempts_of(Member.of(agent), seed, suite)


def attempts_of(member: Member, seed: int, suite: str) -> list[Attempt]:
    """Ask an agent that has already been looked up for its move in each puzzle of a suite."""
    seed = whole_number("the seed", seed, 0, MAX_SEED)
    attempts = []
    with seeded_globals(seed % 2**32):
        agent = member.admit(RULES, seed)
        for puzzle in puzzles(suite):
            if remembers(agent):  # Each puzzle is a match of its own.
                agent = own_instance(member.agent, seed)
            try:
                action = choice_of(agent, puzzle.record.replay())
            except AgentFault as fault:
                raise Fault.of(member.name, fault, puzzle.record) from fault.__cause__
            attempts.append(Attempt(puzzle, ACTIONS[action]))
    return attempts
