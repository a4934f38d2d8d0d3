"""`fh solve`: a recorded hand, double dummy."""

from pathlib import Path
from typing import Annotated

import typer

from fh_eval.commands import shared


def solve(
    file: Annotated[Path, typer.Argument(help="A file of records: ours, or Trickster's.")],
    hand: Annotated[int, typer.Option(min=1, max=10**9, help="Which hand, counted from the top of the file.")] = 1,
    as_json: shared.JsonOption = False,
) -> None:
    """Show how many tricks each card was worth with every hand face up, and which cards gave one away."""
    file.stat()  # A missing file is refused before the slow imports.
    from fh_eval.commands.solution import print_solution

    print_solution(file, hand, as_json)
