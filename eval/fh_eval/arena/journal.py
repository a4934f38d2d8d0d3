"""Keeping each finished part of a contest on disk, so that one that stops, however it stops, can go on.

Each attempt at a contest writes a file of its own, and changes no other. The file is named for the teams and the
options. Its first line is a `_Heading`, and each line after that is a `_StoredPart`.
"""

import base64
import collections
import contextlib
import dataclasses
import hashlib
import json
import os
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pydantic

from fh_env import AgentWarning, __version__
from fh_env.support.paths import data_folder
from fh_env.support.provenance import commit
from fh_env.support.words import in_a_list
from fh_eval.arena.blocks import HAND, Played
from fh_eval.arena.contest import Contest
from fh_eval.arena.identity import Identity

VERSION = 2
KEPT_DAYS = 30

_KEY_LENGTH = 32


class _Heading(pydantic.BaseModel):
    version: int
    fh_env: str
    commit: str | None
    identity: Identity


class _StoredPart(pydantic.BaseModel):
    deals: int
    hands: str
    """The array's bytes, in base 64."""
    records: str
    clocks: list[tuple[float, float]]
    seconds: float
    counts: list[dict[str, int]]
    fingerprints: list[str | None]


class _Attempt(NamedTuple):
    """An earlier attempt at a contest."""

    path: Path
    deals: int
    objection: str | None
    """Why it cannot be resumed, or None if it can."""


class Journal:
    """A journal keeps the finished deals of a contest or a league, so that the same call can go on from them.

    With `resume`, it goes on only from deals whose agents are known to be the same. A user's own agent is known by its
    `fingerprint`. If it has none, `assume_unchanged` gives your word for it, though not against a change that is seen.

    `notify` is told at the start what is resumed, or why not. Without it, work that is passed over gives a warning.

    The files are deleted when the contest ends. Inside `with journal:` they are kept until that block ends without
    an error, which leaves time to save the result.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        resume: bool = True,
        *,
        assume_unchanged: bool = False,
        notify: Callable[[str], None] | None = None,
    ) -> None:
        self.folder = data_folder() / "contests" if folder is None else Path(folder)
        self.resume = resume
        self.assume_unchanged = assume_unchanged
        self.resumed = 0
        """How many deals, or pairs of matches, were taken from earlier attempts."""
        self._notify = notify
        self._keys: set[str] = set()
        self._open_blocks = 0

    def __enter__(self) -> Self:
        self._open_blocks += 1
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._open_blocks -= 1
        if error is None and self._open_blocks == 0:
            self._clear()

    def begin(self, contests: Sequence[Contest], count: int, record_format: str | None) -> list["ContestLog"]:
        """Decide what can be resumed of some contests under one set of rules, say so, and return a log for each."""
        members = [member for contest in contests for member in contest.members]
        identity = Identity.of(members, contests[0].rules)
        heading = _Heading(version=VERSION, fh_env=__version__, commit=commit(), identity=identity)
        logs = []
        deals_by_objection: collections.Counter[str | None] = collections.Counter()
        for contest in contests:
            key = _key(contest, count, record_format)
            self._keys.add(key)
            attempt = self._best_attempt(key, contest, identity) if self.resume else None
            resumed_path = None
            if attempt is not None:
                deals_by_objection[attempt.objection] += attempt.deals
                if attempt.objection is None:
                    resumed_path = attempt.path
            logs.append(ContestLog(self.folder / f"{key}-{uuid.uuid4().hex[:8]}.jsonl", heading, resumed_path))
        self.resumed += deals_by_objection[None]
        if self.resume:
            self._announce(deals_by_objection, count * len(contests), contests[0].counted)
        return logs

    def _best_attempt(self, key: str, contest: Contest, identity: Identity) -> _Attempt | None:
        """Return the longest attempt that can be resumed, or failing that the longest that cannot."""
        names = [member.name for member in contest.members]
        attempts = []
        for path in self.folder.glob(f"{key}-*.jsonl"):
            heading = _read_heading(path)
            deals = sum(part.deals for part in _read_parts(path))
            if heading is not None and deals > 0:
                attempts.append(_Attempt(path, deals, self._objection(heading.identity, identity, names)))
        return max(attempts, key=lambda attempt: (attempt.objection is None, attempt.deals), default=None)

    def _objection(self, earlier: Identity, now: Identity, names: list[str]) -> str | None:
        change = now.change_since(earlier, names)
        if change is not None:
            return change
        unknown = now.unknown_among(names)
        if unknown and not self.assume_unchanged:
            return (
                f"there is no `fingerprint` to tell whether {in_a_list(unknown, 'or')} has changed. "
                "If you know that nothing has, start again with --assume-unchanged as well"
            )
        return None

    def _announce(
        self, deals_by_objection: collections.Counter[str | None], total: int, counted: Callable[[int], str]
    ) -> None:
        for objection, deals in deals_by_objection.items():
            if objection is not None:
                tell = self._notify or _warn
                tell(f"not resuming the {counted(deals)} played before, as {objection}")
        if self._notify is None:
            return
        if None in deals_by_objection:
            self._notify(f"resuming after {deals_by_objection[None]:,} of {counted(total)}")
        elif not deals_by_objection:
            self._notify("nothing was kept with these agents and options, so there is nothing to resume")

    def _clear(self) -> None:
        """Delete the files of the finished contests, and any others that have lain unused too long."""
        oldest_kept = time.time() - KEPT_DAYS * 24 * 3600
        any_key = "[0-9a-f]" * _KEY_LENGTH
        for path in self.folder.glob(f"{any_key}-*.jsonl"):
            with contextlib.suppress(OSError):
                if path.name[:_KEY_LENGTH] in self._keys or path.stat().st_mtime < oldest_kept:
                    path.unlink()


class ContestLog:
    """A log is one contest's share of a journal: the earlier parts to go on from, and the file for this attempt."""

    def __init__(self, path: Path, heading: _Heading, resumed_path: Path | None) -> None:
        self._path = path
        self._heading = heading
        self._resumed_path = resumed_path
        self._is_begun = False
        self._has_failed = False

    def earlier_parts(self) -> Iterator[Played]:
        """Read the parts that are being resumed, in order."""
        if self._resumed_path is not None:
            yield from _read_parts(self._resumed_path)

    def append(self, played: Played) -> None:
        """Keep a finished part. If it cannot be written, the contest goes on with a warning."""
        if self._has_failed:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as file:
                if not self._is_begun:
                    file.write(json.dumps(self._heading.model_dump()) + "\n")
                file.write(_line_of(played) + "\n")
            self._is_begun = True
        except OSError as error:
            self._has_failed = True
            _warn(f"this contest cannot be resumed, as {self._path.parent} cannot be written: {error.strerror}")


def _warn(words: str) -> None:
    warnings.warn(words, AgentWarning, stacklevel=3)


def _key(contest: Contest, count: int, record_format: str | None) -> str:
    terms = {
        "teams": [[member.name for member in team.members] for team in contest.teams],
        "rules": contest.rules.to_dict(),
        "deals": dataclasses.asdict(contest.deals),
        "unit": dataclasses.asdict(contest.unit),
        "count": count,
        "record_format": record_format,
    }
    return hashlib.sha256(json.dumps(terms).encode()).hexdigest()[:_KEY_LENGTH]


def _line_of(played: Played) -> str:
    fields = played._asdict()
    fields["hands"] = base64.b64encode(played.hands.tobytes()).decode()
    fields["records"] = played.records.decode()
    fields["clocks"] = played.clocks.tolist()
    return json.dumps(fields)


def _part_in(line: bytes) -> Played:
    fields = _StoredPart.model_validate_json(line).model_dump()
    fields["hands"] = np.frombuffer(base64.b64decode(fields["hands"], validate=True), HAND)
    fields["records"] = fields["records"].encode()
    fields["clocks"] = np.array(fields["clocks"])
    return Played(**fields)


def _read_heading(path: Path) -> _Heading | None:
    try:
        with path.open("rb") as file:
            heading = _Heading.model_validate_json(file.readline())
    except (OSError, ValueError):
        return None
    return heading if heading.version == VERSION else None


def _read_parts(path: Path) -> Iterator[Played]:
    """Read up to any line that is damaged, as the last may be, or that does not hold the next deals."""
    done = 0
    with contextlib.suppress(OSError, ValueError), path.open("rb") as file:
        file.readline()  # The heading.
        for line in file:
            played = _part_in(line)
            if not np.array_equal(np.unique(played.hands["deal"]), np.arange(done, done + played.deals)):
                return
            done += played.deals
            yield played
