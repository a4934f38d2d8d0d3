"""An agent's costliest decisions: where the reference would have moved otherwise, and been clearly better off."""

from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

import fh_agents
from fh_agents.search.equity import hand_points
from fh_agents.search.playouts import in_every_seat, try_moves
from fh_env import ACTIONS, Agent, Game, Rules
from fh_env.core.arrays import join, take
from fh_env.core.batched import Indices, apply_at
from fh_env.core.table import Tables
from fh_env.playout import move_at, play_out
from fh_env.records import Record
from fh_env.support.estimate import Estimate
from fh_eval.diagnosis.phases import phases_of
from fh_eval.stats import mean_of

MOST_LOOKED_AT = 2000
SHORTLISTED_FOR_EACH_LISTED = 4
SAMPLES = 100
IMAGINING_NETWORK = "expert"
SHORTLISTS_EFFORT = 0.1  # The sampler's, where its deals only rank the candidates.


class Mistake(NamedTuple):
    """A mistake is a move of the agent's that was clearly worse than the reference's."""

    phase: str
    record: Record
    """The hand up to just before the decision."""
    move: str
    better: str
    cost: Estimate
    """The points that the move lost, over deals that explain all that the seat had seen."""

    def to_dict(self) -> dict[str, Any]:
        """Return the mistake for JSON."""
        return {
            "phase": self.phase,
            "record": self.record.to_dict(),
            "move": self.move,
            "better": self.better,
            "cost": self.cost.to_dict(),
        }


def costliest(positions: Tables, moves: Indices, reference: Agent, rules: Rules, most: int, seed: int) -> list[Mistake]:
    """Return up to `most` of the moves made in these positions that cost most beside the reference's, worst first.

    The true deal rewards luck, so it only draws up a shortlist. A cost is from deals that had no say in the list.
    """
    # These import ONNX Runtime, which the rest of the package can do without.
    from fh_agents.networks.sampler import PosteriorSampler, batch_means
    from fh_agents.networks.tier import Tier

    network = cast(Tier, fh_agents.load(IMAGINING_NETWORK))
    rng = np.random.default_rng(seed)
    looked_at = rng.permutation(len(positions))[:MOST_LOOKED_AT]
    positions = take(positions, looked_at)
    moves = moves[looked_at]
    better_moves = _choices_of(reference, rules, positions)
    phases = phases_of(positions, rules)

    def cost_on_fresh_deals(row: int, effort: float = 1.0) -> Estimate:
        view = Game.from_table(rules, positions[row]).view()
        deals = PosteriorSampler(network, effort=effort)(view, SAMPLES, rng)
        lines = [better_moves[row], moves[row]]
        after_better, after_move = try_moves(rules, deals, lines, in_every_seat(reference), hand_points)
        return mean_of(batch_means(after_better - after_move))

    differing = np.flatnonzero(better_moves != moves)
    losses = _losses_as_the_cards_lie(
        take(positions, differing), moves[differing], better_moves[differing], reference, rules
    )
    shortlist = differing[np.argsort(-losses)[: SHORTLISTED_FOR_EACH_LISTED * most]]
    finalists = sorted(shortlist, key=lambda row: cost_on_fresh_deals(row, SHORTLISTS_EFFORT).mean, reverse=True)[:most]

    mistakes = []
    for row in finalists:
        cost = cost_on_fresh_deals(row)
        if cost.low > 0:
            move = ACTIONS[moves[row]]
            better = ACTIONS[better_moves[row]]
            record = Record.of(Game.from_table(rules, positions[row]), match=f"{move} for {better}")
            mistakes.append(Mistake(str(phases[row]), record, move, better, cost))
    return sorted(mistakes, key=lambda mistake: mistake.cost.mean, reverse=True)


def _choices_of(agent: Agent, rules: Rules, positions: Tables) -> Indices:
    rows = np.arange(len(positions))
    moved = take(positions, rows)
    move_at(agent, rules, moved, rows)
    return moved["moves"][rows, positions["move_count"]].astype(np.int64)


def _losses_as_the_cards_lie(
    positions: Tables, moves: Indices, better_moves: Indices, reference: Agent, rules: Rules
) -> NDArray[np.floating[Any]]:
    """Play out the true deal after each move and after its rival, and return how much less the move scored."""
    lines = join([positions, positions])
    apply_at(lines, np.arange(len(lines)), np.concatenate([better_moves, moves]))
    play_out(reference, rules, lines)
    sides = positions["to_act"].astype(np.int64) % rules.sides
    after_better, after_move = np.split(hand_points(lines, np.tile(sides, 2)), 2)
    return after_better - after_move
