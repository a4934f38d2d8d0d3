"""Playing against the agents, in a terminal or a browser, and the coach's advice on any position."""

from typing import TYPE_CHECKING

from fh_env.support.lazy import import_on_demand

if TYPE_CHECKING:
    from fh_env import View
    from fh_play.coach.advice import Advice, Option

__all__ = ["Advice", "Option", "advise"]

import_on_demand(__name__, {"fh_play.coach.advice": ["Advice", "Option"]})


def advise(view: "View") -> "Advice":
    """Return the coach's advice to the seat whose view this is, which must be the seat to act.

    It is the one opinion behind hints, `fh advise` and the review, and depends only on the view. It takes about a
    second in the auction, and less in the play.
    """
    from fh_play.coach.coach import Coach  # It imports ONNX Runtime, which most commands can do without.

    return Coach().advice(view)
