"""How an agent bids and plays a hand of ten certain tricks, which self-play hardly ever deals it.

python -m tools.laydowns expert --hands 1200
"""

import collections
from typing import Annotated

import numpy as np
import typer

import fh_agents
from fh_agents.restrictions.certain_tricks import certain_tricks
from fh_env import Agent, Rules
from fh_env.commands.main import explaining_errors
from fh_env.core.batched import Indices, apply_at
from fh_env.core.bids import BID_OF, FIRST_BID, LEVEL, PASS
from fh_env.core.cards import HAND_SIZE, STRAINS
from fh_env.core.chance import streams
from fh_env.core.table import AUCTION, Tables
from fh_env.deals import new_tables
from fh_env.notation.names import ACTIONS
from fh_env.playout import move_at, play_out
from fh_train.starts.unusual import deal_a_freak


def laydowns(rules: Rules, hands: int, seed: int) -> tuple[Tables, Indices]:
    """Deal hands in which the first seat to call has ten certain tricks, and return them with the bid for those."""
    tables = new_tables(rules, streams(seed, hands))
    chance = streams(seed + 1)
    tens = np.empty(hands, np.int64)
    for n, table in enumerate(tables):
        seat = int(table["to_act"])
        strains: list[int] = []
        while not strains:
            deal_a_freak(table, seat, chance)
            hand = table["hands"][seat]
            strains = [strain for strain in range(STRAINS) if certain_tricks(hand, rules.cards, strain) == HAND_SIZE]
        tens[n] = FIRST_BID + BID_OF[-1, strains[0]]
    return tables, tens


def declared(tables: Tables, bids: Indices) -> Tables:
    """Return the tables after these bids, once everyone else has passed."""
    tables = tables.copy()
    apply_at(tables, np.arange(len(tables)), bids)
    while len(bidding := np.flatnonzero(tables["phase"] == AUCTION)):
        apply_at(tables, bidding, np.full(len(bidding), PASS))
    return tables


def lost(agent: Agent, rules: Rules, tables: Tables, tens: Indices) -> int:
    """Count the tens that fail, with the agent in every seat."""
    played = declared(tables, tens)
    play_out(agent, rules, played)
    return int(np.count_nonzero(~played["made"].astype(bool)))


def opening_levels(agent: Agent, rules: Rules, tables: Tables) -> collections.Counter[str]:
    """Count the agent's first calls: a bid for tricks by its level, and any other by its name."""
    opened = tables.copy()
    move_at(agent, rules, opened, np.arange(len(opened)))
    levels: collections.Counter[str] = collections.Counter()
    for call in opened["moves"][:, 0].tolist():
        is_for_tricks = call != PASS and LEVEL[call - FIRST_BID] > 0
        levels[str(LEVEL[call - FIRST_BID]) if is_for_tricks else ACTIONS[call]] += 1
    return levels


def main(
    agent: str,
    hands: Annotated[int, typer.Option(min=1, max=100_000)] = 1200,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Print how many laydown tens the agent loses, and what it opens with them."""
    rules = Rules()
    player = fh_agents.load(agent, seed=seed)
    tables, tens = laydowns(rules, hands, seed)
    print(f"{agent} loses {lost(player, rules, tables, tens):,} of {hands:,} laydown tens")
    levels = opening_levels(player, rules, tables).most_common()
    print(f"Left to itself, it opens: {', '.join(f'{level} with {count:,}' for level, count in levels)}")


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
