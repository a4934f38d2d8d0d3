"""Keeping each finished part of a contest on disk, so that one that stops, however it stops, can go on."""

import base64
import contextlib
import dataclasses
import hashlib
import importlib
import itertools
import json
import os
import time
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from fh_env import AgentWarning, __version__
from fh_env.support.paths import data_folder
from fh_eval.arena.blocks import HAND, Played
from fh_eval.arena.contest import Contest
from fh_eval.arena.teams import Member
from fh_eval.errors import ArenaError

VERSION = 1
KEPT_DAYS = 30
REPLAYED_DEALS = 9

Replay = Callable[[int], Iterable[Played]]
"""Plays so many of the first deals again."""


class Journal:
    """Give one to a contest or a league. With `resume`, they go on from what the same call finished before.

    Each attempt writes a file of its own, named for all that the result depends on, and changes no other.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None, resume: bool = True) -> None:
        self.folder = data_folder() / "contests" if folder is None else Path(folder)
        self.resume = resume
        self.resumed = 0
        """How many deals have been read back."""
        self._keys: list[str] = []
        self._path: Path | None = None

    def begin(self, contest: Contest, count: int, recording: bool, replay: Replay) -> Iterator[Played]:
        """Turn to this contest, and give its finished parts."""
        self._keys.append(key := _key(contest, count, recording))
        self._path = self.folder / f"{key}-{uuid.uuid4().hex[:8]}.jsonl"
        earlier = sorted(self.folder.glob(f"{key}-*.jsonl"), key=os.path.getsize) if self.resume else []
        is_opaque = any(map(_users_source, contest.members))
        longest = next((path for path in earlier[::-1] if not (is_opaque and _plays_otherwise(path, replay))), None)
        for played in _read(longest) if longest else ():
            self.resumed += played.deals
            yield played

    def append(self, played: Played) -> None:
        hands, records = base64.b64encode(played.hands.tobytes()).decode(), played.records.decode()
        fields = played._asdict() | {"hands": hands, "records": records, "clocks": played.clocks.tolist()}
        try:
            if self._path:
                self.folder.mkdir(parents=True, exist_ok=True)
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(fields) + "\n")
        except OSError as error:
            self._path = None
            lost = f"this contest cannot be resumed, as {self.folder} cannot be written: {error.strerror}"
            warnings.warn(lost, AgentWarning, stacklevel=2)

    def clear(self) -> None:
        """All is finished. Journals that have lain unused go too."""
        for path in self.folder.glob(f"{'[0-9a-f]' * 32}-*.jsonl"):
            with contextlib.suppress(OSError):
                if path.name[:32] in self._keys or time.time() - path.stat().st_mtime > KEPT_DAYS * 24 * 3600:
                    path.unlink()


def _read(path: Path) -> Iterator[Played]:
    """Up to any line that is damaged, as the last may be."""
    done = 0
    with path.open("rb") as file, contextlib.suppress(ValueError, TypeError, KeyError):
        for fields in map(json.loads, file):
            hands = np.frombuffer(base64.b64decode(fields["hands"], validate=True), HAND)
            if not np.array_equal(np.unique(hands["deal"]), np.arange(done, done := done + fields["deals"])):
                return
            yield Played(
                **fields | {"hands": hands, "records": fields["records"].encode(), "clocks": np.array(fields["clocks"])}
            )


def _plays_otherwise(path: Path, replay: Replay) -> bool:
    """A user's agent may read weights or modules that we cannot watch. Has it changed, rather than used chance?"""
    kept = list(itertools.takewhile(lambda part: part.hands["deal"][-1] < REPLAYED_DEALS, _read(path)))
    deals = sum(part.deals for part in kept)

    def hands(parts: Iterable[Played]) -> bytes:
        return b"".join(part.hands.tobytes() for part in parts)

    return deals > 0 and hands(kept) != hands(replay(deals)) == hands(replay(deals))


def _key(contest: Contest, count: int, recording: bool) -> str:
    teams = [list(map(_identity, team.members)) for team in contest.teams]
    terms = contest.rules.to_dict(), dataclasses.astuple(contest.deals), contest.max_hands, count, recording
    return hashlib.sha256(json.dumps([VERSION, __version__, teams, terms]).encode()).hexdigest()[:32]


def _identity(member: Member) -> tuple[str, str | None]:
    """Its name, and a digest of its tier's file or else of the user's module."""
    if member.pinned is None:
        raise ArenaError("a journal knows agents by name, so give them by name or as module:attribute")
    source = _users_source(member)
    return member.name, hashlib.sha256(source.read_bytes()).hexdigest() if source else member.pinned.digest


def _users_source(member: Member) -> Path | None:
    if member.pinned is None or member.pinned.maker.startswith("fh_agents."):
        return None
    source = getattr(importlib.import_module(member.pinned.maker.partition(":")[0]), "__file__", None)
    return Path(source) if source and Path(source).is_file() else None
