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
        margins=(600, 800),
    ),
    Venue(
        2,
        "Railway Hotel",
        "Thursday night in the back bar. Your opponents try to count the cards, and lose track. Your partner is new.",
        partner="beginner",
        opponents=("counter@7", "counter@7"),
        margins=(600, 900),
    ),
    Venue(
        3,
        "District Pennant",
        "Two sound players who bid what they hold and draw trumps. Your partner trusts a hunch too often.",
        partner="counter@4",
        opponents=("club", "club"),
        margins=(600, 900),
    ),
    Venue(
        4,
        "Country Week",
        "The best of the districts. West counts the cards, and does it better than your partner.",
        partner="counter@8",
        opponents=("counter@40", "club"),
        margins=(600, 900),
    ),
    Venue(
        5,
        "State Championship",
        "Both opponents remember every card, and think through what the rest may be.",
        partner="counter@14",
        opponents=("counter@40", "counter@40"),
        margins=(600, 900),
    ),
    Venue(
        6,
        "Southern Cross Cup",
        "A trained network in every other seat. It learned the game by playing, and has habits of its own.",
        partner="adept",
        opponents=("adept", "adept"),
        margins=(600, 900),
    ),
    Venue(
        7,
        "World Invitational",
        "The network that gives your hints now sits on both sides of you.",
        partner="expert",
        opponents=("expert", "expert"),
        margins=(600, 900),
    ),
    Venue(
        8,
        "The Master's Table",
        "Your opponents are that network, searching ahead before each move. There is nobody left to beat after this.",
        partner="expert",
        opponents=("master", "master"),
        margins=(600, 900),
    ),
)


def venue(number: object) -> Venue:
    if type(number) is not int or not 1 <= number <= len(LADDER):
        raise NotFound(f"the tables run from 1 to {len(LADDER)}, so there is no table {number!r:.40}")
    return LADDER[number - 1]
