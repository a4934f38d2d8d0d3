"""Running the kernels behind the agents that ship and the ways of measuring them, for `fh compile`."""

import fh_eval
from fh_agents.catalogue import BUILT_IN, STYLES
from fh_eval.puzzles.suite import puzzles
from fh_eval.puzzles.verify import verify


def warm_up() -> None:
    """Let every built-in agent and every style play a deal or two, searching as little as it can."""
    for name, entry in BUILT_IN.items():
        searches = entry.searches or name.startswith("counter")
        fh_eval.duplicate(f"{name}@2" if searches else name, "club", deals=2)
    for style in STYLES:
        fh_eval.duplicate(f"{style}-club", f"{style}-expert", deals=2)
    fh_eval.duplicate_matches("club", "expert~1", pairs=1).to_dict()
    fh_eval.diagnose("beginner", "club", deals=20, solved=5)
    verify(puzzles()[0], deals=2)
