"""A match at the browser table. It never changes: a move makes a new one, which counts once it is saved."""

import dataclasses
import functools
import itertools
import secrets
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from fh_env import Game, Phase, Rules
from fh_env.notation.names import SOUTH
from fh_env.records import Record
from fh_env.rules import DEFAULT_MAX_HANDS
from fh_play.errors import BadRequest, Conflict, NotFound
from fh_play.room import ladder
from fh_play.room.roster import effort_of


@dataclasses.dataclass(frozen=True)
class Setup:
    rules: Rules
    players: tuple[str | None, ...]
    """An agent's name for each seat, or None for the person, who can only be South."""
    table: int | None = None
    """None in free play."""

    def __post_init__(self) -> None:
        named = self.players[1:] if self.players[:1] == (None,) else self.players
        if len(self.players) != self.rules.seats or not all(isinstance(name, str) for name in named):
            raise BadRequest(f"players must be {self.rules.seats} agents' names, or null for South and names after it")
        if self.table is not None:
            ladder.venue(self.table)

    @classmethod
    def at(cls, venue: ladder.Venue) -> "Setup":
        return cls(Rules(), venue.players(), venue.number)

    @property
    def watching(self) -> bool:
        return self.players[SOUTH] is not None


class Hand(NamedTuple):
    """A game of one hand, with its record worked out once rather than at every save."""

    game: Game
    record: Record

    @classmethod
    def of(cls, game: Game) -> "Hand":
        return cls(game, Record.of(game))


class Original(NamedTuple):
    """What a hand that is being played again came from."""

    match: str
    points: int
    """What South's side scored on it there."""


@dataclasses.dataclass(frozen=True)
class Match:
    id: str
    setup: Setup
    seed: int
    hands: tuple[Hand, ...]
    """A finished hand stays last until `deal` is called, so that the page can show its score."""
    digests: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """By name, the SHA-256 of each player that is a tier's file. Saves from the first release have none."""
    taken_back: Mapping[int, int] = dataclasses.field(default_factory=dict)
    """By the hand's number, the turns that taking moves back has used up."""
    original: Original | None = None
    """Set in practice, which is one finished hand played again, and counts for nothing."""

    @classmethod
    def begin(cls, setup: Setup, seed: int | None = None) -> "Match":
        seed = secrets.randbits(64) if seed is None else seed
        return cls(secrets.token_hex(6), setup, seed, (Hand.of(Game(setup.rules, seed=seed, episode="hand")),))

    @property
    def game(self) -> Game:
        return self.hands[-1].game

    @functools.cached_property
    def turn(self) -> int:
        """Rises with every change. A request quotes it, to show that it knows the present position."""
        return sum(1 + len(hand.record.moves) for hand in self.hands) + sum(self.taken_back.values())

    @property
    def is_over(self) -> bool:
        return self.game.is_over if self.original else self.game.match_is_over

    @property
    def awaits_person(self) -> bool:
        return self.game.to_act == SOUTH and not self.setup.watching

    @property
    def margin(self) -> int:
        """How far South's side is ahead of the best of the others."""
        return self.game.scores[SOUTH] - max(self.game.scores[1:])

    @property
    def stars(self) -> int:
        if self.setup.table is None or self.original or self.game.winner != SOUTH:
            return 0
        return ladder.venue(self.setup.table).stars(self.margin)

    @property
    def finished_hands(self) -> tuple[Hand, ...]:
        return self.hands if self.game.is_over else self.hands[:-1]

    @property
    def is_casual(self) -> bool:
        """Whether the person plays, with no stars at stake."""
        return self.original is not None or (self.setup.table is None and not self.setup.watching)

    @property
    def may_take_back(self) -> bool:
        """Not once the hand is over, when every card can be seen."""
        return self.is_casual and not self.game.is_over and any(move.seat == SOUTH for move in self.game.moves)

    @property
    def may_skip(self) -> bool:
        return self.game.sitting_out == SOUTH and not self.game.is_over

    def counts(self, number: int) -> bool:
        """Whether that hand goes in the scorebook."""
        return not (self.setup.watching or self.original or number in self.taken_back)

    def is_like(self, other: "Match") -> bool:
        """Whether the two have the same rules and players. A tier is known by its content where both say what it is."""

        def is_same(ours: str | None, theirs: str | None) -> bool:
            if ours and theirs and ours in self.digests and theirs in other.digests:
                return (self.digests[ours], effort_of(ours)) == (other.digests[theirs], effort_of(theirs))
            return ours == theirs

        terms = [(match.setup.rules, match.setup.table) for match in (self, other)]
        return terms[0] == terms[1] and all(map(is_same, self.setup.players, other.setup.players))

    def finished_hand(self, number: int) -> Hand:
        if not 0 <= (index := number - self.hands[0].record.hand) < len(self.hands):
            raise NotFound(f"this match has no hand {number}")
        if index >= len(self.finished_hands):
            raise Conflict(f"hand {number} can be reviewed once it is over")
        return self.hands[index]

    def after(self, moves: Iterable[int | str]) -> "Match":
        game = self.game.copy()
        for move in moves:
            game.step(move)
        return dataclasses.replace(self, hands=(*self.hands[:-1], Hand.of(game)))

    def deal(self) -> "Match":
        if self.is_over or not self.game.is_over:
            raise Conflict("the match is over" if self.is_over else "the hand is still being played")
        return dataclasses.replace(self, hands=(*self.hands, Hand.of(self.game.next_hand(self.seed))))

    def take_back(self) -> "Match":
        """To just before the person's last call, card or discard."""
        if not self.may_take_back:
            raise Conflict("a move of your own can be taken back in free play, until its hand is over")
        record = self.hands[-1].record
        hand = _before(record, max(n for n, move in enumerate(self.game.moves) if move.seat == SOUTH))
        # One more than the moves undone, so that the turn still rises.
        turns = self.taken_back.get(record.hand, 0) + len(record.moves) - len(hand.record.moves) + 1
        taken_back = {**self.taken_back, record.hand: turns}
        return dataclasses.replace(self, hands=(*self.hands[:-1], hand), taken_back=taken_back)

    def practice(self, number: int, move: int) -> "Match":
        """A finished hand, from just before one of its moves, with the person as South."""
        game, record = self.finished_hand(number)
        if not 0 <= move < len(record.moves):
            raise BadRequest(f"the moves of hand {number} run from 0 to {len(record.moves) - 1}")
        setup = dataclasses.replace(self.setup, players=(None, *self.setup.players[1:]))
        original = self.original or Original(self.id, game.points[SOUTH])
        hands = (_before(record, move),)
        return dataclasses.replace(Match.begin(setup), hands=hands, digests=self.digests, original=original)

    def to_dict(self) -> dict[str, Any]:
        hands = [hand.record.to_dict() for hand in self.hands]
        fields = {"table": self.setup.table, "players": self.setup.players, "seed": self.seed, "hands": hands}
        optional = {
            "digests": self.digests,
            "taken_back": {str(number): turns for number, turns in self.taken_back.items()},
            "original": self.original and self.original._asdict(),
        }
        return fields | {name: value for name, value in optional.items() if value}

    @classmethod
    def from_dict(cls, match_id: str, fields: dict[str, Any]) -> "Match":
        """Check a saved match by playing it through."""
        seed, players, saved = fields["seed"], fields["players"], fields["hands"]
        if type(seed) is not int or seed < 0:
            raise ValueError("its seed is not a whole number")
        if not isinstance(players, list) or not isinstance(saved, list) or not 0 < len(saved) <= DEFAULT_MAX_HANDS:
            raise ValueError(f"it needs a list of players and of 1 to {DEFAULT_MAX_HANDS} hands")
        hands = tuple(Hand(record.replay(), record) for record in map(Record.from_dict, saved))
        for (before, _), (_, record) in itertools.pairwise(hands):
            carries_on = before.is_over and not before.match_is_over and record.hand == before.hand_number + 1
            if not carries_on or record.rules != before.rules or tuple(record.deal["scores"]) != before.scores:
                raise ValueError(f"hand {record.hand} does not follow from the one before")
        setup = Setup(hands[0].game.rules, tuple(players), fields["table"])
        if setup.table is not None:  # Its regulars may have changed since, and the old ones be no longer on offer.
            setup = dataclasses.replace(setup, players=ladder.venue(setup.table).players())
        return cls(match_id, setup, seed, hands, digests_in(fields), _taken_back_in(fields), _original_in(fields))


def _before(record: Record, move: int) -> Hand:
    """A discard is one decision, so a hand never resumes in the middle of it."""
    game = record.replay(move)
    return Hand.of(record.replay(len(game.calls)) if game.phase is Phase.DISCARD else game)


def digests_in(fields: dict[str, Any]) -> dict[str, str]:
    if not isinstance(digests := fields.get("digests", {}), dict) or {*map(type, digests.values())} - {str}:
        raise ValueError("its digests are not text, by name")
    return digests


def _taken_back_in(fields: dict[str, Any]) -> dict[int, int]:
    turns = fields.get("taken_back", {})
    if not isinstance(turns, dict) or not all(hand.isdecimal() and type(n) is int for hand, n in turns.items()):
        raise ValueError("its turns taken back are not whole numbers, by hand")
    return {int(hand): n for hand, n in turns.items()}


def _original_in(fields: dict[str, Any]) -> Original | None:
    match fields.get("original"):
        case None:
            return None
        case {"match": str(match_id), "points": int(points)}:
            return Original(match_id, points)
    raise ValueError("its original should give a match and its points")
