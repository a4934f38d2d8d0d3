"""A run's figures on disk: TensorBoard's events, and the same in metrics.csv.

Both are written on the caller's thread. TensorBoard's own writer has another, where a full disk would be a traceback.
"""

import csv
import io
import time
from collections.abc import Mapping
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from fh_env.support.files import write_atomically

METRICS = "metrics.csv"
COUNTS = "iteration", "hands", "decisions", "core_seconds"
COLUMNS = *COUNTS, "stage", "name", "value"


class Logs:
    """Appends to a run's logs. Whatever they hold from after `iteration` was lost with a process, and is dropped."""

    def __init__(self, run: Path, iteration: int) -> None:
        self._metrics = run / METRICS
        self._events = run / f"events.out.tfevents.{time.time():.6f}"
        self._drop_metrics_after(iteration)
        restart = SessionLog(status=SessionLog.START)
        self._append_events(Event(file_version="brain.Event:2"), Event(step=iteration + 1, session_log=restart))

    def add(self, counts: Mapping[str, float], stage: str, figures: Mapping[str, float]) -> None:
        """Log the figures of one iteration, with the `COUNTS` of how far the run had come."""
        values = [Summary.Value(tag=name, simple_value=value) for name, value in figures.items()]
        self._append_events(Event(step=int(counts["iteration"]), summary=Summary(value=values)))
        with self._metrics.open("a", encoding="utf-8", newline="") as file:
            so_far = [round(counts[name], 1) for name in COUNTS]
            rows = ((*so_far, stage, name, f"{value:.6g}") for name, value in figures.items())
            csv.writer(file).writerows(rows)

    def _append_events(self, *events: Event) -> None:
        with self._events.open("ab") as file:
            for event in events:
                event.wall_time = time.time()
                RecordWriter(file).write(event.SerializeToString())

    def _drop_metrics_after(self, iteration: int) -> None:
        kept = io.StringIO()
        writer = csv.writer(kept)
        writer.writerow(COLUMNS)
        if self._metrics.exists():
            whole_lines = self._metrics.read_text(encoding="utf-8").split("\n")[1:-1]
            writer.writerows(row for row in csv.reader(whole_lines) if int(row[0]) <= iteration)
        write_atomically(self._metrics, kept.getvalue())
