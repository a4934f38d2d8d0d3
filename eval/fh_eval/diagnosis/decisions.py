"""An agent's costliest decisions: where the reference would have moved otherwise, and been clearly better off."""

from typing import NamedTuple

import numpy as np

from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.match_equity import hand_points
from fh_agents.search.sampled import playouts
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
SHORTLIST = 4  # for each that is listed
SAMPLES = 100


class Mistake(NamedTuple):
    phase: str
    record: Record
    """It stops just before the decision."""
    move: str
    better: str
    cost: Estimate
    """In points, over deals that agree with the seat's view."""


def costliest(positions: Tables, moves: Indices, reference: Agent, rules: Rules, most: int, seed: int) -> list[Mistake]:
    """The true deal rewards luck, so it only draws up a shortlist. A cost is from deals that had no say in the list."""
    rng = np.random.default_rng(seed)
    chosen = rng.permutation(len(positions))[:MOST_LOOKED_AT]
    positions, moves, rows = take(positions, chosen), moves[chosen], np.arange(len(chosen))
    ours, theirs = take(positions, rows), take(positions, rows)
    apply_at(ours, rows, moves)
    move_at(reference, rules, theirs, rows)
    others = theirs["moves"][rows, positions["move_count"]].astype(np.int64)

    differ = np.flatnonzero(others != moves)
    play_out(reference, rules, lines := join([take(theirs, differ), take(ours, differ)]))
    sides = np.tile(positions["to_act"][differ].astype(np.int64) % rules.sides, 2)
    in_hindsight = np.subtract(*hand_points(lines, sides).reshape(2, -1))

    def cost(row: int) -> Estimate:
        view = Game.from_table(rules, positions[row]).view()
        evaluate = playouts(view, reference, hand_points)
        return mean_of(np.subtract(*evaluate(uniform_deals(view, SAMPLES, rng), np.array([others[row], moves[row]]))))

    shortlist = sorted(differ[np.argsort(-in_hindsight)[: SHORTLIST * most]], key=lambda row: -cost(row).mean)
    phases, mistakes = phases_of(positions, rules), []
    for row in shortlist[:most]:
        if (measured := cost(row)).low > 0:
            move, better = ACTIONS[moves[row]], ACTIONS[others[row]]
            record = Record.of(Game.from_table(rules, positions[row]), match=f"{move} for {better}")
            mistakes.append(Mistake(str(phases[row]), record, move, better, measured))
    return sorted(mistakes, key=lambda mistake: -mistake.cost.mean)
