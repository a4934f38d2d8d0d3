"""Why the advice makes sense, in a player's words: what the seat can see for itself, and the deciding comparison."""

from collections.abc import Mapping, Sequence

from fh_env import Phase, View
from fh_play.coach.advice import Option
from fh_play.coach.reasons import calls, cards


def reason(view: View, options: Sequence[Option], chances: Mapping[str, float]) -> str:
    """Argue for the first of some options, which are in the order of their points. `chances` are those of the bids."""
    if view.phase is Phase.AUCTION:
        return calls.reason(view, options, chances)
    return cards.reason(view, options)
