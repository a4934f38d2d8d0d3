"""`fh bench`. It lives in this package because it can also time the trainer, and only that needs torch."""

import functools
from typing import Annotated

import typer

from fh_eval.commands.bench import (
    DEFAULT_SECONDS,
    BesideOption,
    FootprintOption,
    SecondsOption,
    WaitsOption,
    run_benchmarks,
)
from fh_eval.commands.shared import JsonOption
from fh_train.commands.extras import need

_TRAINER_TAKES_LONGER = 10  # One update can take longer than `seconds`.


def bench(
    seconds: SecondsOption = DEFAULT_SECONDS,
    footprint: FootprintOption = False,
    waits: WaitsOption = False,
    beside: BesideOption = None,
    trainer: Annotated[bool, typer.Option("--trainer", help="Also time `fh train` beside MaskablePPO.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Time random legal play, with the observation and mask built at every decision."""
    time_trainer = None
    if trainer:
        need("bench --trainer", "torch")
        from fh_train.benchmark import measure

        time_trainer = functools.partial(measure, _TRAINER_TAKES_LONGER * seconds)
    run_benchmarks(seconds, footprint=footprint, with_waits=waits, beside=beside, as_json=as_json, extra=time_trainer)
