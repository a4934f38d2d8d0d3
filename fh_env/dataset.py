"""Agents' play, or recorded hands, as arrays with a row for each decision, for imitation and offline learning."""

import contextlib
import fnmatch
import itertools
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

from fh_env.agent import AgentFault, AgentLike, Player, give_notice, maker_of, name_of
from fh_env.core import batched
from fh_env.core.arrays import as_tables, histories_of, join, observations_of, pack
from fh_env.core.chance import streams
from fh_env.core.episode import Episode
from fh_env.core.holders import holders_of
from fh_env.core.layout import OBSERVATION_VERSION
from fh_env.core.table import MAX_SEATS, Tables
from fh_env.deals import new_tables
from fh_env.errors import FhError
from fh_env.game import Game
from fh_env.matches import play_hands, positions_in, seats_in_turn
from fh_env.memory import player_for
from fh_env.records import Record
from fh_env.rules import DEFAULT_MAX_HANDS, Rules, RulesLike
from fh_env.support.locks import BusyError, locked
from fh_env.support.words import printable

__all__ = ["DatasetError", "from_records", "write"]

VERSION = 1
"""The version of the format, which `about.json` gives."""

_DRAFT = ".unfinished"
_LOCK = "fh-dataset.lock"
_UNWANTED = -1  # In place of a player's number.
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
    _check_is_new(folder)
    seed = secrets.randbits(32) if seed is None else seed
    seeds = np.random.default_rng(seed)
    makers = [maker_of(spec) for spec in specs]
    made = [make(int(seeds.integers(2**32))) for make in makers]
    for agent in made:
        give_notice(agent, rules)
    [seeds_of_instances] = seeds.spawn(1)

    def players_at(tables: Tables) -> list[Player]:
        players: list[Player] = []
        for agent, make in zip(made, makers, strict=True):
            own_seed = int(seeds_of_instances.integers(2**32))
            players.append(player_for(agent, make, own_seed, rules, len(tables), others=players))
        return players

    def chunks() -> Iterator[Columns]:
        for first in range(0, episodes, _AT_ONCE):
            size = min(_AT_ONCE, episodes - first)
            tables = new_tables(rules, streams(int(seeds.integers(2**63)), size))
            try:
                hands = _play(players_at(tables), rules, kind, tables, first)
            except AgentFault as fault:
                culprit = specs[fault.seat % len(specs)]
                raise fault.by(name_of(culprit)) from fault.__cause__
            for start in range(0, len(hands.ends), _AT_ONCE):
                yield _decisions(hands.select(slice(start, start + _AT_ONCE)), history, hidden, packed)
            if progress:
                progress(first + size)

    def about() -> dict[str, Any]:
        return {
            "rules": rules.to_dict(),
            "agents": [name_of(spec) for spec in specs],
            "episode": episode,
            "reward": "points" if kind.pays_points else "win",
            "max_hands": kind.max_hands,
            "seed": int(seed),
            "episodes": int(episodes),
        }

    return _publish(folder, chunks(), about)


def from_records(
    folder: str | os.PathLike[str],
    records: Iterable[Record],
    players: str | Sequence[str] | None = None,
    *,
    progress: Callable[[int], object] | None = None,
    history: bool = False,
    hidden: bool = False,
    packed: bool = False,
) -> dict[str, Any]:
    """Write the decisions in some records as `write` does. Each finished hand is an episode, and pays points.

    `players` keeps only the decisions of seats with these names, in which `*` stands for any text. The column `players`
    says whose each decision was, by a place in the `agents` of `about.json`. Unfinished hands are left out and counted.
    """
    folder = Path(folder)
    _check_is_new(folder)
    archive = _Archive(records, [players] if isinstance(players, str) else players)

    def chunks() -> Iterator[Columns]:
        for hands, players_by_seat in archive.batches():
            columns = _decisions(hands, history, hidden, packed)
            columns["players"] = players_by_seat[columns["episodes"] - hands.episodes[0], columns["seats"]]
            is_wanted = columns["players"] != _UNWANTED
            yield {name: column[is_wanted] for name, column in columns.items()}
            if progress:
                progress(archive.hands)
        archive.check_that_all_were_found()

    return _publish(folder, chunks(), archive.about)


class _Archive:
    """Records on their way into a dataset, and what has been met among them so far."""

    def __init__(self, records: Iterable[Record], patterns: Sequence[str] | None) -> None:
        self.hands = 0
        self._records = records
        self._patterns = patterns
        self._unfinished = 0
        self._rules: list[Rules] = []
        self._wanted: dict[str | None, int] = {}  # Each name, with its number in the column `players`.
        self._passed_over: set[str] = set()

    def batches(self) -> Iterator[tuple[_Hands, batched.Indices]]:
        """Yield the finished hands that have a wanted player, a few at a time, with the number of each seat's."""
        wanted_hands = self._wanted_hands()
        while True:
            batch = list(itertools.islice(wanted_hands, _AT_ONCE))
            if not batch:
                return
            ends = join([as_tables(game.table) for game, _ in batch])
            returns: Any = np.zeros((len(ends), MAX_SEATS))
            batched.pay_all(ends, Episode.of("hand"), returns)
            episodes = self.hands + np.arange(len(ends))
            self.hands += len(ends)
            yield _Hands(ends, episodes, returns), np.array([players for _, players in batch], np.int64)

    def check_that_all_were_found(self) -> None:
        """Raise `DatasetError` if there was no finished hand, or none for one of the names that were asked for."""
        for pattern in self._patterns or ():
            if not any(_is_named(name, pattern) for name in self._wanted):
                others = sorted(self._passed_over.union(name for name in self._wanted if name))
                hint = f"They have {', '.join(others[:10]):.300}" if others else "They name nobody"
                raise DatasetError(printable(f"no finished hand in the records has a player {pattern!r:.60}. {hint}"))
        if self.hands == 0:
            raise DatasetError("the records hold no finished hand")

    def about(self) -> dict[str, Any]:
        """Return what `about.json` says of the records."""
        return {
            "rules": self._rules[0].to_dict() if len(self._rules) == 1 else None,
            "all_rules": [rules.to_dict() for rules in self._rules],
            "agents": list(self._wanted),
            "episode": "hand",
            "reward": "points",
            "max_hands": None,
            "seed": None,
            "episodes": self.hands,
            "unfinished": self._unfinished,
        }

    def _wanted_hands(self) -> Iterator[tuple[Game, list[int]]]:
        for record in self._records:
            game = record.replay()
            if not game.is_over:
                self._unfinished += 1
                continue
            players = [_UNWANTED] * MAX_SEATS
            for seat in range(record.rules.seats):
                players[seat] = self._number_of(record.players[seat] if record.players else None)
            if max(players) == _UNWANTED:
                continue
            if record.rules not in self._rules:
                self._rules.append(record.rules)
            yield game, players

    def _number_of(self, name: str | None) -> int:
        if self._patterns is None or any(_is_named(name, pattern) for pattern in self._patterns):
            return self._wanted.setdefault(name, len(self._wanted))
        if name:
            self._passed_over.add(name)
        return _UNWANTED


def _is_named(name: str | None, pattern: str) -> bool:
    return name is not None and (name == pattern or fnmatch.fnmatchcase(name, pattern))


def _check_is_new(folder: Path) -> None:
    if folder.exists():
        raise DatasetError(f"{folder} already exists: name a new folder")


def _publish(folder: Path, chunks: Iterable[Columns], describe: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Write the columns, and then what `describe` says of them, into a folder that appears only when complete."""
    with _draft_of(folder) as draft:
        decisions = _save(draft, chunks)
        about = {"version": VERSION, "observation_version": OBSERVATION_VERSION, **describe(), "decisions": decisions}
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


def _play(players: list[Player], rules: Rules, episode: Episode, tables: Tables, first: int) -> _Hands:
    """Play an episode at each table, numbered from `first`, and return all their hands in order."""
    seats = seats_in_turn(len(players), rules, len(tables))
    to_come = np.zeros((len(tables), rules.seats))
    rounds = list(play_hands(players, rules, tables, seats, episode))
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
