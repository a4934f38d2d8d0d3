"""The person's hands across matches, each beside the same deal with `expert` in their seat."""

import collections
import dataclasses
import math
import statistics
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from fh_agents.registry import Pinned
from fh_env import Game, Phase, records
from fh_env.notation.names import SOUTH
from fh_env.records import Record
from fh_env.support.estimate import Estimate
from fh_eval.stats import mean_of
from fh_play.room.hand import Hand
from fh_play.room.roster import choose, load_agents, present_name

PERSON = "person"
YARDSTICK = "expert"
"""The agent whose newest version plays each deal again. A deal that an earlier version has played keeps that result."""
LEAST_DIFFERENCES = 5
"""An interval needs this many hands that scored otherwise than the expert's, since the rest show no spread."""


class Entry(NamedTuple):
    """One deal, as the person played it and as the expert did. Each record names its players, with their versions."""

    yours: Hand
    experts: Hand | None = None
    """This is None until the expert has played the deal."""

    @classmethod
    def of(cls, hand: Hand, players: Sequence[str | None]) -> Self:
        """Return the entry for a hand that the person has played among some players, who are listed from South."""
        return cls(hand.played_by(name or PERSON for name in players))

    @property
    def others(self) -> tuple[str, ...]:
        """The agents that the person played with and against, from the left."""
        return _players_of(self.yours)[1:]

    @property
    def expert(self) -> str | None:
        """The versioned name of the expert that has played the deal, or None if none has."""
        return None if self.experts is None else _players_of(self.experts)[SOUTH]

    @property
    def lead(self) -> float | None:
        """The person's net points less the expert's, once the expert has played."""
        if self.experts is None:
            return None
        return _net_points(self.yours.game) - _net_points(self.experts.game)


@dataclasses.dataclass(frozen=True)
class Page:
    """One match's entries, by the hand's number. It outlasts the match."""

    match: str
    digests: Mapping[str, str]
    """The SHA-256 of each player that is a tier's file, by name."""
    entries: Mapping[int, Entry] = dataclasses.field(default_factory=dict)

    def including(self, entry: Entry) -> "Page":
        """Return the page with this entry added, in place of any that it has for the same hand."""
        return dataclasses.replace(self, entries={**self.entries, entry.yours.record.hand: entry})

    def records(self) -> Iterator[Record]:
        """Yield each of the person's hands, and after it the expert's."""
        for entry in self.entries.values():
            yield dataclasses.replace(entry.yours.record, match=f"{self.match}-{PERSON}")
            if entry.experts is not None:
                yield dataclasses.replace(entry.experts.record, match=f"{self.match}-{entry.expert}")


def played_again(record: Record, pins: Mapping[int, Pinned]) -> Record:
    """Play a deal again with an agent in every seat, which is slow among agents that search.

    The others repeat their moves until South's departs from the record. So luck in the bots' own choices cancels, and
    a person who plays as that agent would scores just as it does.
    """
    nameless = dataclasses.replace(record, players=None)
    bots = load_agents(pins, record.rules, seed=zlib.crc32(records.dumps([nameless]).encode()))
    game = record.replay(0)
    is_on_course = True
    while game.to_act is not None:
        if is_on_course and game.to_act != SOUTH:
            game.step(record.moves[len(game.moves)])
        else:
            game.step(choose(bots[game.to_act], game))
            is_on_course = is_on_course and _follows(game, record)
    return Record.of(game)


class Contracts(NamedTuple):
    """How South fared as declarer."""

    made: int
    played: int


class Standing(NamedTuple):
    """How the person stands against one version of the expert, over the hands that it has played."""

    agent: str
    compared: int
    """How many hands those are."""
    lead: Estimate
    """The person's net points a hand less the expert's."""
    experts: Contracts


class Summary(NamedTuple):
    """The scorebook, added up."""

    hands: int
    yours: Contracts
    standings: list[Standing]
    """One for each version of the expert that has played, the newest first. If none has, there is an empty one."""
    line_ups: list[tuple[tuple[str, ...], int]]
    """Each set of agents that the person has sat with, from the left, and for how many hands, the most first."""


def summary(pages: Iterable[Page]) -> Summary:
    """Add up some pages of the scorebook. Results against different versions of the expert are never pooled."""
    entries = [entry for page in pages for entry in page.entries.values()]
    experts = {entry.expert for entry in entries if entry.expert is not None} or {present_name(YARDSTICK)}
    newest_first = sorted(experts, key=lambda name: (len(name), name), reverse=True)  # So that v10 comes before v9.
    return Summary(
        hands=len(entries),
        yours=_contracts(entry.yours for entry in entries),
        standings=[_standing(expert, entries) for expert in newest_first],
        line_ups=collections.Counter(entry.others for entry in entries).most_common(),
    )


def _standing(expert: str, entries: Iterable[Entry]) -> Standing:
    compared = [entry for entry in entries if entry.expert == expert]
    return Standing(
        agent=expert,
        compared=len(compared),
        lead=_mean_lead([entry.lead for entry in compared if entry.lead is not None]),
        experts=_contracts(entry.experts for entry in compared if entry.experts is not None),
    )


def _players_of(hand: Hand) -> tuple[str, ...]:
    assert hand.record.players is not None
    return hand.record.players


def _mean_lead(leads: list[float]) -> Estimate:
    lead = mean_of(leads)
    differences = [each for each in leads if each != 0]
    if len(differences) < LEAST_DIFFERENCES or lead.error == 0:
        return Estimate.around(lead.mean, math.inf)
    return lead


def _contracts(hands: Iterable[Hand]) -> Contracts:
    outcomes = [hand.game.made for hand in hands if hand.game.declarer == SOUTH]
    return Contracts(made=outcomes.count(True), played=len(outcomes))


def _net_points(hand: Game) -> float:
    ours, *theirs = hand.points
    return ours - statistics.fmean(theirs)


def _follows(game: Game, record: Record) -> bool:
    """Say whether a game is where the record was after as many moves."""
    if game.phase is Phase.DISCARD and game.discards:
        return True  # The order of a discard means nothing, so it is judged once it is whole.
    recorded = record.replay(len(game.moves))
    return game.calls == recorded.calls and game.discards == recorded.discards and game.plays == recorded.plays
