"""Fitting the table of match equity to an agent's matches against itself.

python -m tools.fit_equity expert-v1 equity.csv --matches 20000
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

import fh_agents
from fh_agents.search.equity import STEPS
from fh_env import Rules
from fh_env.commands.main import explaining_errors
from fh_env.core.chance import streams
from fh_env.core.episode import Episode
from fh_env.core.table import NOBODY
from fh_env.deals import new_tables
from fh_env.matches import play_hands, seats_in_turn
from fh_env.support.files import atomic_writer, claim_output

Floats = NDArray[np.float64]

DEGREE = 5
_POWERS = np.array([(high, low) for high in range(DEGREE + 1) for low in range(high) if high + low <= DEGREE])
_NEWTON_STEPS = 20


def standings(agent: str, matches: int, seed: int) -> tuple[Floats, Floats]:
    """Return both scores after each hand that left its match open, as shares of the target, and whether side 0 won."""
    rules = Rules()
    tables = new_tables(rules, streams(seed, matches))
    players = [fh_agents.load(agent, seed)]
    winners = np.full(matches, NOBODY)
    scores = []
    match_numbers = []
    for playing, ends in play_hands(players, rules, tables, seats_in_turn(1, rules, matches), Episode.of("match")):
        winners[playing] = ends["winner"]
        is_open = ends["winner"] == NOBODY
        scores.append(ends["scores"][is_open, :2] / rules.target)
        match_numbers.append(playing[is_open])

    eventual_winners = winners[np.concatenate(match_numbers)]
    was_decided = eventual_winners != NOBODY
    return np.concatenate(scores)[was_decided], (eventual_winners[was_decided] == 0).astype(float)


def fit(scores: Floats, won: Floats) -> Floats:
    """Fit the table, by logistic regression on a polynomial that changes its sign when the sides change places."""
    terms = _terms(scores)
    weights = np.zeros(len(_POWERS))
    ridge = 0.01 * np.eye(len(weights))  # For the corners, which few matches reach.
    for _ in range(_NEWTON_STEPS):
        chances = _logistic(terms @ weights)
        slope = terms.T @ (won - chances) - ridge @ weights
        curvature = terms.T * (chances * (1 - chances)) @ terms + ridge
        weights += np.linalg.solve(curvature, slope)

    steps = np.linspace(-1, 1, 2 * STEPS + 1)
    grid = np.stack(np.meshgrid(steps, steps, indexing="ij"), -1)
    return _logistic(_terms(grid) @ weights)


def _terms(scores: Floats) -> Floats:
    ours_first = scores[..., None, :] ** _POWERS
    theirs_first = scores[..., None, ::-1] ** _POWERS
    return ours_first.prod(-1) - theirs_first.prod(-1)


def _logistic(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds))


def main(
    agent: str,
    out: Path,
    matches: Annotated[int, typer.Option(min=100, max=10**6)] = 20_000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write the chance of winning from each pair of scores, in thousandths."""
    source = f"{matches:,} matches of {agent} (seed {seed})"
    header = f"Chances in thousandths, from {source}. Rows are our score, -500 to 500."
    with claim_output(out, force):
        table = fit(*standings(agent, matches, seed))
        with atomic_writer(out) as file:
            np.savetxt(file, 1000 * table, fmt="%.0f", delimiter=",", header=header)


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
