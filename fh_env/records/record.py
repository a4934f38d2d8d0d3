"""One hand, as it is kept: its rules, its deal and its moves."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from fh_env.deals import Deal
from fh_env.errors import FhError, IllegalMoveError, MalformedMoveError
from fh_env.game import Game
from fh_env.notation.names import ACTIONS, SEAT_NAMES, action_index
from fh_env.rules import Rules
from fh_env.support.words import printable

VERSION = 1
"""The version of the format that is written."""

MAX_NAME = 1_000
"""The most characters in a player's name or a match's label."""

_REQUIRED = ("version", "rules", "deal", "moves")
_OPTIONAL = ("match", "hand", "players")


class RecordError(FhError, ValueError):
    """A record that cannot be read, or whose moves could not have been made."""


@dataclasses.dataclass(frozen=True)
class Record:
    """One hand, finished or not. It holds no seed, so it gives away no later deal."""

    rules: Rules
    """The rules of the table."""
    deal: Deal
    """The hand as it was dealt, with the scores before it."""
    moves: tuple[str, ...]
    """Every call, discard and card, in order."""
    players: tuple[str, ...] | None = None
    """A name for each seat."""
    match: str | None = None
    """A label that the hands of one match share."""
    hand: int = 1
    """The hand's number in its match."""

    def __post_init__(self) -> None:
        if self.players is not None and not _are_names(self.players, self.rules.seats):
            raise RecordError(f"players must be {self.rules.seats} names of up to {MAX_NAME:,} characters")
        if self.match is not None and not _is_name(self.match):
            raise RecordError(f"match must be text of up to {MAX_NAME:,} characters, not {self.match!r:.40}")
        if type(self.hand) is not int or not 0 < self.hand < 2**31:
            raise RecordError(f"hand must be a whole number from 1, not {self.hand!r:.40}")

    @classmethod
    def of(cls, game: Game, players: Sequence[str] | None = None, match: str | int | None = None) -> "Record":
        """Record the hand on the table. In a match, the one that has just ended is `game.last_hand`.

        `players` is one name for every seat, or a name for each.
        """
        if isinstance(players, str):  # Or "club" would seat c, l, u and b.
            players = [players] * game.rules.seats
        return cls(
            game.rules,
            game.deal,
            tuple(move.name for move in game.moves),
            None if players is None else tuple(players),
            None if match is None else str(match),
            game.hand_number,
        )

    def replay(self, stop: int | None = None) -> Game:
        """Play the hand's first `stop` moves, or all of them, in a new game. A finished hand stays on the table."""
        game = Game(self.rules, seed=0, deal=self.deal, episode="hand")
        game.table["hand_number"] = self.hand
        for number, move in enumerate(self.moves[:stop], 1):
            try:
                game.step(move)
            except (IllegalMoveError, MalformedMoveError) as error:
                mover = "" if game.to_act is None else f" by {SEAT_NAMES[game.to_act]}"
                raise RecordError(f"move {number}, {move!r:.40}{mover}: {error}") from error
        return game

    @property
    def heading(self) -> str:
        """The record's rules, match and players, on one line that is safe to print."""
        parts = [self.rules.preset]
        parts += [f"{name}={value}" for name, value in self.rules.house_options.items()]
        if self.match is not None:
            parts.append(f"match {self.match}")
        parts += [f"{seat}: {name}" for seat, name in zip(SEAT_NAMES, self.players or (), strict=False)]
        return printable(", ".join(parts))

    def to_dict(self) -> dict[str, Any]:
        """Give the record's fields as they are stored in JSON."""
        fields = {
            "version": VERSION,
            "rules": self.rules.to_dict(),
            "match": self.match,
            "hand": self.hand,
            "players": self.players and list(self.players),
            "deal": self.deal,
            "moves": list(self.moves),
        }
        return {name: value for name, value in fields.items() if value is not None}

    @classmethod
    def from_dict(cls, fields: Any) -> "Record":
        """Make a record from its stored fields, and check it by playing it through."""
        _check_fields(fields)
        players = fields.get("players")
        record = cls(
            Rules.of(fields["rules"]),
            fields["deal"],
            _texts(fields["moves"], "moves"),
            None if players is None else _texts(players, "players"),
            fields.get("match"),
            fields.get("hand", 1),
        )
        # A record that was typed is kept in our own spelling, so that equal hands are equal records.
        deal = record.replay().deal
        moves = tuple(ACTIONS[action_index(move)] for move in record.moves)
        return dataclasses.replace(record, deal=deal, moves=moves)


def _check_fields(fields: Any) -> None:
    if not isinstance(fields, dict):
        raise RecordError(f"a record is a JSON object, not {fields!r:.40}")
    version = fields.get("version", VERSION)
    if version != VERSION or isinstance(version, bool):
        raise RecordError(f"this fh-env reads records of version {VERSION}, not {version!r:.40}")
    unknown = sorted(fields.keys() - {*_REQUIRED, *_OPTIONAL})
    if unknown:
        raise RecordError(f"a record has no {unknown[0]!r:.40}: its fields are {', '.join(_REQUIRED + _OPTIONAL)}")
    missing = [name for name in _REQUIRED if fields.get(name) is None]
    if missing:
        raise RecordError(f"the record lacks its {', '.join(missing)}")


def _texts(items: Any, what: str) -> tuple[str, ...]:
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise RecordError(f"{what} must be a list of names, not {items!r:.40}")
    return tuple(items)


def _are_names(names: Sequence[object], count: int) -> bool:
    return len(names) == count and all(_is_name(name) for name in names)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and len(name) <= MAX_NAME
