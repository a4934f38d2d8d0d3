"""A team: one agent in all of a side's seats, or two different ones."""

import contextlib
import dataclasses
import os
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

import numpy as np

from fh_agents.registry import Pinned, full_name, pin
from fh_env import Agent, AgentError, Rules
from fh_env.agent import counts_of, give_notice, name_of
from fh_env.support.words import printable
from fh_eval.arena.team_names import names_in
from fh_eval.errors import ArenaError

MemberLike = Agent | str | os.PathLike[str]
TeamLike = MemberLike | Sequence[MemberLike]


@dataclasses.dataclass(frozen=True)
class Member:
    """One member of a team: an agent, or the spec that `fh_agents.load` makes one from."""

    source: Agent | str
    pinned: Pinned | None = None
    """What the spec meant when the member was entered. A ready-made agent has none."""

    @classmethod
    def of(cls, member: MemberLike) -> "Member":
        """Enter an agent or a spec. A spec is looked up now, and a tier's file is read now."""
        if isinstance(member, str | os.PathLike):
            spec = os.fspath(member).strip()
            return cls(spec, pin(spec))
        if isinstance(member, type) or not isinstance(member, Agent):
            raise ArenaError(f"a team is made of agents' names or of objects with act(view), not {member!r:.60}")
        return cls(member)

    @property
    def name(self) -> str:
        """Reports call the member by this name, in which any control character is spelled out."""
        return printable(full_name(self.source) if isinstance(self.source, str) else name_of(self.source))

    def agent(self, seed: int | None) -> Agent:
        """Make a new agent with this seed. A ready-made agent is returned as it is."""
        return self.pinned.load(seed) if self.pinned else cast(Agent, self.source)

    def admit(self, rules: Rules, seed: int = 0) -> Agent:
        """Make the agent once and tell it the rules, so that a misspelt name or a refusal costs no play."""
        agent = self.agent(seed)
        try:
            give_notice(agent, rules)
        except AgentError as refusal:
            raise AgentError(f"{self.name} cannot play: {refusal}") from refusal
        return agent

    def digests(self, rules: Rules) -> dict[str, str]:
        """Return the SHA-256 of each network that the member uses under these rules.

        One that ships goes by the name of its file. A user's tier goes by the member's name, since files in different
        folders may share theirs.
        """
        if self.pinned is None:
            return {}
        digests = self.pinned.digests(rules)
        if self.pinned.tier is not None:
            digests[self.name] = digests.pop(self.pinned.tier.path.name)
        return digests


@dataclasses.dataclass(frozen=True)
class Team:
    """The one or two members that play a side's seats."""

    name: str
    """The members' names as they were given, joined by a plus sign."""
    members: tuple[Member, ...]
    """They are in order of name, so that `a+b` and `b+a` are seeded and seated alike."""

    @classmethod
    def of(cls, team: TeamLike) -> "Team":
        """Enter a team given as `"club"`, `"expert+club"`, an agent, or a pair of agents and names."""
        parts = _parts_of(team)
        has_a_blank = any(isinstance(part, str) and not part.strip() for part in parts)
        if len(parts) not in (1, 2) or has_a_blank:
            given = "+".join(str(part) for part in parts)
            raise ArenaError(f"a team is one agent or two, such as club or expert+club, not {given!r:.80}")
        return cls.made_of([Member.of(part) for part in parts])

    @classmethod
    def made_of(cls, members: Sequence[Member]) -> "Team":
        """Make a team of one or two members that have been entered."""
        name = "+".join(member.name for member in members)
        return cls(name, tuple(sorted(members, key=lambda member: member.name)))

    def ways_round(self, first: int) -> list[tuple[int, int]]:
        """List the ways in which the team can fill two seats, with its members numbered from `first`."""
        if len(self.members) == 1:
            return [(first, first)]
        return [(first, first + 1), (first + 1, first)]


def _parts_of(team: TeamLike) -> Sequence[MemberLike]:
    if isinstance(team, str):
        return names_in(team)
    return team if isinstance(team, Sequence) else [team]


def digests_of(members: Iterable[Member], rules: Rules) -> dict[str, str]:
    """Return the SHA-256 of every network that any of the members uses, named as in `Member.digests`."""
    digests: dict[str, str] = {}
    for member in members:
        digests.update(member.digests(rules))
    return digests


def fingerprint_of(agent: Agent) -> str | None:
    """Return the string by which an agent says what weights and settings it has, or None if it does not say."""
    fingerprint = getattr(agent, "fingerprint", None)
    return fingerprint if isinstance(fingerprint, str) else None


def counts_since(agent: object, before: dict[str, int]) -> dict[str, int]:
    """Return what each of an agent's own counts has risen by, since `counts_of` gave `before`."""
    return {name: count - before.get(name, 0) for name, count in counts_of(agent).items()}


@contextlib.contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Seed Python's and NumPy's global generators for a while, so that an agent that uses them repeats itself."""
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
