"""The puzzles, and an agent's score on them."""

import dataclasses
import functools
import tomllib
from importlib import resources
from typing import Any, NamedTuple

from fh_env import ACTIONS, Rules, View
from fh_env.agent import AgentFault
from fh_env.playout import choice_of
from fh_env.records import Record
from fh_eval.arena.blocks import seeded_globals
from fh_eval.arena.deal_sets import MAX_SEED, whole_number
from fh_eval.arena.teams import Member, MemberLike
from fh_eval.errors import ArenaError, Fault

SUITE = "table-sense-v1"
SUITES = (SUITE, "blunders-v1")
"""Published scores name these, so different puzzles get a new name."""


@dataclasses.dataclass(frozen=True)
class Puzzle:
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
        return self.record.replay().view()

    @property
    def is_for_the_match(self) -> bool:
        """Whether the score matters, so that moves are judged by matches won and not by points."""
        return any(self.record.deal["scores"])


class Attempt(NamedTuple):
    puzzle: Puzzle
    move: str

    @property
    def passed(self) -> bool:
        return self.move in self.puzzle.answers


@functools.cache
def puzzles(suite: str = SUITE) -> tuple[Puzzle, ...]:
    if suite not in SUITES:
        raise ArenaError(f"there is no puzzle suite {suite!r}: choose {' or '.join(SUITES)}")
    text = resources.files("fh_eval.puzzles").joinpath(f"{suite}.toml").read_text(encoding="utf-8")
    return tuple(
        _puzzle(f"{name}-{number}", group["complaint"], fields)
        for name, group in tomllib.loads(text).items()
        for number, fields in enumerate(group["puzzles"], 1)
    )


def _puzzle(name: str, complaint: str, fields: dict[str, Any]) -> Puzzle:
    def names(key: str) -> tuple[str, ...]:
        return tuple(fields.get(key, "").replace(",", " ").split())

    hands, scores = [hand.split() for hand in fields["hands"]], fields.get("scores", [0, 0])
    record = Record(
        Rules(),
        {"hands": hands, "kitty": list(names("kitty")), "dealer": fields["dealer"], "scores": scores},
        names("calls") + names("discards") + names("tricks"),
    )
    return Puzzle(name, complaint, record, names("answers"), names("blunders"), fields["why"])


def attempt_puzzles(agent: MemberLike, seed: int = 0, suite: str = SUITE) -> list[Attempt]:
    """Ask an agent for its move in each puzzle."""
    member, seed = Member.of(agent), whole_number("the seed", seed, 0, MAX_SEED)
    with seeded_globals(seed % 2**32):
        player, attempts = member.admit(Rules(), seed), []
        for puzzle in puzzles(suite):
            try:
                attempts.append(Attempt(puzzle, ACTIONS[choice_of(player, puzzle.record.replay())]))
            except AgentFault as fault:
                raise Fault.of(member.name, fault, puzzle.record) from fault.__cause__
    return attempts
