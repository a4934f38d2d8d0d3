"""Learning curves: the regular evaluations of several runs, gathered by method and drawn with 95% bands."""

import csv
import dataclasses
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from fh_env.support.estimate import Estimate
from fh_env.support.files import open_text, write_atomically
from fh_env.support.words import plural
from fh_eval.stats import mean_of
from fh_train.config import Config
from fh_train.errors import RunError
from fh_train.storage import checkpoint
from fh_train.storage.logs import METRICS

AXES = {"hands": ("hands", 1), "decisions": ("decisions", 1), "core-hours": ("core_seconds", 3600)}
"""For each thing that a curve can be drawn against: its column in metrics.csv, and its unit there."""

# Runs that differ only in these are of one method.
_INCIDENTAL = {"seed", "recipe", "checkpoint_seconds", "export", "processes", "threads", "device"}


@dataclasses.dataclass(frozen=True)
class Curve:
    """One method's margin against its yardstick, as its training went on."""

    name: str
    runs: int
    budgets: list[float]
    margins: list[Estimate]
    """With several runs, each interval is over their seeds. With one, it is over the evaluation's deals."""


@dataclasses.dataclass(frozen=True)
class _Run:
    folder: Path
    config: Config
    budgets: NDArray[np.float64]
    margins: list[Estimate]


def learning_curves(folders: Sequence[Path], by: str = "hands") -> tuple[list[Curve], str]:
    """A curve for each method among some runs, and the yardstick that they share.

    Runs whose settings differ only in the seed are one method. Its curve goes as far as all of them have come.
    """
    runs = [_read(Path(folder), by) for folder in folders]
    contests = {(run.config.yardstick, run.config.rules) for run in runs}
    if len(contests) > 1:
        raise RunError("these runs have different yardsticks or rules, so their margins do not belong on one scale")
    methods: dict[str, list[_Run]] = {}
    for run in runs:
        method = json.dumps(run.config.model_dump(exclude=_INCIDENTAL), sort_keys=True)
        methods.setdefault(method, []).append(run)
    return [_curve_of(group) for group in methods.values()], runs[0].config.yardstick


def draw(curves: Sequence[Curve], yardstick: str, by: str, path: Path) -> None:
    """Write the curves as a picture, in the format that the file's name asks for."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="0.6", linewidth=0.8)
    for curve in curves:
        means, lows, highs = np.array(curve.margins).T
        (line,) = axes.plot(curve.budgets, means, marker=".", label=f"{curve.name} ({plural(curve.runs, 'seed')})")
        axes.fill_between(curve.budgets, lows, highs, color=line.get_color(), alpha=0.18, linewidth=0)
    axes.set_xlabel(f"{by.capitalize()} of training")
    axes.set_ylabel(f"Net points a hand against {yardstick}", parse_math=False)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.spines[["top", "right"]].set_visible(False)
    legend = axes.legend(frameon=False, title="Means, with 95% bands")
    for text in legend.get_texts():
        text.set_parse_math(False)
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150)
    write_atomically(path, picture.getvalue())


def _read(folder: Path, by: str) -> _Run:
    config = Config(**checkpoint.load(folder)["config"])
    column, unit = AXES[by]
    with open_text(folder / METRICS) as file:
        rows = [row for row in csv.DictReader(file) if row.get("value")]
    try:
        means = [row for row in rows if row["name"] == "evaluation/margin"]
        errors = {row["iteration"]: float(row["value"]) for row in rows if row["name"] == "evaluation/error"}
        margins = [Estimate.around(float(row["value"]), errors[row["iteration"]]) for row in means]
        budgets = np.array([float(row[column]) / unit for row in means])
    except (KeyError, ValueError):
        raise RunError(f"{folder / METRICS} is not as `fh train` wrote it") from None
    if not margins:
        raise RunError(f"{folder} has no evaluation to draw yet")
    return _Run(folder, config, budgets, margins)


def _curve_of(runs: list[_Run]) -> Curve:
    names = [run.folder.resolve().name for run in runs]
    if len(runs) == 1:
        return Curve(names[0], 1, runs[0].budgets.tolist(), runs[0].margins)
    seeds = [run.config.seed for run in runs]
    if len(set(seeds)) < len(seeds):
        raise RunError(f"two of {', '.join(names)} have the same settings and the same seed, so they are one run")
    points = min(len(run.margins) for run in runs)
    budgets = np.mean([run.budgets[:points] for run in runs], 0)
    margins = [mean_of([run.margins[point].mean for run in runs]) for point in range(points)]
    name = re.sub(r"[-_. ]*(seed)?[-_ ]*\d+$", "", names[0]) or names[0]
    return Curve(name, len(runs), budgets.tolist(), margins)
