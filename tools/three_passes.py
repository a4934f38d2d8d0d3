"""What an agent's call is worth once the other three have passed, beside `club`'s call with the same card play.

python -m tools.three_passes expert --deals 8000
"""

from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

import fh_agents
from fh_agents.search.equity import hand_points
from fh_env import Agent, Rules
from fh_env.commands.main import explaining_errors
from fh_env.core.batched import apply_at
from fh_env.core.bids import PASS
from fh_env.core.chance import streams
from fh_env.deals import new_tables
from fh_env.playout import move_at, play_out
from fh_env.support.estimate import Estimate
from fh_eval.stats import mean_of


def gain_over_club(agent: Agent, deals: int, seed: int) -> Estimate:
    """Estimate the gain in net points a hand. Whoever makes the call, `agent` plays the cards in every seat."""
    rules = Rules()
    everywhere = np.arange(deals)
    passed = new_tables(rules, streams(seed, deals))
    for _ in range(rules.seats - 1):
        apply_at(passed, everywhere, np.full(deals, PASS))
    sides = passed["to_act"].astype(np.int64) % rules.sides

    def points_after(caller: Agent) -> NDArray[np.float32]:
        tables = passed.copy()
        move_at(caller, rules, tables, everywhere)
        play_out(agent, rules, tables)
        return hand_points(tables, sides)

    return mean_of(points_after(agent) - points_after(fh_agents.load("club")))


def main(
    agent: str,
    deals: Annotated[int, typer.Option(min=2, max=1_000_000)] = 2000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Print what the agent's call gains after three passes."""
    gain = gain_over_club(fh_agents.load(agent, seed=seed), deals, seed)
    print(f"After three passes, {agent}'s call scores {gain} points a hand beside club's, over {deals:,} deals")


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
