"""Fitting the table of match equity to an agent's matches against itself.

python -m tools.fit_equity expert-v1 equity.csv --matches 20000
"""

import io
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

import fh_agents
from fh_agents.search.equity_table import STEPS
from fh_env import Rules
from fh_env.commands.main import explaining_errors
from fh_env.core.chance import streams
from fh_env.core.episode import Episode
from fh_env.core.table import NOBODY
from fh_env.deals import new_tables
from fh_env.matches import play_hands, seats_in_turn
from fh_env.support.files import write_atomically

Floats = NDArray[np.float64]

DEGREE = 5
_POWERS = np.array([(high, low) for high in range(DEGREE + 1) for low in range(high) if high + low <= DEGREE])
_NEWTON_STEPS = 20


def standings(agent: str, matches: int, seed: int) -> tuple[Floats, Floats]:
    """Both scores after each hand that left its match open, as shares of the target, and whether side 0 won."""
    rules, scores, numbers = Rules(), [], []
    tables, winners = new_tables(rules, streams(seed, matches)), np.full(matches, NOBODY)
    players, seats = [fh_agents.load(agent, seed)], seats_in_turn(1, rules, matches)
    for playing, ends in play_hands(players, rules, tables, seats, Episode.of()):
        winners[playing] = ends["winner"]
        scores.append(ends["scores"][is_open := ends["winner"] == NOBODY, :2] / rules.target)
        numbers.append(playing[is_open])
    winners = winners[np.concatenate(numbers)]
    return np.concatenate(scores)[winners != NOBODY], (winners[winners != NOBODY] == 0).astype(float)


def fit(scores: Floats, won: Floats) -> Floats:
    """The table, by logistic regression on a polynomial that changes its sign when the sides change places."""
    terms, weights = _terms(scores), np.zeros(len(_POWERS))
    ridge = 0.01 * np.eye(len(weights))  # For the corners, which few matches reach.
    for _ in range(_NEWTON_STEPS):
        chances = _logistic(terms @ weights)
        curvature = terms.T * (chances * (1 - chances)) @ terms + ridge
        weights += np.linalg.solve(curvature, terms.T @ (won - chances) - ridge @ weights)
    grid = np.linspace(-1, 1, 2 * STEPS + 1)
    return _logistic(_terms(np.stack(np.meshgrid(grid, grid, indexing="ij"), -1)) @ weights)


def _terms(scores: Floats) -> Floats:
    return (scores[..., None, :] ** _POWERS).prod(-1) - (scores[..., None, ::-1] ** _POWERS).prod(-1)


def _logistic(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds))


def main(
    agent: str,
    out: Path,
    matches: Annotated[int, typer.Option(min=100, max=10**6)] = 20_000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Write the chance of winning from each pair of scores, in thousandths."""
    about = (
        f"Chances in thousandths, from {matches:,} matches of {agent} (seed {seed}). Rows are our score, -500 to 500."
    )
    np.savetxt(text := io.BytesIO(), 1000 * fit(*standings(agent, matches, seed)), "%.0f", ",", header=about)
    write_atomically(out, text.getvalue())


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
