"""The Gymnasium vector environment: a learner at each table of a `Batch`, and the other agents batched."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from fh_env.agent import AgentLike
from fh_env.batch import Batch, as_actions
from fh_env.core import batched
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.chance import streams
from fh_env.core.episode import TERMINATED, TRUNCATED
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.learner import are_illegal, observe_at, restart_at, settle
from fh_env.core.table import NOBODY
from fh_env.deals import lay_deal, new_tables
from fh_env.envs import episode_statistics
from fh_env.envs.base import NEEDS_RESET, ForfeitWarning, forfeits, limit_of
from fh_env.envs.camera import METADATA, Camera
from fh_env.envs.seating import ROLES, Opponents, Seating
from fh_env.envs.seeding import FollowsNpRandom
from fh_env.envs.spaces import Observation, action_space, observation_space
from fh_env.rules import DEFAULT_MAX_HANDS, RulesLike

Infos = dict[str, Any]


class FiveHundredVectorEnv(VectorEnv[Observation, Any, NDArray[Any]], FollowsNpRandom):
    """The Gymnasium vector environment, which plays as `FiveHundredEnv` does at each of `num_envs` tables.

    By default a table resets in the step that ends its episode, so every mask offers a move.
    """

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        rules: RulesLike = "australian",
        episode: str = "match",
        *,
        partner: AgentLike = "club",
        opponents: Opponents = "club",
        seat: int | str = 0,
        reward: str | None = None,
        max_hands: int = DEFAULT_MAX_HANDS,
        illegal: str = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        render_mode: str | None = None,
        render_seat: int | str = "acting",
        max_episode_steps: int | None = None,
    ) -> None:
        self._max_steps = limit_of("max_episode_steps", max_episode_steps)
        self.batch = Batch(num_envs, rules, episode=episode, reward=reward, max_hands=max_hands)
        self.num_envs = self.batch.size
        self.rules = self.batch.rules
        self.render_mode = render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = observation_space()
        self.single_action_space = action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._forfeits = forfeits(illegal)
        self._forfeit_warning = ForfeitWarning()
        self._camera = Camera(self.rules, render_mode, render_seat)
        self._seating = Seating(self.rules, self.num_envs, seat, partner, opponents)
        self._seat = self._seating.home.copy()  # The learner's seat to act or, once over, the last that was.
        self._over = np.zeros(self.num_envs, np.bool_)
        self._forfeited = np.zeros(self.num_envs, np.bool_)
        self._steps = np.zeros(self.num_envs, np.int64)
        self._needs_reset = True

    @property
    def partner(self) -> tuple[AgentLike, ...]:
        """The learner's partner at each table. To set it is to call `set_attr`."""
        return tuple(self._seating.given["partner"])

    @partner.setter
    def partner(self, values: Any) -> None:
        self.set_attr("partner", values)

    @property
    def opponents(self) -> tuple[Opponents, ...]:
        """The learner's opponents at each table. To set them is to call `set_attr`."""
        return tuple(self._seating.given["opponents"])

    @opponents.setter
    def opponents(self, values: Any) -> None:
        self.set_attr("opponents", values)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Infos]:
        """Start an episode at every table, or at those of `options["reset_mask"]`, from any `options["deal"]`.

        With a seed for each table, each is dealt as `Game(seed=seed)` is, or with None carries on. Under a mask, a seed
        fixes the deals and seats at the chosen tables alone. The agents carry on, as the other tables share them.
        """
        options = options or {}
        where = self._tables_to_reset(options)
        deal = options.get("deal")
        if deal is not None:
            lay_deal(self.batch.game(0).table, self.rules, deal)  # On a copy, to refuse it before any change.

        if isinstance(seed, Sequence | np.ndarray):
            self._restart_from_seeds(where, list(seed))
        else:
            self._restart_from_seed(where, seed)
        self._needs_reset = True  # Until the learner's turn, in case another agent fails first.
        if deal is not None:
            for table in where:
                lay_deal(self.batch.tables[table], self.rules, deal)
        return self._play_to_learner()

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Infos]:
        """Make the learner's move at each table, and play on to its next turn."""
        if self._needs_reset:
            raise ResetNeeded(NEEDS_RESET)
        if self.autoreset_mode is AutoresetMode.DISABLED and self._over.any():
            raise ResetNeeded(f"table {self._over.argmax()} has finished: reset it with options['reset_mask']")
        self._move(as_actions(actions, self.num_envs))
        self._needs_reset = True  # As in `reset`.
        self._steps += 1
        self._restart(np.flatnonzero(self._over))

        # No hand ends without a call or a card from every seat, so a step finishes one hand at most.
        self._seating.play(self.batch.tables)
        self._seating.end_hands(self.batch.tables)
        rewards = np.empty(self.num_envs)
        outcomes = np.empty(self.num_envs, np.int64)
        settle(self.batch.tables, self._seat, self._forfeited, self.batch.episode, rewards, outcomes)
        terminated = outcomes == TERMINATED
        truncated = (outcomes == TRUNCATED) | (self._steps >= self._max_steps)
        self._over = terminated | truncated

        final: Infos = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._over.any():
            ended = np.flatnonzero(self._over)
            final = self._final(ended)
            self._restart(ended)
        observation, infos = self._play_to_learner()
        return observation, rewards, terminated, truncated, infos | final

    def action_masks(self) -> NDArray[np.int8]:
        """Give the learner's mask at each table, as a fresh array."""
        if self._needs_reset:
            raise ResetNeeded(NEEDS_RESET)
        return self._masks.copy()

    def render(self) -> tuple[Any, ...]:
        """Draw each table as `render_mode` and `render_seat` ask."""
        return tuple(self._camera.shoot(self.batch.game(table), seat) for table, seat in enumerate(self._seat.tolist()))

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """Answer for each table, as if it were an environment of its own.

        `name` is `action_masks`, `render`, `state`, `game`, `partner`, `opponents`, or an attribute that all share.
        """
        if name in ("action_masks", "render"):
            return tuple(getattr(self, name)(*arguments, **keywords))
        if name in ROLES:
            return getattr(self, name)
        if name == "state":
            return tuple(self.batch.state)
        if name == "game":
            return tuple(self.batch.game(table) for table in range(self.num_envs))
        shared = getattr(self, f"single_{name}" if name in ("observation_space", "action_space") else name)
        if callable(shared):
            raise AttributeError(f"the tables are not separate environments, so {name} cannot be called on each")
        return (shared,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Give an attribute for each table, as `call` does."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Seat another `partner` or other `opponents`, from each table's next episode. No other name can be set.

        As in Gymnasium, a list or a tuple has a value for each table, and anything else is for them all.
        """
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(
                f"a list or a tuple needs a value for each of the {self.num_envs} tables, not {len(values)}:"
                f" for one pair of opponents at them all, give [(left, right)] * {self.num_envs}"
            )
        self.reseat(name, dict(enumerate(values)))

    def reseat(self, role: str, by_table: Mapping[int, Any]) -> None:
        """Do as `set_attr` does at some tables only, which are given by number."""
        self._seating.change(role, by_table)

    def _tables_to_reset(self, options: dict[str, Any]) -> Indices:
        chosen = np.asarray(options.get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {chosen.dtype}{list(chosen.shape)}")
        if self._needs_reset and not chosen.all():
            raise ValueError("the first reset, or one after an agent's fault, must take in every table")
        return np.flatnonzero(chosen)

    def _restart_from_seed(self, where: Indices, seed: int | None) -> None:
        is_everywhere = len(where) == self.num_envs
        seed_of_deals = self._seed_of_deals(seed) if is_everywhere else seed
        if seed_of_deals is None:
            self._restart(where)
        elif is_everywhere:
            self.batch.reset(seed_of_deals)
            self._seed_the_others(seed)
        else:
            self.batch.tables[where] = Batch(self.num_envs, self.rules, seed_of_deals).tables[where]
            self._sit_down(where, np.random.default_rng(seed_of_deals))

    def _restart_from_seeds(self, where: Indices, seeds: list[Any]) -> None:
        if len(seeds) != self.num_envs:
            raise ValueError(f"give one seed, or one for each of the {self.num_envs} tables, not {len(seeds)}")
        seeded = [table for table in where if seeds[table] is not None]
        states = np.array([streams(seeds[table])[0] for table in seeded], np.uint64)
        joint_seed = int(np.random.SeedSequence(states.tolist()).generate_state(1)[0]) if seeded else None
        restart_at(self.batch.tables, where)
        self.batch.tables[seeded] = new_tables(self.rules, states)
        if len(where) == self.num_envs:
            self._seed_the_others(joint_seed)
        else:
            self._sit_down(where, np.random.default_rng(joint_seed) if seeded else self.np_random)

    def _seed_the_others(self, seed: int | None) -> None:
        """Seed the agents and the seats, once every table has been dealt."""
        super().reset(seed=None if seed is None else int(seed))
        self._follow_np_random()
        self._seating.seed(self.np_random)
        self._sit_down(np.arange(self.num_envs), self.np_random)

    def _move(self, actions: Indices) -> None:
        """Make the learner's moves, or raise and make none. A table that is over ignores its action."""
        illegal = are_illegal(self.batch.tables, actions) & ~self._over
        malformed = (actions < 0) | (actions >= ACTION_COUNT)
        refused = illegal & malformed if self._forfeits else illegal
        if refused.any():
            table = int(refused.argmax())
            raise self.batch.refusal(table, actions[table])
        moving = np.flatnonzero(~(illegal | self._over))
        batched.apply_at(self.batch.tables, moving, actions[moving])
        self._forfeited = illegal
        if illegal.any():
            self._forfeit_warning.give()

    def _restart(self, where: Indices) -> None:
        if len(where):
            restart_at(self.batch.tables, where)
            self._sit_down(where, self.np_random)

    def _sit_down(self, where: Indices, rng: np.random.Generator) -> None:
        self._seating.sit_down(rng, where)
        self._over[where] = False
        self._forfeited[where] = False
        self._steps[where] = 0

    def _play_to_learner(self) -> tuple[Observation, Infos]:
        self._seating.play(self.batch.tables)
        to_act = self.batch.tables["to_act"]
        self._seat = np.where(to_act == NOBODY, self._seat, to_act)
        observation = self._observe(np.arange(self.num_envs))
        self._masks = observation["action_mask"].copy()
        self._needs_reset = False
        if self.render_mode == "human":
            self.render()
        return observation, self._infos(self._masks.copy(), np.ones(self.num_envs, np.bool_))

    def _observe(self, where: Indices) -> Observation:
        observations = np.empty((len(where), OBSERVATION_SIZE), np.int8)
        masks = np.empty((len(where), ACTION_COUNT), np.int8)
        observe_at(self.batch.tables, where, self._seat, observations, masks)
        masks[self._forfeited[where]] = 0
        return {"observation": observations, "action_mask": masks}

    def _infos(self, masks: NDArray[np.int8], present: Flags) -> Infos:
        """Make the infos in Gymnasium's form: beside each key, `_key` says which tables have it."""
        tables = self.batch.tables
        infos = {
            "hand_number": tables["hand_number"].astype(np.int64),
            "score": tables["scores"][np.arange(self.num_envs), self._seat % self.rules.sides].astype(np.int64),
            "forfeit": self._forfeited.copy(),
            "seat": self._seat.copy(),
            "action_mask": masks,
        }
        return infos | {f"_{key}": present.copy() for key in infos}

    def _final(self, ended: Indices) -> Infos:
        """Keep the last observation and info of the tables that are about to reset."""
        last = self._observe(ended)
        final_obs = np.full(self.num_envs, None, object)
        final_obs[ended] = [
            {"observation": observation, "action_mask": mask}
            for observation, mask in zip(last["observation"], last["action_mask"], strict=True)
        ]
        final = {"final_obs": final_obs, "final_info": self._infos(np.zeros_like(self._masks), self._over)}
        return final | {f"_{key}": self._over.copy() for key in final}


if episode_statistics.MISCOUNTS:
    episode_statistics.correct_for(FiveHundredVectorEnv)
