"""A game with every card known: the object to step, copy and search."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.core.chance import streams
from fh_env.core.deal import next_hand
from fh_env.core.episode import CONTINUES, DEFAULT_MAX_HANDS, TRUNCATED, Episode, status
from fh_env.core.knowledge import conceal
from fh_env.core.table import OVER, TABLE, Table
from fh_env.core.turn import REFUSED, attempt
from fh_env.deals import Deal, lay_deal, new_tables, read_deal
from fh_env.errors import IllegalMoveError
from fh_env.notation import action_index
from fh_env.position import Move, Position, blank_table, copy_table
from fh_env.refusals import why_illegal
from fh_env.rules import Rules, RulesLike
from fh_env.view import View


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
        """Wrap a kernel record, without copying it."""
        game = cls.__new__(cls)
        game.rules, game.table, game.last_hand = rules, table, None
        game.episode = episode if isinstance(episode, Episode) else Episode.of(episode)
        return game

    def step(self, move: int | str) -> None:
        """Make a move, by name or index. A malformed or illegal one raises and changes nothing."""
        action = action_index(move)
        phase = attempt(self.table, action)
        if phase == REFUSED:
            raise IllegalMoveError(why_illegal(self, action))
        if phase == OVER:
            self.finish_hand()

    def finish_hand(self) -> None:
        """Keep the hand that just ended and deal the next. Only needed after stepping `table` with kernels."""
        self.last_hand = Game.from_table(self.rules, copy_table(self.table), self.episode)
        if status(self.table, self.episode) == CONTINUES:
            next_hand(self.table)

    @property
    def is_over(self) -> bool:
        return bool(self.table["phase"] == OVER)

    @property
    def truncated(self) -> bool:
        return self.is_over and status(self.table, self.episode) == TRUNCATED

    @property
    def deal(self) -> Deal:
        """The current hand as it was dealt, with the scores before it."""
        return read_deal(self.table, self.rules)

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        return tuple(map(self._names, self.table["hands"][: self.rules.seats]))

    @property
    def kitty(self) -> tuple[str, ...]:
        return self._names(self.table["kitty"])

    @property
    def discards(self) -> tuple[str, ...]:
        return self._names(self.table["discards"])

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every call, discard and card of this hand. With `deal`, enough to replay it."""
        return self._moves(0, self.table["move_count"])

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default the seat to act."""
        table = blank_table()
        conceal(self.table, self._checked(seat), table)
        return View(self.rules, table)

    def observe(self, seat: int | None = None) -> dict[str, NDArray[np.int8]]:
        """A seat's `observation` and `action_mask`, as fresh arrays."""
        return self._observe(self._checked(seat))

    def _checked(self, seat: int | None) -> int:
        if seat is None and (seat := self.to_act) is None:
            raise ValueError("nobody is to act, as the hand is over: name a seat")
        if not isinstance(seat, int | np.integer) or not 0 <= seat < self.rules.seats:
            raise ValueError(f"seats run from 0 to {self.rules.seats - 1}, so there is no seat {seat!r}")
        return int(seat)

    def copy(self) -> "Game":
        """An independent game that will be dealt the same future."""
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


def _unpickle(rules: Rules, table: bytes, episode: Episode, last_hand: Game | None) -> Game:
    game = Game.from_table(rules, np.frombuffer(bytearray(table), TABLE)[0], episode)
    game.last_hand = last_hand
    return game
