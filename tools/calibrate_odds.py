"""The calibration report: the odds that the coach states, beside what then happens.

    python -m tools.calibrate_odds expert --rules australian --forecasts 100 --journal odds.jsonl

One agent plays every seat of many hands. At each stage, and in each role, the coach is asked for the chance that the
contract is made after the move that was really chosen. In the auction it is asked only where the bid then standing went
on to win, which is what its odds suppose.
"""

import contextlib
import functools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

import fh_agents
from fh_agents.networks.forecasts import Forecast
from fh_agents.networks.sampler import PosteriorSampler
from fh_agents.networks.tier import Tier
from fh_agents.registry import pin
from fh_agents.search.determinization.evidence import Floats
from fh_agents.search.race import Z_95
from fh_env import ACTIONS, Batch, Game, Phase, Rules
from fh_env.commands.main import explaining_errors
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import FIRST_BID, NO_BID, PASS
from fh_env.core.table import Tables
from fh_env.matches import positions_in
from fh_env.playout import play_out
from fh_env.support.estimate import Estimate
from fh_env.support.progress import progress_bar
from fh_eval.stats import mean_of, share_of
from fh_play.coach.analysis import DEALS
from fh_play.coach.coach import NETWORK, Coach
from tools.journal import Journal

HANDS = 4000
TRICKS = (1, 4)
# The sampler works as hard as for the coach. Playing out fewer of its deals adds noise, but does not move the mean.
DEALS_PLAYED_OUT = 48
BANDS = 5


class Cell(NamedTuple):
    """The positions of one role at one stage, at most one from each hand."""

    stage: str
    role: str
    positions: Tables
    actions: Indices
    made: Flags


def cells_of(agent: str, rules: Rules, seed: int, hands: int = HANDS) -> Iterator[Cell]:
    """Let an agent play some hands in every seat, and yield their positions by stage and role."""
    player = fh_agents.load(agent, seed)
    ends = Batch(hands, rules, seed=seed, episode="hand").tables.copy()
    play_out(player.policy(rules) if type(player) is Tier else player, rules, ends)
    positions, hand_of = positions_in(ends)
    actions = ends["moves"][hand_of, positions["move_count"]].astype(np.int64)
    contracts = ends["contract"][hand_of]
    declarers = ends["declarer"][hand_of]

    standing = np.where(actions == PASS, positions["contract"], actions - FIRST_BID)
    stages = {"auction": (positions["phase"] == Phase.AUCTION) & (standing == contracts) & (contracts != NO_BID)}
    for trick in TRICKS:
        stages[f"trick {trick}"] = (positions["phase"] == Phase.PLAY) & (positions["tricks_played"] == trick - 1)
    is_declarer = positions["to_act"] == declarers
    is_on_its_side = (positions["to_act"] - declarers) % rules.sides == 0
    roles = {"declarer": is_declarer, "partner": is_on_its_side & ~is_declarer, "defender": ~is_on_its_side}

    rng = np.random.default_rng(seed)
    for stage, is_at_stage in stages.items():
        for role, has_role in roles.items():
            shuffled = rng.permutation(np.flatnonzero(is_at_stage & has_role))
            _, firsts = np.unique(hand_of[shuffled], return_index=True)
            rows = rng.permutation(shuffled[firsts])
            if len(rows):
                yield Cell(stage, role, positions[rows], actions[rows], ends["made"][hand_of[rows]])


def stated_chance(game: Game, move: str, sampler: PosteriorSampler) -> float:
    """Return the chance that the coach gives the contract after a move by the seat to act."""
    if game.phase is Phase.AUCTION:
        return Forecast(game.view(), sampler, DEALS).chance_if_it_stands(move, DEALS_PLAYED_OUT)
    [outcome] = Forecast(game.view(), sampler, DEALS_PLAYED_OUT).outcomes([[move]])
    return outcome.chance


def excess(stated: Floats, made: Flags) -> Estimate:
    """Estimate the mean stated chance less the true rate, where `stated` is known for only the first of the hands.

    Playing a hand is far cheaper than a forecast. So the rate comes from all the hands, and the mean of the forecasts
    is corrected, by regression, for how far their hands happened to be made more often than the rest.
    """
    outcomes = made[: len(stated)].astype(float)
    slope = np.cov(stated, outcomes)[0, 1] / outcomes.var(ddof=1) if outcomes.var() else 0.0
    unexplained = mean_of(stated - slope * outcomes)
    rate = made.mean()
    error_of_rate = Z_95 * math.sqrt(rate * (1 - rate) / len(made))
    error = math.hypot(unexplained.error, (1 - slope) * error_of_rate)
    return Estimate.around(unexplained.mean - (1 - slope) * rate, error)


def _report(cells: list[Cell], stated: Floats) -> None:
    """Print the two tables. `stated` is as `[forecast, cell]`."""
    print(f"From {len(stated)} forecasts in each row, in points of a hundred\n")
    print(f"{'Stage':<9}{'Role':<10}{'Made':>6}{'Stated less made':>20}")
    for cell, chances in zip(cells, stated.T, strict=True):
        found = excess(chances, cell.made)
        in_points = Estimate.around(100 * found.mean, 100 * found.error)
        print(f"{cell.stage:<9}{cell.role:<10}{100 * cell.made.mean():>6.1f}{in_points.to_text(1):>20}")

    made = np.column_stack([cell.made[: len(stated)] for cell in cells])
    bands = np.minimum(stated * BANDS, BANDS - 1).astype(int)
    print(f"\n{'Stated':<9}{'Forecasts':>10}  Made")
    for band in np.unique(bands):
        outcomes = made[bands == band]
        print(f"{stated[bands == band].mean():<9.0%}{len(outcomes):>10}  {share_of(outcomes, np.ones(len(outcomes)))}")


def main(
    agent: str,
    rules: str = "australian",
    forecasts: Annotated[int, typer.Option(min=2, max=HANDS // 4, help="How many for each role and stage.")] = 100,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    journal: Annotated[Path | None, typer.Option(help="Keep each forecast here, and reuse it.")] = None,
) -> None:
    """Print how far the coach's odds are from the truth at a table of one agent. Ctrl-C reports what is finished."""
    table_rules = Rules.of(rules)
    cells = list(cells_of(agent, table_rules, seed))
    sampler = PosteriorSampler(Coach().tier)
    digests = pin(NETWORK).digests(table_rules) | pin(agent).digests(table_rules)
    kept = Journal(journal)

    def forecast(number: int, cell: Cell) -> float:
        setting = {"agent": agent, "digests": digests, "rules": rules, "seed": seed}
        key = {**setting, "stage": cell.stage, "role": cell.role, "number": number}
        entry = kept.get(key)
        if entry is None:
            game = Game.from_table(table_rules, cell.positions[number])
            entry = {"stated": stated_chance(game, ACTIONS[cell.actions[number]], sampler)}
            kept.add(key, entry)
        return float(entry["stated"])

    stated = []
    with contextlib.suppress(KeyboardInterrupt), progress_bar("Forecasts", forecasts) as advance:
        for number in range(min(forecasts, *(len(cell.made) for cell in cells))):
            stated.append(list(map(functools.partial(forecast, number), cells)))
            advance(number + 1)
    if len(stated) > 1:
        _report(cells, np.array(stated))


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
