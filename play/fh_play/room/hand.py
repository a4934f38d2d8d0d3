"""One hand of a match, and the same hand as it looks from another seat."""

import dataclasses
import functools
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from fh_env import Game, Phase
from fh_env.notation.names import ACTIONS, SOUTH, action_index
from fh_env.records import Record

Item = TypeVar("Item")


class Hand:
    """A game of one hand, with its record worked out once rather than at every save. Neither may be changed."""

    def __init__(self, game: Game, record: Record) -> None:
        self.game = game
        self.record = record
        self._from_seat: dict[int, Hand] = {}

    @classmethod
    def of(cls, game: Game) -> "Hand":
        """Pair a game with its record."""
        return cls(game, Record.of(game))

    @classmethod
    def replayed(cls, record: Record) -> "Hand":
        """Pair a record with its game."""
        return cls(record.replay(), record)

    @functools.cached_property
    def fields(self) -> dict[str, Any]:
        """The record's fields, as they are saved."""
        return self.record.to_dict()

    def after(self, moves: Iterable[int | str]) -> "Hand":
        """Return the hand after some more moves. Only they are new, so the rest of the record is carried over."""
        game = self.game.copy()
        names = list(self.record.moves)
        for move in moves:
            game.step(move)
            names.append(ACTIONS[action_index(move)])
        hand = Hand(game, dataclasses.replace(self.record, moves=tuple(names)))
        hand.fields = {**self.fields, "moves": names}
        return hand

    def before(self, move: int) -> "Hand":
        """Return the hand just before one of its moves. A discard is one decision, so it is never left half made."""
        game = self.record.replay(move)
        if game.phase is Phase.DISCARD:
            game = self.record.replay(len(game.calls))
        return Hand.of(game)

    def played_by(self, players: Iterable[str]) -> "Hand":
        """Return the same hand, with a name for each seat in its record."""
        return Hand(self.game, dataclasses.replace(self.record, players=tuple(players)))

    def turned(self, seat: int) -> "Hand":
        """Return the same hand with that seat as South."""
        if seat == SOUTH:
            return self
        if seat not in self._from_seat:
            self._from_seat[seat] = Hand.replayed(turned(self.record, seat))
        return self._from_seat[seat]


def turned(record: Record, seat: int) -> Record:
    """Return the same record with that seat as South, where the page draws it, and without its players' names."""
    deal = record.deal.copy()
    deal["hands"] = starting_at(seat, deal["hands"])
    deal["dealer"] = (deal["dealer"] - seat) % record.rules.seats
    deal["scores"] = starting_at(record.rules.side_of(seat), deal["scores"])
    return dataclasses.replace(record, deal=deal, players=None)


def starting_at(first: int, items: Sequence[Item]) -> list[Item]:
    """Return one item for each seat or side, going round the table from `first`."""
    return [*items[first:], *items[:first]]
