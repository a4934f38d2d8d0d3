"""What a run shows as it goes: the progress bar, TensorBoard, and alarms."""

import collections
import time
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from torch.utils.tensorboard import SummaryWriter

import fh_eval
from fh_env.core.bids import LEVEL, MISERE, NO_BID, OPEN_MISERE, STRAIN
from fh_env.core.cards import NO_TRUMPS
from fh_env.core.table import OVER, Tables
from fh_train.models.snapshot import Snapshot
from fh_train.trainer import Outcome, Trainer

COLLAPSE_SHARE = 0.8  # of hands thrown in
COLLAPSE_HANDS = 500  # Judged over at least this many.
TUNING_SEED = 500  # Evaluations keep off the deal set that results are published on.


def contract_mix(hands: Tables) -> dict[str, float]:
    if not len(hands):
        return {}
    contract = hands["contract"]
    bid = contract != NO_BID
    played = bid & (hands["phase"] == OVER)  # A run with a focus leaves the rest unplayed.
    plain = bid & (LEVEL[contract] > 0)
    shares = {
        "thrown_in": ~bid,
        "suit": plain & (STRAIN[contract] != NO_TRUMPS),
        "no_trumps": plain & (STRAIN[contract] == NO_TRUMPS),
        "misere": contract == MISERE,
        "open_misere": contract == OPEN_MISERE,
        **{f"level_{level}": plain & (LEVEL[contract] == level) for level in range(6, 11)},
    } | ({"made": hands["made"][played]} if played.any() else {})
    return {f"contracts/{name}": float(flags.mean()) for name, flags in shares.items()}


class Monitor:
    def __init__(self, run: Path, trainer: Trainer, console: Console) -> None:
        self.trainer, self.console = trainer, console
        self._writer = SummaryWriter(str(run), purge_step=trainer.iteration + 1, flush_secs=20)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        self._bar = Progress(*columns, TextColumn("{task.fields[note]}", markup=False), console=console)
        self._task = self._bar.add_task("starting", total=1, note="")
        self._evaluations = self._evaluations_due()
        self._thrown_in: collections.deque[bool] = collections.deque(maxlen=COLLAPSE_HANDS)
        self._collapsed, self._clock = False, time.perf_counter()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._bar.stop()
        self._writer.close()

    def record(self, outcome: Outcome) -> None:
        trainer = self.trainer
        rate = trainer.cluster.size / (time.perf_counter() - self._clock)
        speed = {"speed/decisions": outcome.decisions * rate, "speed/hands": trainer.config.tables * rate}
        for name, value in (outcome.figures | contract_mix(outcome.hands) | speed).items():
            self._writer.add_scalar(name, value, trainer.iteration)
        note = f"{speed['speed/decisions']:,.0f} decisions/s"
        self._bar.update(self._task, description=outcome.stage, completed=trainer.progress, note=note)
        self._watch_for_collapse(outcome.hands)
        if self._evaluations < self._evaluations_due():
            self._evaluations = self._evaluations_due()
            self._evaluate(outcome.stage)
        self._clock = time.perf_counter()

    def _evaluations_due(self) -> int:
        return int(self.trainer.progress * self.trainer.config.evaluations)

    def _evaluate(self, stage: str) -> None:
        trainer, config = self.trainer, self.trainer.config
        agent, deals = Snapshot(trainer.network), config.evaluation_deals
        yardstick = trainer.agents[config.yardstick].load(TUNING_SEED)
        margin = fh_eval.duplicate(agent, yardstick, rules=config.rules, deals=deals, seed=TUNING_SEED).margin
        self._writer.add_scalar("evaluation/margin", margin.mean, trainer.iteration)
        self._writer.add_scalar("evaluation/error", margin.error, trainer.iteration)
        self.console.print(
            f"{trainer.progress:4.0%} {stage}: {margin.mean:+.1f} ± {margin.error:.1f} points a hand"
            f" against {config.yardstick} ({deals:,} deals)"
        )

    def _watch_for_collapse(self, hands: Tables) -> None:
        self._thrown_in.extend((hands["contract"] == NO_BID).tolist())
        share = sum(self._thrown_in) / COLLAPSE_HANDS
        if share >= COLLAPSE_SHARE and not self._collapsed:
            alarm = (
                f"The policy has collapsed to passing: {share:.0%} of hands are thrown in. Bidding loses while"
                " card play is poor, so start again with more imitation or coaching, or with --init."
            )
            self.console.print(alarm, style="bold red")
            self._writer.add_text("alarm", alarm, self.trainer.iteration)
        self._collapsed = share >= COLLAPSE_SHARE - 0.2 * self._collapsed
