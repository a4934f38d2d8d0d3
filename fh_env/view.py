"""What one seat knows. An agent gets this and nothing else."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bids import ACTION_COUNT
from fh_env.core.chance import streams
from fh_env.core.knowledge import exposed_cards, unseen_cards
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.many import observe_all
from fh_env.core.sampling import count_ways, sample_table
from fh_env.core.table import Table, Tables
from fh_env.notation import SEAT_NAMES
from fh_env.position import Position, blank_table, copy_table
from fh_env.rules import Rules

if TYPE_CHECKING:
    from fh_env.game import Game


class View(Position):
    """A snapshot from `Game.view`. The hidden cards are not in it at all, so it is safe to hand out."""

    __slots__ = ()

    def __init__(self, rules: Rules, table: Table) -> None:
        self.rules, self.table = rules, table

    @property
    def seat(self) -> int:
        return int(self.table["viewer"])

    @property
    def side(self) -> int:
        return self.rules.side_of(self.seat)

    @property
    def hand(self) -> tuple[str, ...]:
        """Sorted: trumps first, with the Joker and the left bower among them."""
        return self._names(self.table["hands"][self.seat])

    @property
    def kitty(self) -> tuple[str, ...]:
        """Empty unless this seat took it."""
        return self._names(self.table["kitty"])

    @property
    def discards(self) -> tuple[str, ...]:
        """Empty unless this seat made them."""
        return self._names(self.table["discards"])

    @property
    def exposed(self) -> tuple[str, ...]:
        """An open misère's hand, once it is face up."""
        return self._names(exposed_cards(self.table))

    @property
    def unseen(self) -> tuple[str, ...]:
        return self._names(unseen_cards(self.table, self.seat))

    @property
    def observation(self) -> NDArray[np.int8]:
        return self._observe(self.seat)["observation"]

    @property
    def action_mask(self) -> NDArray[np.int8]:
        return self._observe(self.seat)["action_mask"]

    def sample(self, rng: np.random.Generator | int | None = None, episode: str = "match") -> "Game":
        """A full game that agrees with this view. Every such layout is equally likely, and later deals are fresh."""
        from fh_env.game import Game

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


class Views:
    """Many views under the same rules, each of the seat to act, for an agent's `act_batch`."""

    def __init__(self, rules: Rules, tables: Tables) -> None:
        self.rules, self.tables = rules, tables

    def __len__(self) -> int:
        return len(self.tables)

    @overload
    def __getitem__(self, index: int) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> "Views": ...
    def __getitem__(self, index: int | slice) -> "View | Views":
        if isinstance(index, slice):
            return Views(self.rules, self.tables[index].copy())
        return View(self.rules, copy_table(self.tables[index]))

    def __iter__(self) -> Iterator[View]:
        return (self[index] for index in range(len(self)))

    @property
    def observation(self) -> NDArray[np.int8]:
        """One row for each view."""
        return self._arrays[0]

    @property
    def action_mask(self) -> NDArray[np.int8]:
        return self._arrays[1]

    @functools.cached_property
    def _arrays(self) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        arrays = np.empty((len(self), OBSERVATION_SIZE), np.int8), np.empty((len(self), ACTION_COUNT), np.int8)
        observe_all(self.tables, self.tables["viewer"].astype(np.int64), *arrays)
        return arrays
