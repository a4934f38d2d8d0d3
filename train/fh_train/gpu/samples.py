"""What there is to learn from the forks that a device has played."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from fh_agents.networks.router import field_of
from fh_agents.search.equals import distinct_choices
from fh_agents.search.equity_table import Chances, equity_by_table, equity_table
from fh_agents.search.match_equity import equity_by_curve
from fh_env.core.bids import ACTION_COUNT, LEVEL
from fh_env.core.bits import flag
from fh_env.core.cards import CARDS
from fh_env.core.holders import write_holders
from fh_env.core.many import Indices
from fh_env.core.native.jit import large_kernel
from fh_env.core.scoring import value_of
from fh_env.core.table import AUCTION, side_of
from fh_env.core.turn import first_choice
from fh_train.gpu.launch import for_each
from fh_train.gpu.lines import Lines, options_of


class Stakes(NamedTuple):
    in_auction: float
    trick_bonus: float
    match_weight: float
    is_fitted: int


class Results(NamedTuple):
    returns: Any  # [n, 2], in points. Only their difference means anything.
    stakes: Any
    fields: Any


class Labels(NamedTuple):
    considered: Any  # [n, action]
    allowed: Any  # [n, action]: those of them that the learner may make
    holders: Any  # [n, card]


def results_of(lines: Lines, branches: Tensor, stakes: Stakes) -> Results:
    """Of the forks that began these lines, as `Iteration.returns` and `Iteration.stakes` have them."""
    n, new = len(branches), lines.log_probs.new_empty
    results = Results(new(n, 2), new(n), torch.empty_like(branches))
    for_each(n, _judge, lines, branches, stakes, torch.from_numpy(equity_table()).to(branches.device), results)
    return results


def labels_of(lines: Lines, branches: Tensor) -> Labels:
    considered, allowed = branches.new_zeros(2, len(branches), ACTION_COUNT, dtype=torch.bool)
    labels = Labels(considered, allowed, branches.new_empty(len(branches), CARDS, dtype=torch.int8))
    for_each(len(branches), _label, lines, branches, labels)
    return labels


@large_kernel
def _judge(n: int, lines: Lines, branches: Indices, stakes: Stakes, chances: Chances, results: Results) -> None:
    position = lines.positions[branches[n]]
    side, is_bidding = side_of(position, position.to_act), position.phase == AUCTION
    bonus = 0.0 if is_bidding or LEVEL[position.contract] == 0 else stakes.trick_bonus
    results.stakes[n] = stakes.in_auction if is_bidding else value_of(position, position.contract) + bonus
    results.fields[n] = field_of(position)
    for i in range(2):
        end = lines.tables[lines.joined[branches[n]] if i else lines.hands[branches[n]]]
        if stakes.is_fitted:
            equity = equity_by_table(end, side, stakes.match_weight, chances)
        else:
            equity = equity_by_curve(end, side, stakes.match_weight)
        results.returns[n, i] = equity + bonus * end.tricks[side]


@large_kernel
def _label(n: int, lines: Lines, branches: Indices, labels: Labels) -> None:
    position = lines.positions[branches[n]]
    traits = lines.traits[lines.seating[lines.hands[branches[n]], position.to_act]]
    flag(labels.considered[n], first_choice(position), distinct_choices(position))
    flag(labels.allowed[n], first_choice(position), options_of(position, traits))
    write_holders(position, labels.holders[n])
