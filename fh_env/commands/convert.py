"""`fh convert`: records from one format to the other."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from fh_env.support.files import claim_output
from fh_env.support.words import plural


def convert(
    source: Annotated[Path, typer.Argument(help="A file of records: ours, or Trickster's PBN or PTN.")],
    target: Annotated[
        Path, typer.Argument(help="The file to write: Trickster's if it ends in .ptn or .pbn, else ours.")
    ],
    force: Annotated[bool, typer.Option("--force", help="Replace the target if it exists.")] = False,
) -> None:
    """Convert records between JSON Lines and the PBN or PTN files of Trickster Cards."""
    source.stat()  # A missing file is refused before the slow imports.
    from fh_env import records

    count = 0

    def counted_hands() -> Iterator[records.Record]:
        nonlocal count
        for number, record in records.read_numbered(source):
            count = number
            yield record

    with claim_output(target, force):
        records.write(target, counted_hands())
    typer.echo(f"Wrote {plural(count, 'hand')} to {target}.", err=True)
