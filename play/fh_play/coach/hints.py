"""Hints: the moves that a trained network would make in a seat's place, from that seat's view alone."""

import functools
import threading
from typing import NamedTuple, cast

import fh_agents
from fh_agents.networks.tier import Tier
from fh_agents.styles import is_natural
from fh_env import Phase, View
from fh_play.coach.forecasts import Forecast

HINTER = "expert"
HINTS_SHOWN = 3
LEAST_SHARE = 0.05
"""A move other than the favourite is shown only if the network would choose it this often."""


class Hint(NamedTuple):
    """A move that is worth considering."""

    move: str
    share: float | None
    """How often the network would choose it, among natural moves. This is None for the cards of a discard."""


class Hinter:
    """The network behind the hints. It is loaded when first needed, and may be asked from many threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    @functools.cached_property
    def tier(self) -> Tier:
        """The agent whose network it asks."""
        return cast(Tier, fh_agents.load(HINTER, seed=0))

    def hints(self, view: View) -> list[Hint]:
        """Return the network's few favourite moves, best first, or in the discard all the cards that it would throw."""
        if view.phase is Phase.DISCARD:
            return [Hint(card, None) for card in self.discards(view)[0]]
        (favourite, favourites_share), *others = self.shares(view).items()
        hints = [Hint(favourite, favourites_share)]
        hints += [Hint(move, share) for move, share in others if share >= LEAST_SHARE]
        return hints[:HINTS_SHOWN]

    def shares(self, view: View) -> dict[str, float]:
        """Return how often the network would choose each of the natural moves, best first."""
        natural = {move: share for move, share in self._preferences(view).items() if is_natural(view, move)}
        total = sum(natural.values())
        return {move: share / total for move, share in natural.items()}

    def discards(self, view: View) -> list[list[str]]:
        """Return the rest of the network's own discard, and then the same with its next choices for the last card."""
        game = view.sample(0)  # Only the seat's own cards matter, so any deal will do.
        cards_left = view.rules.kitty_size - len(view.discards)
        thrown = []
        for _ in range(cards_left - 1):
            favourite, *_others = self._preferences(game.view())
            thrown.append(favourite)
            game.step(favourite)
        last_cards = [card for card, share in self._preferences(game.view()).items() if share > 0]
        return [[*thrown, last_card] for last_card in last_cards[:HINTS_SHOWN]]

    def forecast(self, view: View) -> Forecast:
        """Imagine the cards that the seat cannot see. This replays the hand on thousands of deals, so it is slow."""
        with self._lock:
            return Forecast(view, self.tier)

    def _preferences(self, view: View) -> dict[str, float]:
        with self._lock:
            return self.tier.preferences(view)
