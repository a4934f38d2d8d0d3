"""How often an agent sets an open misère that an exact search shows can be set.

python -m tools.setting_line counter --hands 500
"""

import itertools
from typing import Annotated

import numpy as np
import typer

import fh_agents
from fh_agents.solver.settable import settable_among
from fh_env import Agent, Rules
from fh_env.commands.main import explaining_errors
from fh_env.core.chance import streams
from fh_env.core.table import Table, Tables
from fh_env.deals import new_tables
from fh_env.playout import play_on
from fh_eval.stats import share_of
from fh_eval.wording import percent

DEALS_AT_ONCE = 256


def settable_hands(hands: int, seed: int) -> Tables:
    """Open misères that `club` bid, just after its opening lead, which the defenders set with best play."""
    rules, club = Rules(), fh_agents.load("club")
    found: list[Table] = []
    for block in itertools.count():
        tables = new_tables(rules, streams(np.random.SeedSequence([seed, block]), DEALS_AT_ONCE))
        found.extend(settable_among(tables, club, rules))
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
