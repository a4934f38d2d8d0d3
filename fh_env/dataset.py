"""Agents' play as arrays with a row for each decision, for imitation and offline learning."""

import contextlib
import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.agent import Agent, AgentFault, AgentLike, give_notice, name_of, resolve
from fh_env.core import batched
from fh_env.core.arrays import histories_of, observations_of, pack
from fh_env.core.chance import streams
from fh_env.core.episode import DEFAULT_MAX_HANDS, Episode
from fh_env.core.holders import holders_of
from fh_env.core.layout import OBSERVATION_VERSION
from fh_env.core.table import Tables
from fh_env.deals import new_tables
from fh_env.errors import FhError
from fh_env.matches import play_hands, positions_in, seats_in_turn
from fh_env.rules import Rules, RulesLike
from fh_env.support.locks import BusyError, locked

VERSION = 1

_DRAFT, _LOCK = ".unfinished", "fh-dataset.lock"
_AT_ONCE = 256  # Episodes played, and hands encoded. This bounds the memory used.

Columns = dict[str, NDArray[Any]]


class DatasetError(FhError, ValueError):
    """A dataset that cannot be made as asked."""


def write(
    folder: str | os.PathLike[str],
    agents: AgentLike | Sequence[AgentLike],
    episodes: int,
    rules: RulesLike = "australian",
    *,
    episode: str = "hand",
    reward: str | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
    history: bool = False,
    hidden: bool = False,
    packed: bool = False,
) -> dict[str, Any]:
    """Write a `.npy` file for each column into a new folder, which appears only once it is complete.

    `agents` is one agent, or one for each side or for each seat. `progress` is told how many episodes are
    written. `history` and `hidden` add columns, and `packed` stores the observations as bits. Returns what
    `about.json` says.
    """
    folder, rules, kind = Path(folder), Rules.of(rules), Episode.of(episode, reward, max_hands)
    specs = list(agents) if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
    if len(specs) not in (1, rules.sides, rules.seats):
        raise DatasetError(f"give one agent, or one for each side or each of the {rules.seats} seats, not {len(specs)}")
    if episodes < 1:
        raise DatasetError(f"a dataset needs one episode or more, not {episodes}")
    if folder.exists():
        raise DatasetError(f"{folder} already exists: name a new folder")
    seed = secrets.randbits(32) if seed is None else seed
    seeds = np.random.default_rng(seed)
    players = [resolve(spec, int(seeds.integers(2**32))) for spec in specs]
    for player in players:
        give_notice(player, rules)

    def chunks() -> Iterator[Columns]:
        for first in range(0, episodes, _AT_ONCE):
            tables = new_tables(rules, streams(int(seeds.integers(2**63)), min(_AT_ONCE, episodes - first)))
            try:
                ends, numbers, returns = _play(players, rules, kind, tables)
            except AgentFault as fault:
                raise fault.by(name_of(specs[fault.game.view().seat % len(specs)])) from fault.__cause__
            for part in (slice(hand, hand + _AT_ONCE) for hand in range(0, len(ends), _AT_ONCE)):
                yield _decisions(ends[part], first + numbers[part], returns[part], history, hidden, packed)
            if progress:
                progress(first + len(tables))

    with _draft_of(folder) as draft:
        about = {
            "version": VERSION,
            "observation_version": OBSERVATION_VERSION,
            "rules": rules.to_dict(),
            "agents": [name_of(spec) for spec in specs],
            "episode": episode,
            "reward": "points" if kind.pays_points else "win",
            "max_hands": kind.max_hands,
            "seed": int(seed),
            "episodes": int(episodes),
            "decisions": _save(draft, chunks()),
        }
        (draft / "about.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
        draft.rename(folder)
    return about


@contextlib.contextmanager
def _draft_of(folder: Path) -> Iterator[Path]:
    """A folder to write in, in plain sight. Drafts beside it that a killed process left are cleared away."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    for lock in folder.parent.glob(f"*{_DRAFT}/{_LOCK}"):
        with contextlib.suppress(BusyError, OSError):
            if (lock.parent / "dataset").exists():
                with locked(lock, "it is being written"):
                    pass
                shutil.rmtree(lock.parent)
    with (
        tempfile.TemporaryDirectory(_DRAFT, f"{folder.name}.", folder.parent) as scratch,
        locked(Path(scratch, _LOCK), ""),
    ):
        (draft := Path(scratch, "dataset")).mkdir()
        yield draft


def _play(
    agents: list[Agent], rules: Rules, episode: Episode, tables: Tables
) -> tuple[Tables, batched.Indices, NDArray[np.float64]]:
    """Play an episode at each table. Return, for every hand: its end, its episode and each seat's return."""
    rounds, size = [], len(tables)
    for numbers, ends in play_hands(agents, rules, tables, seats_in_turn(len(agents), rules, size), episode):
        paid: Any = np.empty((len(ends), rules.seats))  # Doubles, as a match's are summed.
        batched.pay_all(ends, episode, paid)
        rounds.append((ends, numbers, paid))

    to_come = np.zeros((size, rules.seats))
    for _, numbers, rewards in reversed(rounds):
        rewards += to_come[numbers]
        to_come[numbers] = rewards
    ends, numbers, returns = map(np.concatenate, zip(*rounds, strict=True))
    order = numbers.argsort(kind="stable")
    return ends[order], numbers[order], returns[order]


def _decisions(
    ends: Tables, numbers: batched.Indices, returns: NDArray[np.float64], history: bool, hidden: bool, packed: bool
) -> Columns:
    """What each mover saw in some hands."""
    positions, hands = positions_in(ends)
    seats = np.ascontiguousarray(positions["to_act"])
    observations, masks = observations_of(positions, seats)
    columns: Columns = {
        "packed_observations" if packed else "observations": pack(observations) if packed else observations,
        "action_masks": masks,
        "actions": ends["moves"][hands, positions["move_count"]].astype(np.int64),
        "returns": returns[hands, seats].astype(np.float32),
        "seats": seats,
        "episodes": numbers[hands],
    }
    if history:
        columns["histories"] = histories_of(positions, seats)
    if hidden:
        columns["holders"] = holders_of(positions).astype(np.int8)
    return columns


def _save(folder: Path, chunks: Iterable[Columns]) -> int:
    """Append to each column's file, and return the number of rows."""
    files, rows = {}, 0
    with contextlib.ExitStack() as stack:
        for chunk in chunks:
            rows += len(chunk["actions"])
            for name, array in chunk.items():
                if name not in files:
                    files[name] = stack.enter_context((folder / f"{name}.npy").open("wb"))
                # NumPy pads a header so that the first axis can grow in place.
                header = np.lib.format.header_data_from_array_1_0(array) | {"shape": (rows, *array.shape[1:])}
                files[name].seek(0)
                np.lib.format.write_array_header_1_0(files[name], header)
                files[name].seek(0, os.SEEK_END)
                files[name].write(array.data)
    return rows
