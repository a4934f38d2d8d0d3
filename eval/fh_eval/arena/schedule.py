"""Cutting a contest into blocks, which fix the agents' seeds, and those into parts that take a few seconds.

Blocks are cut in the same places whatever the workers and the clock do. They grow with the work done, so that a
network gets large batches. Parts follow the clock, so that little is lost when a slow contest stops.
"""

from typing import NamedTuple

from fh_env.core.table import Rng
from fh_eval.arena.contest import Contest

LARGEST_BLOCK = 1024
PART_SECONDS = 3.0

_FIRST_LOOK = 100  # Results are too uneven for an interval on fewer.
_LEAST_GROWTH_BETWEEN_LOOKS = 1.4


class Part(NamedTuple):
    """A part is a run of consecutive deals, within one block, that are played together."""

    block: int
    """The first deal of the block, for which the agents are seeded."""
    first: int
    """The first deal of the part."""
    states: Rng
    """The random state of each deal, from `first` to the end of the block."""
    size: int
    """How many of those deals to play, if the block turns out to be divisible."""


class Schedule:
    """A schedule hands out the deals of a contest, from `done` up to `count`, one part at a time."""

    def __init__(self, contest: Contest, count: int, done: int) -> None:
        self._states = contest.deals.states(count)
        self._next_deal = done
        self._block = 0
        self._part_size = 1
        self._is_divisible = True

    def next_part(self) -> Part | None:
        """Return the next part to be played, or None once every deal has been handed out."""
        if self._next_deal >= len(self._states):
            return None
        while _end_of_block(self._block) <= self._next_deal:
            self._block = _end_of_block(self._block)
        states = self._states[self._next_deal : _end_of_block(self._block)]
        size = min(self._part_size, len(states)) if self._is_divisible else len(states)
        part = Part(self._block, self._next_deal, states, size)
        self._next_deal += size
        return part

    def note(self, part: Part, deals: int, seconds: float) -> None:
        """Learn from a finished part, of so many deals and seconds, how large to make those that follow."""
        if deals != part.size:
            # The whole block had to be played, as the agents' moves depend on where it is cut.
            self._is_divisible = False
        self._next_deal = max(self._next_deal, part.first + deals)
        deals_a_second = deals / max(seconds, 1e-6)
        self._part_size = max(int(PART_SECONDS * deals_a_second), 1)


def looks_up_to(count: int) -> tuple[int, ...]:
    """Return the numbers of deals at which a sequential test looks at a contest. The last of them is `count`.

    The others are the ends of blocks, so they too are the same whatever the workers and the clock do.
    """
    looks = []
    due: float = _FIRST_LOOK
    deals = 1
    while deals < count:
        if deals >= due:
            looks.append(deals)
            due = deals * _LEAST_GROWTH_BETWEEN_LOOKS
        deals = _end_of_block(deals)
    return (*looks, count)


def _end_of_block(first_deal: int) -> int:
    size = max(first_deal // 2, 1)
    return first_deal + min(size, LARGEST_BLOCK)
