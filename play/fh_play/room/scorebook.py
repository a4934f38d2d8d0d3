"""The person's hands across matches, each beside the same deal with `expert` in their seat."""

import dataclasses
import statistics
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from fh_env import Game, Phase
from fh_env.notation.names import SOUTH
from fh_env.records import Record, dumps
from fh_env.support.estimate import Estimate
from fh_eval.stats import mean_of
from fh_play.room.match import Hand, Match, Setup, digests_in
from fh_play.room.roster import Roster, choose

YARDSTICK = "expert"


class Entry(NamedTuple):
    yours: Hand
    experts: Hand | None = None
    """None until it has been played."""

    @property
    def lead(self) -> float | None:
        """The person's net points, less the expert's."""
        return None if self.experts is None else _net_points(self.yours.game) - _net_points(self.experts.game)


@dataclasses.dataclass(frozen=True)
class Page:
    """One match's entries, by the hand's number. It outlasts the match."""

    match: str
    players: tuple[str | None, ...]
    digests: Mapping[str, str]
    entries: Mapping[int, Entry] = dataclasses.field(default_factory=dict)

    @classmethod
    def for_match(cls, match: Match) -> "Page":
        return cls(match.id, match.setup.players, match.digests)

    def including(self, entry: Entry) -> "Page":
        return dataclasses.replace(self, entries={**self.entries, entry.yours.record.hand: entry})

    def compared(self, yours: Hand, roster: Roster) -> Entry:
        """Play the deal again. The others repeat their moves until the expert departs from the person's.

        So luck in the bots' own choices cancels, and playing as the expert would scores just as it does.
        """
        game, record = yours.record.replay(0), yours.record
        seed = zlib.crc32(dumps([record]).encode())
        bots, is_on_course = roster.seat((YARDSTICK, *self.players[1:]), record.rules, seed, self.digests), True
        while (seat := game.to_act) is not None:
            if is_on_course and seat != SOUTH:
                game.step(record.moves[len(game.moves)])
                continue
            game.step(choose(bots[seat], game))
            if game.phase is not Phase.DISCARD or not game.discards:  # The order of a discard means nothing.
                is_on_course = is_on_course and _position(game) == _position(record.replay(len(game.moves)))
        return Entry(yours, Hand.of(game))

    def records(self) -> Iterator[Record]:
        """Each of the person's hands, and after it the expert's."""
        others = tuple(filter(None, self.players[1:]))
        for entry in self.entries.values():
            for hand, south in zip(entry, ("person", YARDSTICK), strict=True):
                if hand is not None:
                    yield dataclasses.replace(hand.record, players=(south, *others), match=f"{self.match}-{south}")

    def to_dict(self) -> dict[str, Any]:
        hands = [[hand.record.to_dict() for hand in entry if hand] for entry in self.entries.values()]
        return {"players": self.players, "digests": self.digests, "hands": hands}

    @classmethod
    def from_dict(cls, match_id: str, fields: dict[str, Any]) -> "Page":
        players, hands = fields["players"], fields["hands"]
        if not isinstance(players, list) or not isinstance(hands, list):
            raise ValueError("it needs a list of players and of hands")
        page = cls(match_id, tuple(players), digests_in(fields))
        for pair in hands:
            if not isinstance(pair, list) or len(pair) not in (1, 2):
                raise ValueError("each of its hands should be a list of one record or two")
            played = [Hand(record.replay(), record) for record in map(Record.from_dict, pair)]
            if not all(game.is_over and record.deal == played[0].record.deal for game, record in played):
                raise ValueError(f"hand {played[0].record.hand} is unfinished, or its two deals differ")
            Setup(played[0].record.rules, page.players)  # Checks the players.
            page = page.including(Entry(*played))
        return page


class Summary(NamedTuple):
    hands: int
    compared: int
    lead: Estimate
    """Net points a hand, over the hands compared."""
    yours: tuple[int, int]
    """Contracts made as declarer, and contracts played."""
    experts: tuple[int, int]


def summary(pages: Iterable[Page]) -> Summary:
    entries = [entry for page in pages for entry in page.entries.values()]
    leads = [entry.lead for entry in entries if entry.lead is not None]
    yours, experts = _contracts(entry.yours for entry in entries), _contracts(entry.experts for entry in entries)
    return Summary(len(entries), len(leads), mean_of(leads), yours, experts)


def _contracts(hands: Iterable[Hand | None]) -> tuple[int, int]:
    made = [hand.game.made for hand in hands if hand and hand.game.declarer == SOUTH]
    return made.count(True), len(made)


def _net_points(hand: Game) -> float:
    return hand.points[SOUTH] - statistics.fmean(hand.points[1:])


def _position(game: Game) -> tuple[object, ...]:
    return game.calls, game.discards, game.plays
