"""Running the network on tables."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fh_agents.equals import distinct_masks
from fh_agents.network.features import features_of
from fh_env import View, Views
from fh_env.core.bits import has
from fh_env.core.cards import CARDS
from fh_env.core.jit import large_kernel
from fh_env.core.knowledge import unseen_cards
from fh_env.core.many import Indices
from fh_env.core.table import Tables
from fh_train.network import Network
from fh_train.snapshot import Snapshot
from fh_train.specialist import HOLDERS, Specialist

SEEN = -100  # In place of a holder. Torch's losses skip this value.
RULED_OUT = -1e4  # The logit of a move that is not considered.


class Judgement(NamedTuple):
    log_probs: Tensor  # [n, action]
    considered: Tensor  # [n, action]
    belief_loss: Tensor


def judge(network: Network, tables: Tables, where: Indices) -> Judgement:
    """The policy at the chosen tables, with gradients. The hidden cards serve only as the beliefs' target."""
    referrals = list(network.referrals(tables, where))
    order = np.concatenate([places for _, places in referrals])
    opinions = [_opinion(network[number], tables, where[places]) for number, places in referrals]
    logits, beliefs = (torch.cat(parts) for parts in zip(*opinions, strict=True))
    back, considered, holders = (
        torch.from_numpy(array).to(network.device)
        for array in (order.argsort(), distinct_masks(tables, where), _holders(tables, where[order]))
    )
    log_probs = logits[back].masked_fill(~considered, RULED_OUT).log_softmax(1)
    return Judgement(log_probs, considered, torch.nn.functional.cross_entropy(beliefs, holders, ignore_index=SEEN))


def _opinion(specialist: Specialist, tables: Tables, where: Indices) -> tuple[Tensor, Tensor]:
    """Logits, as `[n, action]` and `[n, holder, card]`."""
    features = features_of(specialist.wiring, tables, where)
    slots = torch.from_numpy(features.slots).to(specialist.device)
    with specialist.fast_arithmetic():
        hidden = specialist.read(features)
        logits, beliefs = specialist.policy(*hidden).float(), specialist.beliefs(*hidden).float()
    return logits.gather(1, slots), beliefs.transpose(1, 2).gather(2, slots[:, None, :CARDS].expand(-1, HOLDERS, -1))


@large_kernel
def _holders(tables: Tables, where: Indices) -> Indices:
    holders = np.empty((len(where), CARDS), np.int64)
    for n in range(len(where)):
        table = tables[where[n]]
        unseen = unseen_cards(table, table.to_act)
        for card in range(CARDS):
            holders[n, card] = 0 if has(unseen, card) else SEEN
        for step in range(1, table.rules.seats):
            held = unseen & table.hands[(table.to_act + step) % table.rules.seats]
            for card in range(CARDS):
                holders[n, card] += step * has(held, card)
    return holders


class NetworkAgent:
    """A torch network that makes its likeliest move, as its exported tier does but for rounding."""

    def __init__(self, network: Network) -> None:
        self._snapshot = Snapshot(network)

    def act(self, view: View) -> int:
        return int(self.act_batch(Views(view.rules, np.array([view.table])))[0])

    def act_batch(self, views: Views) -> NDArray[np.int64]:
        considered = distinct_masks(views.tables, np.arange(len(views)))
        actions, open_choice = considered.argmax(1), np.flatnonzero(considered.sum(1) > 1)
        logits = self._snapshot.logits(views.tables, open_choice)
        actions[open_choice] = np.where(considered[open_choice], logits, -np.inf).argmax(1)
        return actions
