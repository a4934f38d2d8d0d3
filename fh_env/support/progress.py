"""The progress bar of every command that takes a while."""

import contextlib
from collections.abc import Iterator
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn


class Advance(Protocol):
    """Tells a progress bar how much is done, and perhaps changes its label."""

    def __call__(self, done: float, label: str | None = None) -> None:
        """Set how much is done in all, and the label too if one is given."""


@contextlib.contextmanager
def progress_bar(label: str, total: float | None, console: Console | None = None) -> Iterator[Advance]:
    """Show a bar until the block ends, on standard error by default. Only a terminal is shown anything."""
    console = console or Console(stderr=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    task = bar.add_task(label, total=total)

    def advance(done: float, label: str | None = None) -> None:
        bar.update(task, completed=done, description=label)

    bar.start()
    try:
        yield advance
    finally:
        with contextlib.suppress(OSError):  # The terminal may have closed.
            bar.stop()
