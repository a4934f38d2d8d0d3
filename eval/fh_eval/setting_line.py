"""How often an agent sets an open misère that an exact search shows can be set.

python -m fh_eval.setting_line counter --hands 500
"""

import itertools
from typing import Annotated

import numpy as np
import typer

import fh_agents
from fh_agents.search.double_dummy import SET, new_workspace, solve_all
from fh_env import Agent, Rules
from fh_env.agent import move_at, play_on
from fh_env.cli import explaining_errors
from fh_env.core.bids import OPEN_MISERE
from fh_env.core.chance import streams
from fh_env.core.table import OVER, Tables
from fh_env.deals import new_tables
from fh_eval.stats import share_of
from fh_eval.wording import percent

DEALS_AT_ONCE = 256
NO_LIMIT = 2**62


def settable_hands(hands: int, seed: int) -> Tables:
    """Open misères that `club` bid, just after its opening lead, which the defenders set with best play."""
    rules, club, space, found = Rules(), fh_agents.load("club"), new_workspace(18), []
    for block in itertools.count():
        tables = new_tables(rules, streams(np.random.SeedSequence([seed, block]), DEALS_AT_ONCE))
        while len(where := np.flatnonzero((tables["phase"] != OVER) & (tables["trick"] == 0))):
            move_at(club, rules, tables, where)
        miseres = tables[tables["contract"] == OPEN_MISERE]
        found.extend(miseres[solve_all(miseres, space, NO_LIMIT) == SET])
        if len(found) >= hands:
            break
    return np.array(found[:hands])


def count_set(defenders: Agent, tables: Tables) -> int:
    """Play the hands out against `club`. Each defender sees only its own cards and the declarer's."""
    rules, club, tables = Rules(), fh_agents.load("club"), tables.copy()
    declarers = 1 << tables["declarer"].astype(np.int64)
    play_on([defenders, club], rules, tables, [0b1111 ^ declarers, declarers])
    return int((~tables["made"]).sum())


def main(
    agent: str, hands: Annotated[int, typer.Option(min=1)] = 500, seed: Annotated[int, typer.Option(min=0)] = 0
) -> None:
    found = count_set(fh_agents.load(agent, seed=seed), settable_hands(hands, seed))
    share = percent(share_of(np.arange(hands) < found, np.ones(hands)))
    print(f"{agent} set {found:,} of {hands:,} open misères that an exact search can set: {share}")


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
