"""The eight tables.

`tools.calibrate_tables` measures the first seven, so their networks are named with a version. The last seats whichever
`master` is the newest.
"""

import dataclasses
from collections.abc import Mapping

from fh_play.errors import NotFound


@dataclasses.dataclass(frozen=True)
class Venue:
    """One of the ladder's tables: its regular players, and what a win there earns."""

    number: int
    name: str
    blurb: str
    partner: str
    opponents: tuple[str, str]
    """The agents that sit West and East."""
    margins: tuple[int, int]
    """The winning margins that earn two stars and three."""

    def players(self, south: str | None = None) -> tuple[str | None, ...]:
        """Return the agent in each seat, from South. None stands for the person."""
        west, east = self.opponents
        return south, west, self.partner, east

    def stars(self, margin: int) -> int:
        """Return the stars that a win by this margin earns. A side may win while behind on points."""
        return 1 + sum(margin >= needed for needed in self.margins)

    def is_open(self, stars: Mapping[int, int]) -> bool:
        """Say whether a person may sit here, given the stars that they hold at each table."""
        return self.number == 1 or self.number - 1 in stars or self.number in stars


LADDER = (
    Venue(
        1,
        "Bowls Club Social",
        "Tea, lamingtons and hopeful bidding. Your partner knows the game; the other two are still learning it.",
        partner="careful-sociable-club",
        opponents=("sociable-beginner", "sociable-beginner"),
        margins=(500, 750),
    ),
    Venue(
        2,
        "Railway Hotel",
        "Thursday night in the back bar. West is sound, East is still learning, and your partner counts every card.",
        partner="careful-steady-counter",
        opponents=("sociable-club", "sociable-beginner"),
        margins=(400, 700),
    ),
    Venue(
        3,
        "District Pennant",
        "No beginners here: both opponents are sound, and play by the book.",
        partner="careful-steady-counter",
        opponents=("sociable-club", "sociable-club"),
        margins=(400, 700),
    ),
    Venue(
        4,
        "Country Week",
        "East is as sound as ever. West is a trained network, which learned the game by playing it.",
        partner="careful-steady-counter",
        opponents=("sociable-adept-v3", "sociable-club"),
        margins=(400, 700),
    ),
    Venue(
        5,
        "State Championship",
        "Nobody here plays by the book: both opponents are trained networks.",
        partner="careful-steady-counter",
        opponents=("sociable-adept-v3", "sociable-adept-v3"),
        margins=(400, 700),
    ),
    Venue(
        6,
        "Southern Cross Cup",
        "Three trained networks, your partner among them. West has played far more than East.",
        partner="careful-steady-expert-v3",
        opponents=("sociable-expert-v3", "sociable-adept-v3"),
        margins=(400, 700),
    ),
    Venue(
        7,
        "World Invitational",
        "That experienced network now sits in all three seats.",
        partner="careful-steady-expert-v3",
        opponents=("sociable-expert-v3", "sociable-expert-v3"),
        margins=(400, 700),
    ),
    Venue(
        8,
        "The Master's Table",
        "Your opponents are the strongest network, searching ahead before each move. There is nobody left to beat.",
        partner="careful-steady-expert-v3",
        opponents=("sociable-master", "sociable-master"),
        margins=(400, 700),
    ),
)


def venue(number: int) -> Venue:
    """Return the table of that number, counted from 1, or raise `NotFound`."""
    if not 1 <= number <= len(LADDER):
        raise NotFound(f"the tables run from 1 to {len(LADDER)}, so there is no table {number!r:.40}")
    return LADDER[number - 1]
