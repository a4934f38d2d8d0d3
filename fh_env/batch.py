"""Many tables stepped in one call."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fh_env.core import many
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.chance import streams
from fh_env.core.episode import DEFAULT_MAX_HANDS, Episode
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.table import TABLE
from fh_env.deals import new_tables
from fh_env.errors import IllegalMoveError, MalformedMoveError
from fh_env.game import Game
from fh_env.notation import action_index
from fh_env.position import copy_table
from fh_env.refusals import why_illegal
from fh_env.rules import Rules, RulesLike
from fh_env.view import Views


class Batch:
    """`size` tables with every seat exposed. A table whose episode ends starts another in the same step.

    Each step overwrites these arrays in place, so copy what you keep:

    - `seat` (size): who is to act
    - `observation` (size, OBSERVATION_SIZE) and `action_mask` (size, 85): for that seat
    - `reward` (size, seats), `terminated` and `truncated` (size): what the last move brought

    Table 0 is dealt the same cards as `Game(seed=seed)`, and no table's deals depend on `size`.
    """

    def __init__(
        self,
        size: int,
        rules: RulesLike = "australian",
        seed: int | None = None,
        *,
        episode: str = "match",
        reward: str | None = None,
        max_hands: int = DEFAULT_MAX_HANDS,
    ) -> None:
        if not isinstance(size, int | np.integer) or size < 1:
            raise ValueError(f"a batch needs one table or more, not {size!r}")
        self.size, self.rules = int(size), Rules.of(rules)
        self.episode = Episode.of(episode, reward, max_hands)
        self.seat = np.zeros(size, np.int64)
        self.observation = np.zeros((size, OBSERVATION_SIZE), np.int8)
        self.action_mask = np.zeros((size, ACTION_COUNT), np.int8)
        self.reward = np.zeros((size, self.rules.seats), np.float32)
        self.terminated = np.zeros(size, np.bool_)
        self.truncated = np.zeros(size, np.bool_)
        self.reset(seed)

    def __len__(self) -> int:
        return self.size

    def reset(self, seed: int | None = None) -> None:
        """Start a new episode at every table."""
        dealing, choosing = streams(seed, 2 * self.size).reshape(-1, 2).T
        self.tables = new_tables(self.rules, dealing)
        self._choosing = choosing.copy()
        self.seat[:] = self.tables["to_act"]
        self.reward[:] = self.terminated[:] = self.truncated[:] = False
        many.observe_all(self.tables, self.seat, self.observation, self.action_mask)

    def step(self, actions: ArrayLike) -> None:
        """Make one move at every table. If any is illegal, none is made."""
        many.step_all(
            self.tables,
            self._checked(actions),
            self.episode,
            self.seat,
            self.observation,
            self.action_mask,
            self.reward,
            self.terminated,
            self.truncated,
        )

    def _checked(self, actions: ArrayLike) -> NDArray[np.int64]:
        given = np.asarray(actions)
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            raise MalformedMoveError(f"a step takes {self.size} whole numbers, not {given.dtype}{list(given.shape)}")
        moves = np.ascontiguousarray(given, np.int64)
        if (i := many.first_illegal(self.tables, moves)) >= 0:
            raise IllegalMoveError(f"table {i}: {why_illegal(self.game(i), action_index(given[i]))}")
        return moves

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly chosen legal action for each table. Drawing them does not change the deals."""
        actions = np.empty(self.size, np.int64)
        many.random_actions(self.tables, self._choosing, actions)
        return actions

    def views(self) -> Views:
        """The view of each seat to act, for an agent's `act_batch`."""
        tables = np.empty(self.size, TABLE)
        many.conceal_at(self.tables, np.arange(self.size), tables)
        return Views(self.rules, tables)

    def game(self, index: int) -> Game:
        """A copy of one table."""
        return Game.from_table(self.rules, copy_table(self.tables[index]), self.episode)
