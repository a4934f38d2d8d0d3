"""What a run shows as it goes: the progress bar, its logs, regular evaluations and alarms."""

import collections
import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from rich.console import Console

import fh_eval
from fh_agents.registry import pin
from fh_env.core.bids import LEVEL, LOWEST_LEVEL, MISERE, NO_BID, OPEN_MISERE, STRAIN
from fh_env.core.cards import HAND_SIZE, NO_TRUMPS
from fh_env.core.table import OVER, Tables
from fh_env.notation.names import SOUTH
from fh_env.support.progress import progress_bar
from fh_train.storage.logs import COUNTS, Logs
from fh_train.trainer import Outcome, Trainer

# Of the hands in which the learner, as South, makes no bid.
COLLAPSE_SHARE = 0.95
RECOVERY_SHARE = 0.85
COLLAPSE_HANDS = 500  # A collapse is judged over so many.
TUNING_SEED = 500  # Evaluations keep off the deal set that results are published on.

Callback = Callable[[dict[str, float]], object]


def contract_mix(hands: Tables) -> dict[str, float]:
    """The shares of some hands that were thrown in, made, at each level, and in each kind of contract."""
    if not len(hands):
        return {}
    contract = hands["contract"]
    is_bid = contract != NO_BID
    for_tricks = is_bid & (LEVEL[contract] > 0)
    flags = {
        "thrown_in": ~is_bid,
        "suit": for_tricks & (STRAIN[contract] != NO_TRUMPS),
        "no_trumps": for_tricks & (STRAIN[contract] == NO_TRUMPS),
        "misere": contract == MISERE,
        "open_misere": contract == OPEN_MISERE,
    }
    for level in range(LOWEST_LEVEL, HAND_SIZE + 1):
        flags[f"level_{level}"] = for_tricks & (LEVEL[contract] == level)
    is_played = is_bid & (hands["phase"] == OVER)  # A stage with a focus leaves the rest unplayed.
    if is_played.any():
        flags["made"] = hands["made"][is_played]
    return {f"contracts/{name}": float(each.mean()) for name, each in flags.items()}


class Monitor:
    """Watches a trainer from the leading process. Use it as a context manager."""

    def __init__(self, run: Path, trainer: Trainer, console: Console, callback: Callback | None = None) -> None:
        self._trainer = trainer
        self._console = console
        self._callback = callback
        self._logs = Logs(run, trainer.iteration)
        self._yardstick = pin(trainer.config.yardstick)
        self._evaluations_done = self._evaluations_due()
        self._never_bid: collections.deque[bool] = collections.deque(maxlen=COLLAPSE_HANDS)
        self._has_collapsed = False
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._advance = self._stack.enter_context(progress_bar("starting", 1, self._console))
        self._clock = time.perf_counter()
        return self

    def __exit__(self, *failure: object) -> None:
        self._stack.close()

    def record(self, outcome: Outcome) -> None:
        """Show and log an iteration, and evaluate the network if that is due."""
        trainer, stage = self._trainer, self._trainer.stage
        seconds = time.perf_counter() - self._clock
        speeds = {"speed/decisions": outcome.decisions / seconds, "speed/hands": stage.settings.tables / seconds}
        figures = outcome.figures | contract_mix(outcome.hands) | speeds
        label = stage.name if len(trainer.stages) > 1 else outcome.activity
        self._advance(trainer.progress, f"{label}, {speeds['speed/decisions']:,.0f} decisions/s")
        self._watch_for_collapse(outcome.hands)
        if self._evaluations_done < self._evaluations_due():
            self._evaluations_done = self._evaluations_due()
            figures |= self._evaluate(label)
        if len(trainer.stages) > 1 and trainer.stage_progress >= 1:
            record = trainer.records[-1]
            self._console.print(f"Finished {stage.name}: {record.hands:,} hands in {record.seconds:,.0f} s")

        counts = {name: getattr(trainer, name) for name in COUNTS}
        self._logs.add(counts, stage.name, figures)
        if self._callback:
            self._callback(figures | counts)
        self._clock = time.perf_counter()

    def _evaluations_due(self) -> int:
        return int(self._trainer.progress * self._trainer.config.evaluations)

    def _evaluate(self, label: str) -> dict[str, float]:
        trainer, config = self._trainer, self._trainer.config
        agent = trainer.learner.policy()
        yardstick = self._yardstick.load(TUNING_SEED)
        deals = config.evaluation_deals
        margin = fh_eval.duplicate(agent, yardstick, rules=config.rules, deals=deals, seed=TUNING_SEED).margin
        self._console.print(
            f"{trainer.progress:4.0%} {label}: {margin} points a hand against {config.yardstick} ({deals:,} deals)"
        )
        return {"evaluation/margin": margin.mean, "evaluation/error": margin.error}

    def _watch_for_collapse(self, hands: Tables) -> None:
        self._never_bid.extend((hands["bids"][:, SOUTH] == 0).tolist())
        share = sum(self._never_bid) / COLLAPSE_HANDS
        if share >= COLLAPSE_SHARE and not self._has_collapsed:
            self._has_collapsed = True
            alarm = (
                f"The policy has collapsed to passing: it makes no bid in {share:.0%} of hands. Bidding loses while"
                " card play is poor, so start again with more imitation or coaching, or with --init."
            )
            self._console.print(alarm, style="bold red")
        elif share < RECOVERY_SHARE:
            self._has_collapsed = False
