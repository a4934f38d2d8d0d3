"""The kernel back end: the built-in network compiled, and used only once it agrees with the network it stands for."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np

from fh_agents.networks.features import wiring_for
from fh_agents.networks.forward import compiled
from fh_agents.networks.layers import Matrix
from fh_agents.networks.router import Shape, routes
from fh_agents.search.equals import distinct_masks, legal_masks
from fh_env import ACTIONS, Rules
from fh_env.core.arrays import join, take
from fh_env.core.batched import Indices, apply_at
from fh_env.core.bids import FIRST_BID, MISERE, OPEN_MISERE, PASS
from fh_env.core.chance import streams
from fh_env.core.table import AUCTION, OVER, Tables
from fh_env.deals import new_tables
from fh_env.support.threads import even_shares, share_out

_TABLES_WORTH_A_THREAD = 128

# The kernels' error stays within this share of the largest logit.
_ROUNDING = 0.01

_PROBED_MOVES = 36


class NotThisNetwork(ValueError):
    """The weights are not those of the built-in network, or the kernels do not compute what that network does."""


class KernelBackend:
    """The built-in network in compiled kernels, which are several times as fast as its graph.

    `weights` holds each specialist's, by their names in torch. `expected` holds the real network's logits at the
    `probes`, and `NotThisNetwork` is raised unless the kernels agree with them.
    """

    def __init__(
        self, shape: Shape, weights: Sequence[Mapping[str, Matrix]], expected: Matrix, threads: int = 1
    ) -> None:
        self.threads = threads
        wiring = wiring_for(shape.preset, shape.reads_rules)
        try:
            self._specialists = [compiled(wiring, shape.width, shape.blocks, own) for own in weights]
        except (KeyError, ValueError) as error:
            raise NotThisNetwork("its weights have other names or shapes") from error
        self._check(probes(shape.preset), expected)

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """Return `[n, action]` logits for the seat to act at each chosen table. Only legal actions' mean anything."""
        logits = np.empty((len(where), len(ACTIONS)), np.float32)
        for specialist, places in routes(len(self._specialists), tables, where):
            logits[places] = self._run(specialist, tables, where[places])
        return logits

    def _run(self, specialist: int, tables: Tables, where: Indices) -> Matrix:
        forward = self._specialists[specialist]
        logits = np.empty((len(where), len(ACTIONS)), np.float32)
        threads = max(min(self.threads, len(where) // _TABLES_WORTH_A_THREAD), 1)
        share_out(lambda share: forward(tables, where[share], logits[share]), even_shares(len(where), threads))
        return logits

    def _check(self, tables: Tables, expected: Matrix) -> None:
        everywhere = np.arange(len(tables))
        considered = distinct_masks(tables, everywhere)
        ours = self.logits(tables, everywhere)[considered]
        theirs = expected[considered]
        gap = np.abs(ours - theirs).max()
        is_close = gap <= _ROUNDING * np.abs(theirs).max()  # False for NaN too.
        if not is_close:
            raise NotThisNetwork(f"its logits differ by up to {gap:.2g}")


@functools.cache
def probes(preset: str) -> Tables:
    """Return some positions to try a network on, from every phase of a suit contract, no-trumps and each misère."""
    rules = Rules.of(preset)
    seven_spades = ACTIONS.index("7S")
    openings = [(PASS, seven_spades), (PASS, ACTIONS.index("8H")), (seven_spades, ACTIONS.index("7NT"))]
    if rules.misere:
        openings += [(seven_spades, FIRST_BID + MISERE), (seven_spades, FIRST_BID + OPEN_MISERE)]

    # A `Batch` would do this in fewer lines, but has large kernels that a search has no other need to compile.
    tables = new_tables(rules, streams(0, len(openings)))
    chance = np.random.default_rng(0)
    found = []
    for move in range(_PROBED_MOVES):
        playing = np.flatnonzero(tables["phase"] != OVER)
        if move < 3 or move % 3 == 0:
            found.append(take(tables, playing))
        if move < 2:
            actions = np.array([calls[move] for calls in openings])
        else:
            legal = legal_masks(tables, playing)
            at_random = (legal * chance.random(legal.shape)).argmax(1)
            actions = np.where(tables["phase"][playing] == AUCTION, PASS, at_random)
        apply_at(tables, playing, actions)
    return join(found)
