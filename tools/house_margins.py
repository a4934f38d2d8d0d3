"""An agent's margin at every table of the mix of house options that the `expert` recipe trains under.

python -m tools.house_margins adept club --deals 2000
"""

from typing import Annotated

import typer

from fh_env import Rules
from fh_env.commands.main import explaining_errors
from fh_eval import duplicate
from fh_train.starts.house import house_mix


def options_of(rules: Rules) -> str:
    """Name a table by how it differs from its preset."""
    return " ".join(f"{name}={value}" for name, value in rules.house_options.items()) or rules.preset


def main(
    agent: str,
    against: str,
    rules: Annotated[str, typer.Option(help="A preset.")] = "australian",
    deals: Annotated[int, typer.Option(min=2, help="At each table.")] = 2000,
) -> None:
    """Print the margin at each table in net points a hand, on the standard deals, and then the worst."""
    margins = {}
    for table in house_mix(rules, 0.5):
        margins[table] = duplicate(agent, against, rules=table, deals=deals).margin
        print(f"{margins[table]!s:>14}  {options_of(table)}", flush=True)
    worst = min(margins, key=lambda table: margins[table].mean)
    print(f"The worst of {len(margins)} tables is {margins[worst]} over {deals:,} deals, with {options_of(worst)}")


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
