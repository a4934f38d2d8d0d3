"""A match at the browser table. It never changes: a move makes a new one, which counts once it is saved."""

import dataclasses
import functools
import secrets
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from fh_env import Game, Phase, Rules
from fh_env.notation.names import SOUTH
from fh_env.records import Record
from fh_play.errors import BadRequest, Conflict, NotFound
from fh_play.room import ladder
from fh_play.room.company import STAND_IN, Company
from fh_play.room.hand import Hand, starting_at
from fh_play.room.roster import effort_of

OWNER = "owner"
"""The one visitor to the table that `fh play` opens."""


@dataclasses.dataclass(frozen=True)
class Setup:
    """What is chosen before a match begins: the rules, the players, and the ladder's table if it is at one."""

    rules: Rules
    players: tuple[str | None, ...]
    """An agent's name for each seat, or None for a person. If anyone plays, South does."""
    table: int | None = None
    """The number of the ladder's table, or None in free play."""

    def __post_init__(self) -> None:
        seats = self.rules.seats
        if len(self.players) != seats or (self.watching and None in self.players):
            raise BadRequest(f"players must be {seats} agents' names, or null for South and for any friends")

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

    @property
    def friends(self) -> list[int]:
        """The seats of the people other than South."""
        return [seat for seat, name in enumerate(self.players) if name is None and seat != SOUTH]

    @property
    def agents(self) -> tuple[str | None, ...]:
        """The agent that may have to play each seat. Among friends, that is the stand-in for every person."""
        if not self.friends:
            return self.players
        return tuple(name or STAND_IN for name in self.players)


class Original(NamedTuple):
    """Where a hand that is being played again came from."""

    match: str
    """The id of the match in which it was first played."""
    points: int
    """What South's side scored on it there."""


@dataclasses.dataclass(frozen=True)
class Match:
    """A match and all its hands so far. The methods that make a move return a new match.

    Whatever is said of "the person" is said of South. `seen_from` turns the table so that it holds for a friend.
    """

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
    owner: str = OWNER
    """The visitor who began the match."""
    company: Company | None = None
    """This is set at a table of friends."""
    length: int | None = None
    """This is set in a study's sitting, which has so many hands, each from level scores, among unnamed agents."""
    bot_moves: int = 0
    """How many moves the agents have made since a person last moved, dealt or took a move back."""
    changed_at: float = 0.0
    """When the turn last changed, in seconds since 1970."""
    opened_a_table: bool = False
    """Whether winning this match is what opened the next of the ladder's tables."""

    @classmethod
    def begin(cls, setup: Setup, seed: int | None = None, length: int | None = None) -> "Match":
        """Deal the first hand of a match, or with a `length` of a sitting. Without a seed, nobody can foresee it."""
        if seed is None:
            seed = secrets.randbits(64)
        if length is None:
            first_hand = Hand.of(Game(setup.rules, seed=seed, episode="hand"))
        else:
            first_hand = _hand_of_sitting(setup.rules, seed, 1)
        return cls(secrets.token_hex(6), setup, seed, (first_hand,), length=length)

    @property
    def game(self) -> Game:
        """The hand on the table, which may have finished. Copy it before making a move in it."""
        return self.hands[-1].game

    @functools.cached_property
    def turn(self) -> int:
        """A number that rises with every move, deal and take-back. A request quotes it, to show what it has seen."""
        moves = sum(len(hand.record.moves) for hand in self.hands)
        return len(self.hands) + moves + sum(self.taken_back.values())

    @property
    def seats(self) -> dict[str, int]:
        """The seat of each visitor who may see the match."""
        if self.company is None:
            return {self.owner: SOUTH}
        return {chair.visitor: seat for seat, chair in self.company.chairs.items() if chair.visitor is not None}

    @property
    def is_practice(self) -> bool:
        """Whether this is one finished hand of another match, being played again."""
        return self.original is not None

    @property
    def is_sitting(self) -> bool:
        """Whether this is one of a study's sittings."""
        return self.length is not None

    @property
    def is_over(self) -> bool:
        """Whether nothing is left to play. A practice is over when its one hand is."""
        if self.is_practice:
            return self.game.is_over
        if self.is_sitting:
            return len(self.finished_hands) == self.length
        return self.game.match_is_over

    @property
    def is_gathering(self) -> bool:
        """Whether play is waiting for friends to take their seats."""
        return self.company is not None and bool(self.company.awaited)

    @property
    def is_casual(self) -> bool:
        """Whether the table lets a move be taken back."""
        if self.company is not None:
            return self.company.take_backs
        return self.is_practice or not (self.setup.table or self.setup.watching or self.is_sitting)

    @property
    def has_hints(self) -> bool:
        """Whether the table gives hints."""
        if self.company is not None:
            return self.company.hints
        return not (self.setup.watching or self.is_sitting)

    @property
    def awaits_person(self) -> bool:
        """Whether it is the person's turn."""
        return self.game.to_act == SOUTH and not self.is_bot(SOUTH) and not self.is_gathering

    @property
    def awaits_bot(self) -> bool:
        """Whether it is an agent's turn."""
        seat = self.game.to_act
        return seat is not None and self.is_bot(seat) and not self.is_gathering

    @property
    def held_up_by(self) -> list[int]:
        """The seats of the people for whom the table is waiting: to come, to move, or to ask for the next hand."""
        if self.company is None or self.is_over:
            return []
        if self.is_gathering:
            return self.company.awaited
        if self.game.is_over:
            return self.company.unready
        return [seat for seat in self.company.playing if seat == self.game.to_act]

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
        """The hands that are over, whose cards anyone at the table may see."""
        return self.hands if self.game.is_over else self.hands[:-1]

    @property
    def may_take_back(self) -> bool:
        """Whether the person may take a move back. They may not once the hand is over, when every card can be seen."""
        if not self.is_casual or self.game.is_over or self.is_bot(SOUTH):
            return False
        return any(move.seat == SOUTH for move in self.game.moves)

    @property
    def may_skip(self) -> bool:
        """Whether South is sitting out a hand that only agents are playing."""
        return self.game.sitting_out == SOUTH and not self.game.is_over and self.company is None

    def is_bot(self, seat: int) -> bool:
        """Say whether an agent plays a seat, as its own or in a person's place."""
        if self.setup.players[seat] is not None:
            return True
        return self.company is not None and self.company.chairs[seat].has_stand_in

    def only_bots_have_moved_since(self, turn: int) -> bool:
        """Say whether a page that last saw this turn has missed nothing but the agents' moves."""
        return self.turn - self.bot_moves <= turn <= self.turn

    def counts(self, number: int) -> bool:
        """Say whether the hand of that number goes in the scorebook."""
        is_alone_with_agents = self.company is None and not self.setup.watching
        return is_alone_with_agents and not (self.is_practice or self.is_sitting or number in self.taken_back)

    def is_like(self, other: "Match") -> bool:
        """Say whether two matches are at the same table of the ladder, or else have the same rules and players.

        A table's regulars may have changed between the two. A tier is known by its content, if both give it.
        """
        if self.setup.table is not None or other.setup.table is not None:
            return self.setup.table == other.setup.table
        if self.setup.rules != other.setup.rules:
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

    def seen_from(self, seat: int) -> "Match":
        """Return the match with a person's seat as South. It is for showing, and must not be saved or dealt from."""
        if self.company is None or seat == SOUTH:
            return self
        return dataclasses.replace(
            self,
            setup=dataclasses.replace(self.setup, players=tuple(starting_at(seat, self.setup.players))),
            hands=tuple(hand.turned(seat) for hand in self.hands),
            company=self.company.turned(seat, self.setup.rules.seats),
        )

    def since(self, turn: int) -> list["Match"]:
        """Return the match after each agent's turn that came later than `turn`, ending with the match as it is now."""
        states = [self]
        while states[0].bot_moves > 0:
            later = states[0]
            moves = len(later.hands[-1].record.moves)
            hand = later.hands[-1].before(moves - 1)
            undone = moves - len(hand.record.moves)
            if later.turn - undone <= turn:
                break
            states.insert(0, dataclasses.replace(later._with(hand), bot_moves=later.bot_moves - undone))
        return states

    def after(self, moves: Iterable[int | str], by_bot: bool = False) -> "Match":
        """Return the match after some moves, each by whoever is then to act."""
        hand = self.hands[-1].after(moves)
        made = len(hand.record.moves) - len(self.hands[-1].record.moves)
        bot_moves = self.bot_moves + made if by_bot else 0
        return dataclasses.replace(self, hands=(*self.hands[:-1], hand), bot_moves=bot_moves)

    def deal(self) -> "Match":
        """Return the match with its next hand dealt."""
        self.check_may_deal()
        if self.is_sitting:
            next_hand = _hand_of_sitting(self.setup.rules, self.seed, len(self.hands) + 1)
        else:
            next_hand = Hand.of(self.game.next_hand(self.seed))
        company = None if self.company is None else self.company.after_the_deal()
        return dataclasses.replace(self, hands=(*self.hands, next_hand), company=company, bot_moves=0)

    def check_may_deal(self) -> None:
        """Raise `Conflict` unless one hand is over and another is to come."""
        if self.is_over:
            raise Conflict("the match is over")
        if not self.game.is_over:
            raise Conflict("the hand is still being played")

    def among(self, company: Company) -> "Match":
        """Return the match after a change among its people. If all who play are then ready, the next hand is dealt."""
        match = dataclasses.replace(self, company=company)
        is_between_hands = match.game.is_over and not match.is_over
        if is_between_hands and company.playing and not company.unready:
            return match.deal()
        return match

    def take_back(self, seat: int = SOUTH) -> "Match":
        """Return the match as it was just before a person's last call, card or discard."""
        if not self.seen_from(seat).may_take_back:
            raise Conflict("a move of your own can be taken back only where the table allows, until its hand is over")
        record = self.hands[-1].record
        last_own_move = max(index for index, move in enumerate(self.game.moves) if move.seat == seat)
        hand = self.hands[-1].before(last_own_move)
        moves_undone = len(record.moves) - len(hand.record.moves)
        turns = self.taken_back.get(record.hand, 0) + moves_undone + 1  # One more, so that the turn still rises.
        return dataclasses.replace(self._with(hand), taken_back={**self.taken_back, record.hand: turns}, bot_moves=0)

    def practice(self, number: int, move: int) -> "Match":
        """Return a new match of one finished hand, from just before one of its moves, with agents for any friends."""
        hand = self.finished_hand(number)
        moves = len(hand.record.moves)
        if not 0 <= move < moves:
            raise BadRequest(f"the moves of hand {number} run from 0 to {moves - 1}")
        setup = dataclasses.replace(self.setup, players=(None, *self.setup.agents[1:]))
        return dataclasses.replace(
            Match.begin(setup),
            hands=(hand.before(move),),
            digests=self.digests,
            original=self.original or Original(self.id, hand.game.points[SOUTH]),
        )

    def _with(self, hand: Hand) -> "Match":
        return dataclasses.replace(self, hands=(*self.hands[:-1], hand))


def _hand_of_sitting(rules: Rules, seed: int, number: int) -> Hand:
    """Deal a hand from level scores. It depends only on the seed and its number, and the deal goes round the table."""
    own_seed = int(np.random.SeedSequence([seed, number]).generate_state(1, np.uint64)[0])
    deal = Game(rules, seed=own_seed, episode="hand").deal
    deal["dealer"] = (seed + number) % rules.seats
    return Hand.replayed(Record(rules, deal, (), hand=number))
