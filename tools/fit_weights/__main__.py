"""Fit the bots' weights, and write them as a module with a `Club` and a `Counter` that play by them."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from fh_agents.bots.club.weights import CLUB_V1
from fh_agents.bots.counter.weights import COUNTER_V1
from fh_agents.bots.weights import Weights
from fh_env import FhError
from fh_env.commands.main import explaining_errors
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.rules import parse_rules
from fh_env.support.files import atomic_writer
from tools.fit_weights import fit_club, fit_counter

TABLES = list(dict.fromkeys(cell.table for cell in CLUB_V1.cells() + COUNTER_V1.cells()))

_MODULE = '''"""Weights fitted for {rules!r}, in {rounds} rounds of {hands:,} hands from seed {seed}."""

from fh_agents.bots import club, counter
from fh_agents.bots.weights import Weights

WEIGHTS = {weights!r}

CLUES = {clues!r}


class Club(club.Club):
    weights = WEIGHTS


class Counter(counter.Counter):
    weights = WEIGHTS
    clues = CLUES
'''


def main(
    out: Annotated[Path, typer.Argument(help="The new .py file to write.")],
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    table: Annotated[list[str] | None, typer.Option(help=f"Fit only these. Repeatable: {', '.join(TABLES)}.")] = None,
    from_zero: Annotated[bool, typer.Option("--from-zero", help="Start those tables at 0, not at -v1.")] = False,
    hands: Annotated[int, typer.Option(min=100, max=200_000, help="Fresh hands for each round.")] = 10_000,
    rounds: Annotated[int, typer.Option(min=1, max=1000, help="Each tries every weight once.")] = 3,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Fit the weights of club, and then counter's clues to that club's play."""
    chosen_rules = parse_rules(rules, house)
    tables = [name.lower() for name in table or TABLES]
    unknown = [name for name in tables if name not in TABLES]
    if unknown:
        raise FhError(f"there is no table of weights called {unknown[0]!r:.40}: choose from {', '.join(TABLES)}")
    if out.suffix != ".py" or not out.stem.isidentifier() or out.exists():
        raise FhError(f"name a new module to write, such as fitted.py, not {out}")

    weights = zeroed(CLUB_V1, tables) if from_zero else CLUB_V1
    clues = zeroed(COUNTER_V1, tables) if from_zero else COUNTER_V1
    seeds = np.random.SeedSequence(seed).generate_state(rounds).tolist()
    with atomic_writer(out) as file:  # Opened first, so that a folder that cannot be written costs no fitting.
        for number, own_seed in enumerate(seeds, 1):
            before = np.concatenate([weights.values, clues.values])
            weights = fit_club(weights, chosen_rules, hands, tables, own_seed)
            clues = fit_counter(weights, clues, chosen_rules, hands, tables, own_seed)
            after = np.concatenate([weights.values, clues.values])
            print(f"Round {number}: {np.count_nonzero(before != after)} weights moved.", flush=True)
        module = _MODULE.format(weights=weights, clues=clues, rules=chosen_rules, rounds=rounds, hands=hands, seed=seed)
        file.write(module.encode())
    print(f"Wrote {out}. To measure it, from its folder: fh eval {out.stem}:Club club --rules {chosen_rules.preset}")


def zeroed(weights: Weights, tables: list[str]) -> Weights:
    """Return the weights with all of these tables set to 0."""
    is_zeroed = [cell.table in tables for cell in weights.cells()]
    return weights.replaced(np.where(is_zeroed, 0, weights.values))


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
