"""The eight tables. `fh_play.calibration` measures them."""

import dataclasses
from collections.abc import Mapping

from fh_play.errors import NotFound


@dataclasses.dataclass(frozen=True)
class Venue:
    number: int
    name: str
    blurb: str
    partner: str
    opponents: tuple[str, str]
    """West, then East."""
    margins: tuple[int, int]
    """The winning margins that earn two stars and three."""

    def players(self, south: str | None = None) -> tuple[str | None, ...]:
        return south, self.opponents[0], self.partner, self.opponents[1]

    def stars(self, margin: int) -> int:
        """For a win. A side may win while behind on points."""
        return 1 + sum(margin >= needed for needed in self.margins)

    def is_open(self, stars: Mapping[int, int]) -> bool:
        return self.number == 1 or self.number - 1 in stars or self.number in stars


LADDER = (
    Venue(
        1,
        "Bowls Club Social",
        "Tea, lamingtons and hopeful bidding. Your partner knows the game; the other two are still learning it.",
        partner="club",
        opponents=("beginner", "beginner"),
        margins=(600, 900),
    ),
    Venue(
        2,
        "Railway Hotel",
        "Thursday night in the back bar. One of your opponents has played here for years.",
        partner="beginner",
        opponents=("club", "beginner"),
        margins=(450, 750),
    ),
    Venue(
        3,
        "District Pennant",
        "Two sound players who bid what they hold and draw trumps.",
        partner="club",
        opponents=("club", "club"),
        margins=(450, 750),
    ),
    Venue(
        4,
        "Country Week",
        "The best of the districts. Somebody at this table is counting the cards.",
        partner="club",
        opponents=("counter", "club"),
        margins=(450, 750),
    ),
    Venue(
        5,
        "State Championship",
        "Both opponents remember every card, and think through what the rest may be.",
        partner="counter",
        opponents=("counter", "counter"),
        margins=(450, 750),
    ),
    Venue(
        6,
        "Southern Cross Cup",
        "A trained network in every other seat. It learned the game by playing, and has habits of its own.",
        partner="adept",
        opponents=("adept", "adept"),
        margins=(450, 750),
    ),
    Venue(
        7,
        "World Invitational",
        "The network that gives your hints now sits on both sides of you.",
        partner="expert",
        opponents=("expert", "expert"),
        margins=(450, 750),
    ),
    Venue(
        8,
        "The Master's Table",
        "The strongest network, searching ahead before each move. There is nobody left to beat after this.",
        partner="master",
        opponents=("master", "master"),
        margins=(450, 750),
    ),
)


def venue(number: object) -> Venue:
    if type(number) is not int or not 1 <= number <= len(LADDER):
        raise NotFound(f"the tables run from 1 to {len(LADDER)}, so there is no table {number!r:.40}")
    return LADDER[number - 1]
