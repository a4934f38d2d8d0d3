"""The built-in network in kernels, used only once it has been seen to agree with the network that it stands for."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np

from fh_agents.networks.features import wiring_for
from fh_agents.networks.forward import compiled
from fh_agents.networks.layers import Matrix
from fh_agents.networks.router import routes
from fh_agents.search.equals import distinct_masks
from fh_env import ACTIONS, Batch, Phase, Rules
from fh_env.core.arrays import join, take
from fh_env.core.batched import Indices
from fh_env.core.bids import FIRST_BID, MISERE, OPEN_MISERE, PASS
from fh_env.core.table import Tables
from fh_env.support.threads import even_shares, share_out

_WORTH_A_THREAD = 128  # tables
_ROUNDING = 0.01  # The kernels' error stays within this share of the largest logit.
_COARSE_ROUNDING = 0.05


class NotThisNetwork(ValueError):
    """The kernels are for another architecture."""


class CompiledNetwork:
    """`weights` has each specialist's. `expected` is the real network's logits at the `probes`."""

    def __init__(
        self,
        preset: str,
        width: int,
        blocks: int,
        weights: Sequence[Mapping[str, Matrix]],
        expected: Matrix,
        is_coarse: bool = False,
    ) -> None:
        try:
            self._specialists = [compiled(wiring_for(preset), width, blocks, own, is_coarse) for own in weights]
        except (KeyError, ValueError) as error:
            raise NotThisNetwork("its weights have other names or shapes") from error
        tables = probes(preset)
        considered = distinct_masks(tables, everywhere := np.arange(len(tables)))
        gap = np.abs(self.logits(tables, everywhere) - expected)[considered].max()
        if not gap <= (_COARSE_ROUNDING if is_coarse else _ROUNDING) * np.abs(expected[considered]).max():
            raise NotThisNetwork(f"its logits differ by up to {gap:.2g}")

    def logits(self, tables: Tables, where: Indices, threads: int = 1) -> Matrix:
        """`[n, action]`, for the seat to act at each chosen table. Only those of legal actions mean anything."""
        logits = np.empty((len(where), len(ACTIONS)), np.float32)
        for number, places in routes(len(self._specialists), tables, where):
            logits[places] = self._run(number, tables, where[places], threads)
        return logits

    def _run(self, number: int, tables: Tables, where: Indices, threads: int) -> Matrix:
        logits, forward = np.empty((len(where), len(ACTIONS)), np.float32), self._specialists[number]
        shares = even_shares(len(where), max(min(threads, len(where) // _WORTH_A_THREAD), 1))
        share_out(lambda share: forward(tables, where[share], logits[share]), shares)
        return logits


@functools.cache
def probes(preset: str) -> Tables:
    """Some positions to try a network on, from every phase of a suit contract, no-trumps and each misère."""
    rules, found = Rules.of(preset), []
    seven = ACTIONS.index("7S")
    auctions = [(PASS, seven), (PASS, ACTIONS.index("8H")), (seven, ACTIONS.index("7NT"))]
    auctions += [(seven, FIRST_BID + bid) for bid in (MISERE, OPEN_MISERE) if rules.misere]
    batch = Batch(len(auctions), rules, seed=0, episode="hand")
    for move in range(36):
        if move < 3 or move % 3 == 0:
            found.append(take(batch.tables, np.arange(len(batch))))
        bidding = batch.tables["phase"] == Phase.AUCTION
        batch.step([calls[move] for calls in auctions] if move < 2 else np.where(bidding, PASS, batch.random_actions()))
    return join(found)
