"""Many tables stepped in one call."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fh_env.agent import AgentLike, Player, TurnTaker, give_notice, maker_of
from fh_env.core import batched
from fh_env.core.arrays import PACKED_SIZE, as_tables, histories_of, join, states_of, take
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.chance import streams
from fh_env.core.deal import start_matches
from fh_env.core.episode import Episode
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.sampling import sample_tables
from fh_env.core.stepping import (
    draw_actions,
    first_illegal,
    list_choices,
    observe_all_packed,
    step_all,
    step_all_packed,
)
from fh_env.core.table import TABLE, Tables
from fh_env.deals import lay_deal, new_tables
from fh_env.errors import IllegalMoveError, MalformedMoveError
from fh_env.game import Game, View
from fh_env.matches import play_hand, seats_in_turn
from fh_env.memory import player_for
from fh_env.notation.names import action_index
from fh_env.notation.refusals import why_illegal
from fh_env.position import copy_table
from fh_env.rules import DEFAULT_MAX_HANDS, Rules, RulesLike
from fh_env.support.threads import even_shares, share_out
from fh_env.views import Views


class Playouts(NamedTuple):
    """How each table's hand ended."""

    reward: NDArray[np.float32]
    """Each seat's reward, which is its side's net points in hundreds."""
    points: NDArray[np.int32]
    """Each side's change of score."""
    tricks: NDArray[np.int8]
    """How many tricks each side took."""
    made: NDArray[np.bool_]
    """Whether the contract was made."""


class Batch:
    """`size` tables with every seat exposed. A table whose episode ends starts another in the same step.

    Each step overwrites these arrays in place, so copy what you keep:

    - `seat` (size): who is to act
    - `observation` (size, OBSERVATION_SIZE) and `action_mask` (size, 85): for that seat
    - `reward` (size, seats), `terminated` and `truncated` (size): what the last move brought

    Table 0 is dealt the same cards as `Game(seed=seed)`, and no table's deals depend on `size`.
    `threads` shares the tables out, which pays from a few thousand tables and changes no result.
    With `packed`, an observation is 184 bytes, as `numpy.packbits(..., bitorder="little")` gives.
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
        threads: int = 1,
        packed: bool = False,
    ) -> None:
        self.size = _at_least_one(size, "table")
        self.threads = min(_at_least_one(threads, "thread"), self.size)
        self.rules = Rules.of(rules)
        self._shares = even_shares(self.size, self.threads)
        self.episode = Episode.of(episode, reward, max_hands)
        self.packed = bool(packed)
        self.seat = np.zeros(size, np.int64)
        self.observation: NDArray[Any]
        if packed:
            self.observation = np.zeros((size, PACKED_SIZE), np.uint8)
        else:
            self.observation = np.zeros((size, OBSERVATION_SIZE), np.int8)
        self.action_mask = np.zeros((size, ACTION_COUNT), np.int8)
        self.reward = np.zeros((size, self.rules.seats), np.float32)
        self.terminated = np.zeros(size, np.bool_)
        self.truncated = np.zeros(size, np.bool_)
        self._choices = np.zeros((size, 2), np.int64)
        self._tables_are_shared = False
        self._seed(seed)
        self._observe()

    @classmethod
    def from_games(cls, games: Iterable[Game], **arguments: Any) -> Self:
        """Make a table for each game, at its present position. The other arguments are those of `Batch`.

        Later hands come from `seed`, and differ from table to table. They are not the games' own futures.
        """
        games = list(games)
        are_live = all(isinstance(game, Game) and not game.is_over for game in games)
        if not are_live or len({game.rules for game in games}) != 1:
            raise ValueError("a batch starts from one or more unfinished games, all under the same rules")
        batch = cls(len(games), games[0].rules, **arguments)
        batch._tables = join([as_tables(game.table) for game in games])
        # Not the seed's usual streams, since the first would repeat the deals of a game that was given the same seed.
        futures = np.random.SeedSequence(arguments.get("seed")).spawn(1)[0]
        batch._tables["rng"][:, 0] = streams(futures, len(games))
        batch._observe()
        return batch

    @classmethod
    def from_deals(cls, deals: Iterable[Mapping[str, Any]], rules: RulesLike = "australian", **arguments: Any) -> Self:
        """Make a table for each deal, written out as for `Game`, at its first call. Later hands come from `seed`."""
        deals = list(deals)
        batch = cls(len(deals), rules, **arguments)
        for table, deal in zip(batch._tables, deals, strict=True):
            lay_deal(table, batch.rules, deal)
        batch._observe()
        return batch

    @classmethod
    def from_view(cls, view: View, size: int, **arguments: Any) -> Self:
        """Make `size` games that agree with a view, drawn from `seed` as by `View.sample`, each with its own future."""
        if not isinstance(view, View):  # A game's table shows every card, so each sample would be the true deal.
            raise ValueError(f"from_view takes a View, such as game.view(), not a {type(view).__name__}")
        if view.to_act is None:
            raise ValueError("the hand is over, so there is nothing to start from")
        batch = cls(size, view.rules, **arguments)
        sample_tables(view.table, batch._tables["rng"][0].copy(), batch._tables)
        batch._observe()
        return batch

    def __setattr__(self, name: str, value: Any) -> None:
        """The kernels check no bounds, so an array may be replaced only by one just like it."""
        old = getattr(self, name, None)
        if isinstance(old, np.ndarray):
            is_alike = isinstance(value, np.ndarray) and (value.shape, value.dtype) == (old.shape, old.dtype)
            if not (is_alike and value.flags.carray):
                raise ValueError(f"a batch's {name} must stay a writable, contiguous array of its shape and type")
        super().__setattr__(name, value)

    def __len__(self) -> int:
        return self.size

    @property
    def tables(self) -> Tables:
        """The tables themselves, for kernels.

        Whoever takes them may change them, so from then on the batch is slower: it finds the legal moves afresh each
        time that it needs them.
        """
        self._tables_are_shared = True
        return self._tables

    @tables.setter
    def tables(self, tables: Tables) -> None:
        self._tables_are_shared = True
        self._tables = tables

    def reset(self, seed: int | None = None) -> None:
        """Start a new episode at every table. Without a seed, each carries on with its own run of deals."""
        if seed is None:
            start_matches(self._tables)
        else:
            self._seed(seed)
        self._observe()

    def _seed(self, seed: int | None) -> None:
        dealing, choosing = streams(seed, 2 * self.size).reshape(-1, 2).T
        self._tables = new_tables(self.rules, dealing)
        self._choosing = choosing.copy()
        self._playout_seeds = np.random.default_rng(seed)

    def _observe(self) -> None:
        self.seat[:] = self._tables["to_act"]
        self.reward[:] = 0
        self.terminated[:] = False
        self.truncated[:] = False
        list_choices(self._tables, self._choices)
        if self.packed:
            observe_all_packed(self._tables, self.observation.view(np.int64), self.action_mask)
        else:
            batched.observe_all(self._tables, self.seat, self.observation.view(np.int8), self.action_mask)

    def step(self, actions: ArrayLike) -> None:
        """Make one move at every table. If any is illegal, none is made."""
        moves = as_actions(actions, self.size)
        refused = first_illegal(self._current_choices(), moves)
        if refused >= 0:
            raise self.refusal(refused, moves[refused])
        step = step_all_packed if self.packed else step_all
        observation = self.observation.view(np.int64) if self.packed else self.observation
        outputs = (self.seat, observation, self.action_mask, self.reward, self.terminated, self.truncated)
        arrays = (self._tables, moves, self._choices, *outputs)
        if self.threads == 1:
            step(*self.episode, *arrays)
        else:
            share_out(lambda share: step(*self.episode, *(array[share] for array in arrays)), self._shares)

    def _current_choices(self) -> NDArray[np.int64]:
        """Return each table's legal moves, as the last step left them unless the tables may have changed since."""
        if self._tables_are_shared:
            list_choices(self._tables, self._choices)
        return self._choices

    def play_out(
        self, agents: AgentLike | TurnTaker | Sequence[AgentLike], actions: ArrayLike | None = None
    ) -> Playouts:
        """Finish each table's hand on a copy. `actions` is a first move for each table, or one for them all.

        `agents` is one agent, or one for each side or for each seat. Each decides from its own seat's view, and one
        that is given by name is seeded from the batch. One that remembers has a new instance for each seat.
        """
        players = self._players(agents)
        seats = seats_in_turn(len(players), self.rules, self.size)
        tables = take(self._tables, np.arange(self.size))
        if actions is not None:
            self._make_first_moves(tables, actions)
        play_hand(players, self.rules, tables, seats)
        reward = np.empty_like(self.reward)
        batched.pay_all(tables, Episode.of("hand"), reward)
        return Playouts(
            reward=reward,
            points=tables["points"][:, : self.rules.sides].copy(),
            tricks=tables["tricks"][:, : self.rules.sides].copy(),
            made=tables["made"].copy(),
        )

    def _players(self, agents: AgentLike | TurnTaker | Sequence[AgentLike]) -> list[Player]:
        given = agents if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
        seeds = self._playout_seeds.integers(2**32, size=len(given)).tolist()
        players: list[Player] = []
        for agent, seed in zip(given, seeds, strict=True):
            if isinstance(agent, TurnTaker):
                give_notice(agent, self.rules)
                players.append(agent)
            else:
                make = maker_of(agent)
                made = make(seed)
                give_notice(made, self.rules)
                players.append(player_for(made, make, seed, self.rules, self.size, others=players))
        return players

    def _make_first_moves(self, tables: Tables, actions: ArrayLike) -> None:
        is_one_for_all = np.ndim(actions) == 0
        moves = np.full(self.size, action_index(actions)) if is_one_for_all else as_actions(actions, self.size)
        refused = batched.apply_at(tables, np.arange(self.size), moves)
        if refused >= 0:
            raise self.refusal(refused, moves[refused])

    def copy(self) -> Self:
        """Return an independent batch that will be dealt the same future."""
        return copy.deepcopy(self)

    def refusal(self, index: int, action: int) -> IllegalMoveError | MalformedMoveError:
        """Return the error that says why a table cannot take an action."""
        try:
            return IllegalMoveError(f"table {index}: {why_illegal(self.game(index), action_index(action))}")
        except MalformedMoveError as error:
            return MalformedMoveError(f"table {index}: {error}")

    def random_actions(self) -> NDArray[np.int64]:
        """Return a uniformly chosen legal action for each table. Drawing them does not change the deals."""
        actions = np.empty(self.size, np.int64)
        draw_actions(self._current_choices(), self._choosing, actions)
        return actions

    @property
    def history(self) -> NDArray[np.int8]:
        """The hand's moves in order, as each seat to act saw them. It is built each time."""
        return histories_of(self._tables, self._tables["to_act"])

    @property
    def state(self) -> NDArray[np.int8]:
        """Every card at each table, for a centralised critic. No seat may be shown it. It is built each time."""
        return states_of(self._tables)

    def views(self) -> Views:
        """Return the view of each seat to act, for an agent's `act_batch`."""
        tables = np.empty(self.size, TABLE)
        batched.conceal_at(self._tables, np.arange(self.size), tables)
        return Views(self.rules, tables)

    def game(self, index: int) -> Game:
        """Return a copy of one table as a `Game`."""
        return Game.from_table(self.rules, copy_table(self._tables[index]), self.episode)


def _at_least_one(count: int, what: str) -> int:
    if not isinstance(count, int | np.integer) or isinstance(count, bool) or count < 1:
        raise ValueError(f"a batch needs one {what} or more, not {count!r}")
    return int(count)


def as_actions(actions: ArrayLike, size: int) -> NDArray[np.int64]:
    """Return one action for each of `size` tables as the array that kernels take, or raise `MalformedMoveError`."""
    given = np.asarray(actions)
    if given.shape != (size,) or given.dtype.kind not in "iu":
        raise MalformedMoveError(f"a step takes {size} whole numbers, not {given.dtype}{list(given.shape)}")
    return np.ascontiguousarray(given, np.int64)
