"""A run's checkpoints: the newest, the one before it in case that is damaged, and one from the end of each stage."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path

import torch

from fh_env import OBSERVATION_VERSION
from fh_env.support.files import replace, write_atomically
from fh_train.errors import RunError
from fh_train.storage.migrations import CHECKPOINT_STEPS, State

FORMAT = "fh-env checkpoint"
CHECKPOINT_VERSION = 4
MAX_CHECKPOINT_BYTES = 8 * 2**30
NEWEST, PREVIOUS = "checkpoint.pt", "checkpoint-previous.pt"
START = "start.pt"

_PARTS = (
    *("config", "records", "commits"),
    *("network", "specialists", "reads_rules", "probe"),
    *("critic", "auxiliary", "exploiter", "optimizers", "pool"),
)


class DamagedCheckpoint(RunError):
    """A file is cut short or corrupt, or was never a checkpoint."""


def save(run: Path, state: State) -> None:
    """Make this the run's newest checkpoint. At every moment, that file or the one before it is whole."""
    staged = run / "checkpoint-next.pt"
    _write(staged, state)
    if _is_whole(run / NEWEST):
        replace(run / NEWEST, run / PREVIOUS)
    replace(staged, run / NEWEST)


def keep_stage(run: Path, name: str, state: State) -> None:
    """Keep the end of a stage in a file of its own, which can be exported or trained on from."""
    _write(run / f"stage-{name}.pt", state)


def keep_start(run: Path, state: State) -> None:
    """Keep the state that a run began in, which its `init` may not hold for ever."""
    _write(run / START, state)


def load(source: Path, warn: Callable[[str], None] = print) -> State:
    """Read a checkpoint of any version, or the last good one in a run's folder."""
    if not source.is_dir():
        return _read(source)
    newest, previous = source / NEWEST, source / PREVIOUS
    if not previous.exists():
        if not newest.exists():
            raise RunError(f"{source} holds no checkpoint")
        return _read(newest)
    try:
        return _read(newest if newest.exists() else previous)
    except DamagedCheckpoint as error:
        state = _read(previous)
        iterations = sum(record["iterations"] for record in state["records"])
        warn(f"{error}. Using the one before it, from iteration {iterations}.")
        return state


def _write(path: Path, state: State) -> None:
    stamp = {"format": FORMAT, "version": CHECKPOINT_VERSION, "observation_version": OBSERVATION_VERSION}
    content = io.BytesIO()
    torch.save(stamp | state, content)
    write_atomically(path, content.getvalue())


def _is_whole(path: Path) -> bool:
    """Torch writes checksums, but does not check them."""
    try:
        with zipfile.ZipFile(path) as archive:
            return sum(item.file_size for item in archive.infolist()) <= MAX_CHECKPOINT_BYTES and not archive.testzip()
    except Exception:
        return False


def _read(path: Path) -> State:
    if not path.exists():
        raise RunError(f"there is no run or checkpoint at {path}")
    if not _is_whole(path):
        raise DamagedCheckpoint(f"{path} is damaged, or is not a checkpoint")
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:
        state = None
    if not isinstance(state, dict) or state.get("format") != FORMAT:
        raise RunError(f"{path} is not a checkpoint from `fh train`")

    readable = {"version": [*CHECKPOINT_STEPS, CHECKPOINT_VERSION], "observation_version": [OBSERVATION_VERSION]}
    for key, known in readable.items():
        if state.get(key) not in known:
            raise RunError(f"{path} has {key} {state.get(key)!r:.20}, and this release reads up to {max(known)}")
    try:
        for version in range(state["version"], CHECKPOINT_VERSION):
            state = CHECKPOINT_STEPS[version](state)
        return {part: state[part] for part in _PARTS}
    except KeyError as missing:
        raise DamagedCheckpoint(f"{path} lacks its {missing.args[0]}") from None
