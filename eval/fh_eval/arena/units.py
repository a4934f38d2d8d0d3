"""What a contest is counted in: deals, pairs of matches, or sittings."""

import dataclasses
from typing import Literal

from fh_env import Rules
from fh_env.support.words import plural
from fh_eval.errors import ArenaError
from fh_eval.limits import (
    DEFAULT_DEALS,
    DEFAULT_SITTING_HANDS,
    MAX_DEALS,
    MAX_HANDS,
    MAX_PAIRS,
    MAX_SITTING_HANDS,
    whole_number,
)


@dataclasses.dataclass(frozen=True)
class Unit:
    """A unit is what each table plays: one hand, a match, or a sitting of hands that each start from no score."""

    episode: Literal["hand", "match", "sitting"] = "hand"
    hands: int = 1
    """The length of a sitting, or where a match is cut off."""

    @classmethod
    def match(cls, max_hands: int) -> "Unit":
        """Make the unit of a match that is cut off at `max_hands`."""
        return cls("match", whole_number("the most hands in a match", max_hands, 1, MAX_HANDS))

    @classmethod
    def sitting(cls, hands: int) -> "Unit":
        """Make the unit of a sitting of so many hands."""
        return cls("sitting", whole_number("the number of hands in a sitting", hands, 1, MAX_SITTING_HANDS))

    def checked_count(self, count: int) -> int:
        """Return `count` if so many of these may be played. Otherwise raise `ArenaError`."""
        if self.episode == "hand":
            return whole_number("the number of deals", count, 1, MAX_DEALS)
        if self.episode == "match":
            return whole_number("the number of pairs of matches", count, 1, MAX_PAIRS)
        return whole_number(
            f"the number of sittings of {plural(self.hands, 'hand')}", count, 1, MAX_DEALS // self.hands
        )

    def counted(self, count: int, rules: Rules) -> str:
        """Write a count of these, such as "2,000 deals", "1 match pair" or "50 sittings of 20 hands"."""
        if self.episode == "hand":
            return plural(count, "deal")
        if self.episode == "match":
            return plural(count, "match triple" if rules.sides == 3 else "match pair")
        return f"{plural(count, 'sitting')} of {plural(self.hands, 'hand')}"


def unit_and_count(
    deals: int | None, pairs: int | None, sittings: int | None, max_hands: int, hands: int | None
) -> tuple[Unit, int]:
    """Read the arguments that say how long a contest is. With none, it is the usual number of deals."""
    if sum(count is not None for count in (deals, pairs, sittings)) > 1:
        raise ArenaError("a contest is played over deals, matches or sittings: give one of them, not both or all")
    if hands is not None and sittings is None:
        raise ArenaError("a number of hands is the length of a sitting, so give the number of sittings too")
    if pairs is not None:
        unit = Unit.match(max_hands)
        count = pairs
    elif sittings is not None:
        unit = Unit.sitting(DEFAULT_SITTING_HANDS if hands is None else hands)
        count = sittings
    else:
        unit = Unit()
        count = DEFAULT_DEALS if deals is None else deals
    return unit, unit.checked_count(count)
