"""`fh review`: the table's review, of any record."""

from pathlib import Path
from typing import Annotated

import typer


def review(
    file: Annotated[Path, typer.Argument(help="A file of records: ours, or Trickster's.")],
    seat: Annotated[str, typer.Option(help="Whose decisions to judge.")] = "south",
    hand: Annotated[int | None, typer.Option(min=1, help="Only this hand, counted from the top of the file.")] = None,
) -> None:
    """Mark where a seat had a better move, from what it knew, and where the contract turned, with every card seen."""
    file.stat()  # A missing file is refused before the slow imports.
    from fh_play.commands.review_text import print_reviews

    print_reviews(file, hand, seat)
