"""`Game`, with every card known, and `View`, with what one seat knows. Each makes the other."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.core.arrays import as_tables, histories_of
from fh_env.core.chance import streams
from fh_env.core.deal import next_hand
from fh_env.core.episode import CONTINUES, TRUNCATED, Episode, status
from fh_env.core.knowledge import conceal, exposed_cards, unseen_cards
from fh_env.core.sampling import count_ways, sample_table
from fh_env.core.table import NOBODY, OVER, TABLE, Table
from fh_env.core.turn import REFUSED, attempt
from fh_env.deals import Deal, lay_deal, new_tables, read_deal
from fh_env.errors import DealError, IllegalMoveError
from fh_env.notation.names import SEAT_NAMES, action_index
from fh_env.notation.parsing import parse_cards
from fh_env.notation.refusals import why_illegal
from fh_env.notation.spelling import TypedMove, split_moves
from fh_env.position import Move, Position, blank_table, copy_table
from fh_env.recollection import Recollection
from fh_env.rules import DEFAULT_MAX_HANDS, Rules, RulesLike


class Game(Position):
    """A match, or with `episode="hand"` a single hand.

    >>> game = Game(seed=0)
    >>> game.step("7H")
    >>> game.contract, game.legal_moves[:2]
    ('7H', ['7NT', 'MIS'])

    In a match, the step that ends a hand deals the next, and `last_hand` keeps the finished one. A match
    that reaches `max_hands` is truncated without a winner. The seed fixes every deal, whatever is played.
    """

    __slots__ = ("episode", "last_hand")

    def __init__(
        self,
        rules: RulesLike = "australian",
        *,
        seed: int | None = None,
        deal: Mapping[str, Any] | None = None,
        episode: str = "match",
        max_hands: int = DEFAULT_MAX_HANDS,
    ) -> None:
        self.rules = Rules.of(rules)
        self.episode = Episode.of(episode, max_hands=max_hands)
        self.table = new_tables(self.rules, streams(seed))[0]
        self.last_hand: Game | None = None
        if deal is not None:
            lay_deal(self.table, self.rules, deal)

    @classmethod
    def from_table(cls, rules: Rules, table: Table, episode: Episode | str = "match") -> "Game":
        """Make a game of a kernel record, without copying the record."""
        game = cls.__new__(cls)
        game.rules = rules
        game.table = table
        game.last_hand = None
        game.episode = episode if isinstance(episode, Episode) else Episode.of(episode)
        return game

    def step(self, move: int | str) -> None:
        """Make a move, by name or index. A malformed or illegal one raises and changes nothing."""
        action = action_index(move)
        to_act = attempt(self.table, action)
        if to_act == REFUSED:
            raise IllegalMoveError(why_illegal(self, action))
        if to_act == NOBODY:
            self.finish_hand()

    def finish_hand(self) -> None:
        """Keep the hand that just ended and deal the next. Only needed after stepping `table` with kernels."""
        self.last_hand = Game.from_table(self.rules, copy_table(self.table), self.episode)
        if status(self.table, self.episode) == CONTINUES:
            next_hand(self.table)

    @property
    def is_over(self) -> bool:
        """Whether the episode has ended."""
        return bool(self.table["phase"] == OVER)

    @property
    def match_is_over(self) -> bool:
        """Whether this hand has ended its match, with a winner or at `max_hands`, whatever the `episode`."""
        return self.is_over and status(self.table, self.episode._replace(is_match=True)) != CONTINUES

    def next_hand(self, seed: int | None = None) -> "Game":
        """Return the hand that follows this finished one, as a new game.

        This is for `episode="hand"`, under which a match pauses between hands. A replayed record has no later deals of
        its own, so give its match's `seed`.
        """
        if not self.is_over:
            raise IllegalMoveError("the hand is still being played")
        if self.match_is_over:
            raise IllegalMoveError("the match is over")
        game = self.copy()
        game.last_hand = Game.from_table(self.rules, copy_table(self.table), self.episode)
        if seed is not None:
            shuffled = new_tables(self.rules, streams(seed))[0]
            for _ in range(1, self.hand_number):
                next_hand(shuffled)
            game.table["rng"] = shuffled["rng"]
        next_hand(game.table)
        return game

    @property
    def truncated(self) -> bool:
        """Whether the match has ended at `max_hands`, with no winner."""
        return self.is_over and status(self.table, self.episode) == TRUNCATED

    @property
    def deal(self) -> Deal:
        """The current hand as it was dealt, with the scores before it."""
        return read_deal(self.table, self.rules)

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        """The cards that each seat holds now."""
        return self.visible_hands

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every call, discard and card of this hand. With `deal`, they are enough to replay it."""
        return self._moves(0, self.table["move_count"])

    def view(self, seat: int | None = None) -> "View":
        """Return what a seat knows, by default the seat to act."""
        table = blank_table()
        conceal(self.table, self._checked(seat), table)
        return View(self.rules, table)

    def observe(self, seat: int | None = None) -> dict[str, NDArray[np.int8]]:
        """Return a seat's `observation` and `action_mask` as fresh arrays, by default those of the seat to act."""
        return self._observe(self._checked(seat))

    def _checked(self, seat: int | None) -> int:
        if seat is None:
            seat = self.to_act
        if seat is None:
            raise ValueError("nobody is to act, as the hand is over: name a seat")
        if not isinstance(seat, int | np.integer) or not 0 <= seat < self.rules.seats:
            raise ValueError(f"seats run from 0 to {self.rules.seats - 1}, so there is no seat {seat!r}")
        return int(seat)

    def copy(self) -> "Game":
        """Return an independent game that will be dealt the same future."""
        game = Game.from_table(self.rules, copy_table(self.table), self.episode)
        game.last_hand = self.last_hand
        return game

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.rules, self.table.tobytes(), self.episode, self.last_hand)

    def __repr__(self) -> str:
        return f"<Game: {self._summary()}>"

    def _repr_svg_(self) -> str:
        from fh_env.render import to_svg

        return to_svg(self)


class View(Position):
    """What one seat knows, as a snapshot from `Game.view`. It holds no hidden card, so it is safe to hand out."""

    __slots__ = ()

    def __init__(self, rules: Rules, table: Table) -> None:
        self.rules = rules
        self.table = table

    @classmethod
    def of(
        cls,
        rules: RulesLike = "australian",
        *,
        hand: Iterable[str],
        dealer: int,
        seat: int = 0,
        moves: Iterable[int | str] = (),
        scores: Sequence[int] | None = None,
        kitty: Iterable[str] = (),
        exposed: Iterable[str] = (),
        hand_number: int = 1,
        typed: bool = False,
    ) -> "View":
        """Make a view from what one player knows. A history that no deal could have is refused, with the reason.

        `hand` is the ten cards as dealt, `scores` those before the hand, and `exposed` another seat's open misère as
        it was laid down. `moves` are the calls, the player's own discards and the cards played. Another seat's
        discards are each "?", or are left out if a card follows. With `typed`, moves are read as `parse` reads them.
        Any of the lists may instead be one string, as a person would type it.
        """
        known = Recollection(Rules.of(rules), seat, _card_list(hand), dealer, scores)
        if type(hand_number) is not int or not 0 < hand_number < 2**31:
            raise DealError(f"hand_number must be a whole number from 1, not {hand_number!r:.40}")
        known.table["hand_number"] = hand_number
        known.follow(_move_list(moves, typed), _card_list(kitty), _card_list(exposed))
        return cls(known.rules, known.concealed())

    @property
    def seat(self) -> int:
        """The seat whose view this is."""
        return int(self.table["viewer"])

    @property
    def side(self) -> int:
        """The side that this seat plays for."""
        return self.rules.side_of(self.seat)

    @property
    def hand(self) -> tuple[str, ...]:
        """The cards that this seat holds, trumps first, with the Joker and the left bower among them."""
        return self._names(self.table["hands"][self.seat])

    @property
    def exposed(self) -> tuple[str, ...]:
        """The cards of an open misère's hand, once it is face up."""
        return self._names(exposed_cards(self.table))

    @property
    def unseen(self) -> tuple[str, ...]:
        """The cards of the pack whose place this seat does not know."""
        return self._names(unseen_cards(self.table, self.seat))

    @property
    def observation(self) -> NDArray[np.int8]:
        """The array that a network reads, of `OBSERVATION_SIZE` zeros and ones. It is built each time."""
        return self._observe(self.seat)["observation"]

    @property
    def action_mask(self) -> NDArray[np.int8]:
        """An array with a one for each legal action, all zeros unless this seat is to act. It is built each time."""
        return self._observe(self.seat)["action_mask"]

    @property
    def history(self) -> NDArray[np.int8]:
        """The hand's moves in order, as an array of `HISTORY_SHAPE`. It is built each time."""
        return histories_of(as_tables(self.table), [self.seat])[0]

    def sample(self, rng: np.random.Generator | int | None = None, episode: str = "match") -> Game:
        """Return a full game that agrees with this view. Every such deal is equally likely, and later deals are
        fresh.
        """
        seed = int(rng.integers(2**63)) if isinstance(rng, np.random.Generator) else rng
        table = blank_table()
        sample_table(self.table, count_ways(self.table), streams(seed), table)
        return Game.from_table(self.rules, table, episode)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and bool(self.table == other.table)

    def __hash__(self) -> int:
        return hash((self.hand, self.calls, self.plays))

    def __repr__(self) -> str:
        return f"<View of {SEAT_NAMES[self.seat]}: {self._summary()}, holding {' '.join(self.hand) or 'nothing'}>"

    def _repr_svg_(self) -> str:
        from fh_env.render import to_svg

        return to_svg(self)


def _card_list(cards: Iterable[str]) -> list[str]:
    return parse_cards(cards) if isinstance(cards, str) else list(cards)


def _move_list(moves: Iterable[int | str], typed: bool) -> Iterable[int | str | TypedMove]:
    if isinstance(moves, str):
        return split_moves(moves)
    return [TypedMove(move) if typed and isinstance(move, str) else move for move in moves]


def _unpickle(rules: Rules, table: bytes, episode: Episode, last_hand: Game | None) -> Game:
    game = Game.from_table(rules, np.frombuffer(bytearray(table), TABLE)[0], episode)
    game.last_hand = last_hand
    return game
