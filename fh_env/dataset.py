"""Agents' play as arrays with a row for each decision, for imitation and offline learning."""

import contextlib
import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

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
"""The version of the format, which `about.json` gives."""

_DRAFT = ".unfinished"
_LOCK = "fh-dataset.lock"
_AT_ONCE = 256  # Episodes played, and hands encoded. This bounds the memory used.

Columns = dict[str, NDArray[Any]]


class DatasetError(FhError, ValueError):
    """A dataset that cannot be made as asked."""


class _Hands(NamedTuple):
    """Finished hands, with a row for each."""

    ends: Tables
    episodes: batched.Indices
    returns: NDArray[np.float64]
    """For each seat, its rewards from this hand to the end of the episode."""

    def select(self, rows: batched.Indices | slice) -> "_Hands":
        return _Hands(self.ends[rows], self.episodes[rows], self.returns[rows])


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
    folder = Path(folder)
    rules = Rules.of(rules)
    kind = Episode.of(episode, reward, max_hands)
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
            size = min(_AT_ONCE, episodes - first)
            tables = new_tables(rules, streams(int(seeds.integers(2**63)), size))
            try:
                hands = _play(players, rules, kind, tables, first)
            except AgentFault as fault:
                culprit = specs[fault.game.view().seat % len(specs)]
                raise fault.by(name_of(culprit)) from fault.__cause__
            for start in range(0, len(hands.ends), _AT_ONCE):
                yield _decisions(hands.select(slice(start, start + _AT_ONCE)), history, hidden, packed)
            if progress:
                progress(first + size)

    with _draft_of(folder) as draft:
        decisions = _save(draft, chunks())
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
            "decisions": decisions,
        }
        (draft / "about.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
        draft.rename(folder)
    return about


@contextlib.contextmanager
def _draft_of(folder: Path) -> Iterator[Path]:
    """Make a folder to write in, in plain sight beside the one that it will become."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned_drafts(folder.parent)
    with (
        tempfile.TemporaryDirectory(suffix=_DRAFT, prefix=f"{folder.name}.", dir=folder.parent) as scratch,
        locked(Path(scratch, _LOCK), "it is being written"),
    ):
        draft = Path(scratch, "dataset")
        draft.mkdir()
        yield draft


def _clear_abandoned_drafts(parent: Path) -> None:
    """Remove the drafts that killed processes left. One that is being written is locked before it has a dataset."""
    for lock in parent.glob(f"*{_DRAFT}/{_LOCK}"):
        with contextlib.suppress(BusyError, OSError):
            if (lock.parent / "dataset").exists():
                with locked(lock, "it is being written"):
                    pass
                shutil.rmtree(lock.parent)


def _play(agents: list[Agent], rules: Rules, episode: Episode, tables: Tables, first: int) -> _Hands:
    """Play an episode at each table, numbered from `first`, and return all their hands in order."""
    seats = seats_in_turn(len(agents), rules, len(tables))
    to_come = np.zeros((len(tables), rules.seats))
    rounds = list(play_hands(agents, rules, tables, seats, episode))
    returns = []
    for playing, ends in reversed(rounds):
        paid: Any = np.empty((len(ends), rules.seats))  # Doubles, as a match's are summed.
        batched.pay_all(ends, episode, paid)
        to_come[playing] += paid
        returns.append(to_come[playing])
    hands = _Hands(
        ends=np.concatenate([ends for _, ends in rounds]),
        episodes=first + np.concatenate([playing for playing, _ in rounds]),
        returns=np.concatenate(returns[::-1]),
    )
    return hands.select(hands.episodes.argsort(kind="stable"))


def _decisions(hands: _Hands, history: bool, hidden: bool, packed: bool) -> Columns:
    """Encode what each mover saw and did in some hands."""
    positions, hand_of = positions_in(hands.ends)
    seats = np.ascontiguousarray(positions["to_act"])
    observations, masks = observations_of(positions, seats)
    columns: Columns = {
        "action_masks": masks,
        "actions": hands.ends["moves"][hand_of, positions["move_count"]].astype(np.int64),
        "returns": hands.returns[hand_of, seats].astype(np.float32),
        "seats": seats,
        "episodes": hands.episodes[hand_of],
    }
    if packed:
        columns["packed_observations"] = pack(observations)
    else:
        columns["observations"] = observations
    if history:
        columns["histories"] = histories_of(positions, seats)
    if hidden:
        columns["holders"] = holders_of(positions).astype(np.int8)
    return columns


def _save(folder: Path, chunks: Iterable[Columns]) -> int:
    """Append to each column's file, and return the number of rows."""
    files = {}
    rows = 0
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
