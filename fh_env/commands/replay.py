"""`fh replay`: step through recorded hands."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def replay(
    file: Annotated[Path, typer.Argument(help="A file of records: ours, or Trickster's.")],
    hand: Annotated[int | None, typer.Option(min=1, help="Only this hand, counted from the top of the file.")] = None,
    seat: Annotated[str | None, typer.Option(help="Show only what this seat knew: 0 to 3, or its name.")] = None,
    step: Annotated[
        bool | None, typer.Option(help="Wait for a key after each move. The default at a terminal.", show_default=False)
    ] = None,
) -> None:
    """Step through recorded hands, move by move."""
    if step is None:
        step = sys.stdin.isatty() and sys.stdout.isatty()
    file.stat()  # A missing file is refused before the slow imports.
    from fh_env.commands.walk_through import walk_through

    walk_through(file, hand, seat, waits=step)
