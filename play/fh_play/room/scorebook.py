"""The person's hands across matches, each beside the same deal with `expert` in their seat."""

import dataclasses
import math
import statistics
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from fh_env import Game, Phase, records
from fh_env.notation.names import SOUTH
from fh_env.records import Record
from fh_env.support.estimate import Estimate
from fh_eval.stats import mean_of
from fh_play.room.hand import Hand
from fh_play.room.match import Match
from fh_play.room.roster import Roster, choose

YARDSTICK = "expert"
LEAST_DIFFERENCES = 5
"""An interval needs this many hands that scored otherwise than the expert's, since the rest show no spread."""


class Entry(NamedTuple):
    """One deal, as the person played it and as the expert did."""

    yours: Hand
    experts: Hand | None = None
    """This is None until the expert has played the deal."""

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
    players: tuple[str | None, ...]
    digests: Mapping[str, str]
    entries: Mapping[int, Entry] = dataclasses.field(default_factory=dict)

    @classmethod
    def for_match(cls, match: Match) -> "Page":
        """Return an empty page for a match."""
        return cls(match.id, match.setup.players, match.digests)

    def including(self, entry: Entry) -> "Page":
        """Return the page with this entry added, in place of any that it has for the same hand."""
        return dataclasses.replace(self, entries={**self.entries, entry.yours.record.hand: entry})

    def compared(self, yours: Hand, roster: Roster) -> Entry:
        """Play a deal again with the expert as South, which is slow among agents that search.

        The others repeat their moves until the expert departs from the person's. So luck in the bots' own choices
        cancels, and playing as the expert would scores just as it does.
        """
        record = yours.record
        seed = zlib.crc32(records.dumps([record]).encode())
        bots = roster.seat((YARDSTICK, *self.players[1:]), record.rules, seed, self.digests)
        game = record.replay(0)
        is_on_course = True
        while game.to_act is not None:
            if is_on_course and game.to_act != SOUTH:
                game.step(record.moves[len(game.moves)])
            else:
                game.step(choose(bots[game.to_act], game))
                is_on_course = is_on_course and _follows(game, record)
        return Entry(yours, Hand.of(game))

    def records(self) -> Iterator[Record]:
        """Yield each of the person's hands, and after it the expert's."""
        for entry in self.entries.values():
            yield self._labelled(entry.yours, "person")
            if entry.experts is not None:
                yield self._labelled(entry.experts, YARDSTICK)

    def _labelled(self, hand: Hand, south: str) -> Record:
        others = [name for name in self.players[1:] if name is not None]
        return dataclasses.replace(hand.record, players=(south, *others), match=f"{self.match}-{south}")


class Contracts(NamedTuple):
    """How South fared as declarer."""

    made: int
    played: int


class Summary(NamedTuple):
    """The scorebook, added up."""

    hands: int
    compared: int
    """How many of those hands the expert has played too."""
    lead: Estimate
    """The person's net points a hand less the expert's, over the hands compared."""
    yours: Contracts
    experts: Contracts


def summary(pages: Iterable[Page]) -> Summary:
    """Add up some pages of the scorebook."""
    entries = [entry for page in pages for entry in page.entries.values()]
    leads = [entry.lead for entry in entries if entry.lead is not None]
    return Summary(
        hands=len(entries),
        compared=len(leads),
        lead=_mean_lead(leads),
        yours=_contracts(entry.yours for entry in entries),
        experts=_contracts(entry.experts for entry in entries if entry.experts is not None),
    )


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
