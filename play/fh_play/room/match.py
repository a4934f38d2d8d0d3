"""A match at the browser table. It never changes: a move makes a new one, which counts once it is saved."""

import dataclasses
import functools
import secrets
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fh_env import Game, Phase, Rules
from fh_env.notation.names import SOUTH
from fh_env.records import Record
from fh_play.errors import BadRequest, Conflict, NotFound
from fh_play.room import ladder
from fh_play.room.roster import effort_of


@dataclasses.dataclass(frozen=True)
class Setup:
    """What is chosen before a match begins: the rules, the players, and the ladder's table if it is at one."""

    rules: Rules
    players: tuple[str | None, ...]
    """An agent's name for each seat, or None for the person, who can only be South."""
    table: int | None = None
    """The number of the ladder's table, or None in free play."""

    def __post_init__(self) -> None:
        seats = self.rules.seats
        if len(self.players) != seats or None in self.players[1:]:
            raise BadRequest(f"players must be {seats} agents' names, or null for South and names after it")

    @classmethod
    def at(cls, venue: ladder.Venue) -> "Setup":
        """Return the setup of one of the ladder's tables, with the person as South."""
        return cls(Rules(), venue.players(), venue.number)

    @property
    def venue(self) -> ladder.Venue | None:
        """The ladder's table at which the match is played, or None in free play."""
        return None if self.table is None else ladder.venue(self.table)

    @property
    def watching(self) -> bool:
        """Whether an agent sits South, so that the person only watches."""
        return self.players[SOUTH] is not None


class Hand(NamedTuple):
    """A game of one hand, with its record worked out once rather than at every save."""

    game: Game
    record: Record

    @classmethod
    def of(cls, game: Game) -> "Hand":
        """Pair a game with its record. The game must not be changed afterwards."""
        return cls(game, Record.of(game))


class Original(NamedTuple):
    """Where a hand that is being played again came from."""

    match: str
    """The id of the match in which it was first played."""
    points: int
    """What South's side scored on it there."""


@dataclasses.dataclass(frozen=True)
class Match:
    """A match and all its hands so far. The methods that make a move return a new match."""

    id: str
    setup: Setup
    seed: int
    hands: tuple[Hand, ...]
    """The hands in order. A finished one stays last until `deal` is called, so that the page can show its score."""
    digests: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """The SHA-256 of each player that is a tier's file, by name. Saves from the first release have none."""
    taken_back: Mapping[int, int] = dataclasses.field(default_factory=dict)
    """The turns that taking moves back has used up, by the hand's number."""
    original: Original | None = None
    """This is set in practice, which is one finished hand played again, and counts for nothing."""

    @classmethod
    def begin(cls, setup: Setup, seed: int | None = None) -> "Match":
        """Deal the first hand of a new match. Without a seed, nobody can foresee the deals."""
        if seed is None:
            seed = secrets.randbits(64)
        first_hand = Hand.of(Game(setup.rules, seed=seed, episode="hand"))
        return cls(secrets.token_hex(6), setup, seed, (first_hand,))

    @property
    def game(self) -> Game:
        """The hand on the table, which may have finished. Copy it before making a move in it."""
        return self.hands[-1].game

    @functools.cached_property
    def turn(self) -> int:
        """A number that rises with every change. A request quotes it, to show that it knows the present position."""
        moves = sum(len(hand.record.moves) for hand in self.hands)
        return len(self.hands) + moves + sum(self.taken_back.values())

    @property
    def is_practice(self) -> bool:
        """Whether this is one finished hand of another match, being played again."""
        return self.original is not None

    @property
    def is_over(self) -> bool:
        """Whether nothing is left to play. A practice is over when its one hand is."""
        return self.game.is_over if self.is_practice else self.game.match_is_over

    @property
    def is_casual(self) -> bool:
        """Whether the person plays, with no stars at stake."""
        return self.is_practice or (self.setup.table is None and not self.setup.watching)

    @property
    def awaits_person(self) -> bool:
        """Whether it is the person's turn."""
        return self.game.to_act == SOUTH and not self.setup.watching

    @property
    def moves_due(self) -> int:
        """How many moves make up the present turn: the rest of the discard, or else one."""
        if self.game.phase is Phase.DISCARD:
            return self.game.rules.kitty_size - len(self.game.discards)
        return 1

    @property
    def margin(self) -> int:
        """How far South's side is ahead of the best of the others."""
        ours, *theirs = self.game.scores
        return ours - max(theirs)

    @property
    def stars(self) -> int:
        """The stars that the match has earned. Only a win at one of the ladder's tables earns any."""
        venue = self.setup.venue
        if venue is None or self.is_practice or self.game.winner != SOUTH:
            return 0
        return venue.stars(self.margin)

    @property
    def finished_hands(self) -> tuple[Hand, ...]:
        """The hands that are over, whose cards anyone may see."""
        return self.hands if self.game.is_over else self.hands[:-1]

    @property
    def may_take_back(self) -> bool:
        """Whether the person may take a move back. They may not once the hand is over, when every card can be seen."""
        has_moved = any(move.seat == SOUTH for move in self.game.moves)
        return self.is_casual and has_moved and not self.game.is_over

    @property
    def may_skip(self) -> bool:
        """Whether South is sitting out a hand that is still being played."""
        return self.game.sitting_out == SOUTH and not self.game.is_over

    def counts(self, number: int) -> bool:
        """Say whether the hand of that number goes in the scorebook."""
        return not (self.setup.watching or self.is_practice or number in self.taken_back)

    def is_like(self, other: "Match") -> bool:
        """Say whether two matches have the same rules and players. A tier is known by its content, if both give it."""
        if self.setup.rules != other.setup.rules or self.setup.table != other.setup.table:
            return False

        def is_same_player(ours: str | None, theirs: str | None) -> bool:
            if ours and theirs and ours in self.digests and theirs in other.digests:
                return self.digests[ours] == other.digests[theirs] and effort_of(ours) == effort_of(theirs)
            return ours == theirs

        return all(map(is_same_player, self.setup.players, other.setup.players))

    def finished_hand(self, number: int) -> Hand:
        """Return the hand of that number. One that is still being played is refused, as it holds hidden cards."""
        index = number - self.hands[0].record.hand  # A practice keeps the number that its hand had.
        if not 0 <= index < len(self.hands):
            raise NotFound(f"this match has no hand {number}")
        if index >= len(self.finished_hands):
            raise Conflict(f"hand {number} can be reviewed once it is over")
        return self.hands[index]

    def after(self, moves: Iterable[int | str]) -> "Match":
        """Return the match after some moves, each by whoever is then to act."""
        game = self.game.copy()
        for move in moves:
            game.step(move)
        return dataclasses.replace(self, hands=(*self.hands[:-1], Hand.of(game)))

    def deal(self) -> "Match":
        """Return the match with its next hand dealt."""
        if self.is_over:
            raise Conflict("the match is over")
        if not self.game.is_over:
            raise Conflict("the hand is still being played")
        next_hand = Hand.of(self.game.next_hand(self.seed))
        return dataclasses.replace(self, hands=(*self.hands, next_hand))

    def take_back(self) -> "Match":
        """Return the match as it was just before the person's last call, card or discard."""
        if not self.may_take_back:
            raise Conflict("a move of your own can be taken back in free play, until its hand is over")
        record = self.hands[-1].record
        last_own_move = max(index for index, move in enumerate(self.game.moves) if move.seat == SOUTH)
        hand = _before(record, last_own_move)
        moves_undone = len(record.moves) - len(hand.record.moves)
        turns = self.taken_back.get(record.hand, 0) + moves_undone + 1  # One more, so that the turn still rises.
        taken_back = {**self.taken_back, record.hand: turns}
        return dataclasses.replace(self, hands=(*self.hands[:-1], hand), taken_back=taken_back)

    def practice(self, number: int, move: int) -> "Match":
        """Return a new match of one finished hand, from just before one of its moves, with the person as South."""
        game, record = self.finished_hand(number)
        if not 0 <= move < len(record.moves):
            raise BadRequest(f"the moves of hand {number} run from 0 to {len(record.moves) - 1}")
        setup = dataclasses.replace(self.setup, players=(None, *self.setup.players[1:]))
        return dataclasses.replace(
            Match.begin(setup),
            hands=(_before(record, move),),
            digests=self.digests,
            original=self.original or Original(self.id, game.points[SOUTH]),
        )


def _before(record: Record, move: int) -> Hand:
    """Return a hand just before one of its moves. A discard is one decision, so no hand resumes in the middle of it."""
    game = record.replay(move)
    if game.phase is Phase.DISCARD:
        game = record.replay(len(game.calls))
    return Hand.of(game)
