"""How often an agent sets an open misère that an exact search shows can be set.

python -m tools.setting_line counter --hands 500
"""

from typing import Annotated

import numpy as np
import typer

import fh_agents
from fh_agents.solver.settable import settable_among
from fh_env import Agent, Rules
from fh_env.commands.main import explaining_errors
from fh_env.core.arrays import join
from fh_env.core.batched import Flags
from fh_env.core.chance import streams
from fh_env.core.table import Tables
from fh_env.deals import new_tables
from fh_env.playout import play_on
from fh_eval.stats import share_of

DEALS_AT_ONCE = 256


def settable_hands(hands: int, seed: int) -> Tables:
    """Deal open misères that `club` bid, just after its opening lead, which the defenders set with best play."""
    rules = Rules()
    club = fh_agents.load("club")
    blocks: list[Tables] = []
    while sum(map(len, blocks)) < hands:
        seeds = np.random.SeedSequence([seed, len(blocks)])
        tables = new_tables(rules, streams(seeds, DEALS_AT_ONCE))
        blocks.append(settable_among(tables, club, rules))
    return join(blocks)[:hands]


def sets(defenders: Agent, hands: Tables) -> Flags:
    """Flag the hands that an agent sets against `club`. Each defender sees only its own cards and the declarer's."""
    tables = hands.copy()
    declarers = 1 << tables["declarer"].astype(np.int64)
    other_seats = 0b1111 ^ declarers
    play_on([defenders, fh_agents.load("club")], Rules(), tables, [other_seats, declarers])
    return np.logical_not(tables["made"])


def main(
    agent: str, hands: Annotated[int, typer.Option(min=1)] = 500, seed: Annotated[int, typer.Option(min=0)] = 0
) -> None:
    """Print how many open misères the agent sets, of those that can be set."""
    is_set = sets(fh_agents.load(agent, seed=seed), settable_hands(hands, seed))
    share = share_of(is_set, np.ones(hands))
    print(f"{agent} set {is_set.sum():,} of {hands:,} open misères that an exact search can set: {share}")


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
