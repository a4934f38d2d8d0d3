"""Options that several commands share."""

from typing import Annotated

import typer

from fh_env.rules import PRESETS

RulesOption = Annotated[str, typer.Option("--rules", help=f"The preset: {', '.join(PRESETS)}.")]
HouseOptions = Annotated[
    list[str] | None,
    typer.Option("--house", metavar="NAME=VALUE", help="A house option, such as slam=off or target=300. Repeatable."),
]
