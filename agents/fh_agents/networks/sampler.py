"""The posterior sampler: deals of the unseen cards, in proportion to how well they explain the other seats' moves."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fh_agents.bots.club import Club
from fh_agents.networks.graph import OnnxBackend
from fh_agents.networks.policy import Policy
from fh_agents.networks.tier import Tier, quickest_policy
from fh_agents.search.determinization.beliefs import deal_believed
from fh_agents.search.determinization.chains import Chains, Imagined
from fh_agents.search.determinization.evidence import FIRST_STRANGER, LOOSE, NETWORK, Evidence, Floats
from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.playouts import Players, Results
from fh_env import AgentError, Game, Rules, View
from fh_env.agent import CompiledAgent
from fh_env.core.arrays import as_tables, join
from fh_env.core.chance import streams
from fh_env.core.table import OVER, TABLE, Tables
from fh_env.playout import play_on

__all__ = ["PosteriorSampler", "Stranger", "batch_means"]

BATCHES = 16
MOST_EFFORT = 250


class Stranger(NamedTuple):
    """A bot whose way of playing the sampler allows for, and the chances of meeting it before any move is seen."""

    agent: CompiledAgent
    as_partner: float
    as_opponent: float


class _Plan(NamedTuple):
    """How the chains are run at an effort of 1."""

    chains: int
    settling_steps: int
    selection: float
    steps_between_deals: int


# Calls are cheap to judge and leave much unknown, so they are better served by many short chains.
_BEFORE_PLAY = _Plan(chains=400, settling_steps=11, selection=0.7, steps_between_deals=5)
_IN_PLAY = _Plan(chains=64, settling_steps=34, selection=0.35, steps_between_deals=3)

_LOOSE_SHARE = 0.1  # Of the players who are none of the strangers.
USUAL_STRANGERS = (Stranger(Club(), as_partner=0.15, as_opponent=0.3),)


class PosteriorSampler:
    """A sampler of whole deals, the kitty and the discards included, that explain every move of the other seats.

    It takes each of them to be `tier`'s network, a looser player like it, or one of the `strangers`, as their moves
    suggest. Its work is in proportion to `effort`, and at 1 takes about a tenth of a second for a view.

    The deals come from Markov chains, so neighbours are alike. `batch_means` allows for that.
    """

    def __init__(self, tier: Tier, strangers: Sequence[Stranger] = USUAL_STRANGERS, effort: float = 1.0) -> None:
        if not isinstance(tier, Tier):
            raise AgentError(f'a sampler needs a tier, such as fh_agents.load("expert"), not {tier!r:.60}')
        if not 0 < effort <= MOST_EFFORT:
            raise AgentError(f"a sampler's effort is above 0 and at most {MOST_EFFORT}, not {effort!r}")
        chances = np.array([(stranger.as_partner, stranger.as_opponent) for stranger in strangers])
        if not (np.all(chances >= 0) and np.all(chances.sum(0) <= 1)):
            raise AgentError("the strangers' chances cannot be negative, or add up to more than 1")
        self.tier = tier
        self.strangers = tuple(strangers)
        self.effort = effort

    def __call__(self, view: View, count: int, rng: np.random.Generator) -> Tables:
        """Return so many deals as tables. This is the form in which `Search` takes a sampler."""
        return self.imagine(view, count, rng).deals

    def games(self, view: View, count: int, seed: int | None = None) -> list[Game]:
        """Return so many whole games that agree with a view. They depend only on the seed and the view."""
        deals = self(view, count, np.random.default_rng(seed))
        return [Game.from_table(view.rules, table) for table in deals]

    def imagine(self, view: View, count: int, rng: np.random.Generator) -> Imagined:
        """Return so many deals with the players imagined in them. Those of one chain come together."""
        if count < 1:
            raise AgentError(f"a sampler deals 1 game or more, not {count}")
        rounds = self.rounds(view, rng)
        drawn = [next(rounds)]
        while len(drawn) * len(drawn[0].deals) < count:
            drawn.append(next(rounds))
        by_round = Imagined(join([each.deals for each in drawn]), np.concatenate([each.kinds for each in drawn]))
        by_chain = np.arange(len(by_round.deals)).reshape(len(drawn), -1).T.ravel()
        return by_round.at(by_chain[np.arange(count) * len(by_chain) // count])

    def rounds(self, view: View, rng: np.random.Generator) -> Iterator[Imagined]:
        """Yield a deal from each chain, again and again. Nearly all the work is before the first round."""
        plan = _IN_PLAY if view.plays else _BEFORE_PLAY
        scale = math.sqrt(self.effort)
        starts = self._starts(view, math.ceil(plan.chains * scale), rng)
        chains = self.chains(view, starts, self._priors(view), rng)
        chains.settle(math.ceil(plan.settling_steps * scale), plan.selection)
        while True:
            yield chains.imagined()
            for _ in range(plan.steps_between_deals):
                chains.step()

    def chains(self, view: View, starts: Tables, priors: Floats, rng: np.random.Generator) -> Chains:
        """Return a chain from each of some deals, which has taken no step yet. `priors` is as `[seat, kind]`."""
        shared = self._policy(view.rules)
        # The evidence never asks the same question twice, so looking for repeats would only cost time.
        network = Policy(shared.backend, shared.restrictions, lowest_of_equals=shared.lowest_of_equals)
        evidence = Evidence(view, network, [stranger.agent for stranger in self.strangers])
        return Chains(evidence, priors, starts, rng)

    def players(self, imagined: Imagined, until: int = OVER) -> Players:
        """Return the players who play on from the branches of these deals, each in the seats where it was imagined.

        The network plays for a loose player. With `until`, no run of turns begins once a hand has reached that phase.
        """

        def finish(rules: Rules, tables: Tables) -> None:
            kinds = np.tile(imagined.kinds, (len(tables) // len(imagined.deals), 1))
            seat_bits = 1 << np.arange(rules.seats)
            players = [self._policy(rules), *(stranger.agent for stranger in self.strangers)]
            seats = [(kinds < FIRST_STRANGER) @ seat_bits]
            seats += [(kinds == kind) @ seat_bits for kind in range(FIRST_STRANGER, len(players) + LOOSE)]
            play_on(players, rules, tables, seats, until)

        return finish

    def _policy(self, rules: Rules) -> Policy:
        """Return the network with its file's restrictions, but no style, which the others need not share.

        It has learned nothing about the moves that those bar, so without them it might make any.
        """
        file = self.tier.file(rules)
        return quickest_policy(file, file.restrictions)

    def _priors(self, view: View) -> Floats:
        priors = np.zeros((view.rules.seats, FIRST_STRANGER + len(self.strangers)))
        for seat in range(view.rules.seats):
            is_partner = view.rules.side_of(seat) == view.side
            strangers = [each.as_partner if is_partner else each.as_opponent for each in self.strangers]
            rest = 1 - sum(strangers)
            priors[seat] = [rest * (1 - _LOOSE_SHARE), rest * _LOOSE_SHARE, *strangers]
        priors[view.seat] = 0
        priors[view.seat, NETWORK] = 1
        return priors

    def _starts(self, view: View, count: int, rng: np.random.Generator) -> Tables:
        """Deal as the network believes that the cards lie, if it has beliefs and it is this seat's turn."""
        file = self.tier.file(view.rules)
        has_heard_others = any(call.seat != view.seat for call in view.calls)
        if "beliefs" not in file.outputs or view.to_act != view.seat or not has_heard_others:
            return uniform_deals(view, count, rng)
        beliefs = OnnxBackend(file).beliefs(as_tables(view.table), np.arange(1))[0]
        starts = np.empty(count, TABLE)
        deal_believed(view.table, np.nan_to_num(beliefs).clip(0, 1), streams(int(rng.integers(2**63))), starts)
        return starts


def batch_means(results: Results) -> Floats:
    """Average some results, as `[..., deal]`, over runs of neighbouring deals.

    Unlike the deals, those means are nearly independent, so an interval should be worked out from them.
    """
    runs = np.array_split(results, min(BATCHES, results.shape[-1]), axis=-1)
    return np.stack([run.mean(-1, dtype=np.float64) for run in runs], axis=-1)
