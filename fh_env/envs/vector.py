"""The Gymnasium vector environment: a learner at each table of a `Batch`, and the other agents batched."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import gymnasium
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
from fh_env.core.episode import DEFAULT_MAX_HANDS, TERMINATED, TRUNCATED
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.learner import are_illegal, observe_at, restart_at, settle
from fh_env.core.table import NOBODY
from fh_env.deals import lay_deal, new_tables
from fh_env.envs.base import NEEDS_RESET, ForfeitWarning, forfeits
from fh_env.envs.camera import METADATA, Camera
from fh_env.envs.seating import Seating
from fh_env.envs.seeding import FollowsNpRandom
from fh_env.envs.spaces import Observation, action_space, observation_space
from fh_env.rules import RulesLike

Infos = dict[str, Any]

_MISCOUNTS_SAME_STEP = tuple(map(int, gymnasium.__version__.split(".")[:2])) < (1, 4)


class FiveHundredVectorEnv(VectorEnv[Observation, Any, NDArray[Any]], FollowsNpRandom):
    """`FiveHundredEnv` at `num_envs` tables.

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
        opponents: AgentLike | Sequence[AgentLike] = "club",
        seat: int | str = 0,
        reward: str | None = None,
        max_hands: int = DEFAULT_MAX_HANDS,
        illegal: str = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        render_mode: str | None = None,
        render_seat: int | str = "acting",
        max_episode_steps: int | None = None,
    ) -> None:
        if max_episode_steps is not None and not (isinstance(max_episode_steps, Integral) and max_episode_steps > 0):
            raise ValueError(f"max_episode_steps must be a positive whole number, not {max_episode_steps!r}")
        self.batch = Batch(num_envs, rules, episode=episode, reward=reward, max_hands=max_hands)
        self.num_envs, self.rules, self.render_mode = self.batch.size, self.batch.rules, render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = observation_space(), action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._forfeits, self._forfeit_warning = forfeits(illegal), ForfeitWarning()
        self._camera = Camera(self.rules, render_mode, render_seat)
        self._seating = Seating(self.rules, self.num_envs, seat, partner, opponents)
        self._seat = self._seating.home.copy()  # The learner's seat to act or, once over, the last that was.
        self._over, self._forfeited = np.zeros((2, self.num_envs), np.bool_)
        self._steps, self._max_steps = np.zeros(self.num_envs, np.int64), max_episode_steps or np.inf
        self._needs_reset = True
        if _MISCOUNTS_SAME_STEP and self.autoreset_mode is AutoresetMode.SAME_STEP:
            gymnasium.logger.warn(
                "before Gymnasium 1.4, RecordEpisodeStatistics gets lengths and returns wrong under SAME_STEP, our"
                " default. To use that wrapper, pass autoreset_mode='NextStep', or upgrade."
            )

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Infos]:
        """`options["reset_mask"]` chooses the tables, and `options["deal"]` sets the first hand at each.

        With a seed for each table, each is dealt as `Game(seed=seed)` is, or with None carries on.
        """
        options = options or {}
        chosen = np.asarray(options.get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {chosen.dtype}{list(chosen.shape)}")
        if not chosen.all() and (seed is not None or self._needs_reset):
            raise ValueError("a first reset, or one with a seed, must take in every table")
        if (deal := options.get("deal")) is not None:
            lay_deal(self.batch.game(0).table, self.rules, deal)  # On a copy, to refuse it before any change.

        if isinstance(seed, Sequence | np.ndarray):
            self._seed_each(list(seed))
        elif (seed_of_deals := self._seed_of_deals(seed) if chosen.all() else None) is None:
            self._restart(np.flatnonzero(chosen))
        else:
            self.batch.reset(seed_of_deals)
            self._seed_the_others(seed)
        self._needs_reset = True  # Until the learner's turn, in case another agent fails first.
        if deal is not None:
            for index in np.flatnonzero(chosen):
                lay_deal(self.batch.tables[index], self.rules, deal)
        return self._play_to_learner()

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Infos]:
        if self._needs_reset:
            raise ResetNeeded(NEEDS_RESET)
        if self.autoreset_mode is AutoresetMode.DISABLED and self._over.any():
            raise ResetNeeded(f"table {self._over.argmax()} has finished: reset it with options['reset_mask']")
        self._move(as_actions(actions, self.num_envs))
        self._needs_reset = True
        self._steps += 1
        self._restart(np.flatnonzero(self._over))

        # No hand ends without a call or a card from every seat, so a step finishes one hand at most.
        self._seating.play(self.batch.tables)
        rewards, outcomes = np.empty(self.num_envs), np.empty(self.num_envs, np.int64)
        settle(self.batch.tables, self._seat, self._forfeited, self.batch.episode, rewards, outcomes)
        terminated, truncated = outcomes == TERMINATED, (outcomes == TRUNCATED) | (self._steps >= self._max_steps)
        self._over = terminated | truncated

        final: Infos = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and len(ended := np.flatnonzero(self._over)):
            final = self._final(ended)
            self._restart(ended)
        observation, infos = self._play_to_learner()
        return observation, rewards, terminated, truncated, infos | final

    def action_masks(self) -> NDArray[np.int8]:
        if self._needs_reset:
            raise ResetNeeded(NEEDS_RESET)
        return self._masks.copy()

    def render(self) -> tuple[Any, ...]:
        return tuple(self._camera.shoot(self.batch.game(n), seat) for n, seat in enumerate(self._seat.tolist()))

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """As if on each table's own environment: `action_masks`, `render`, `state`, `game`, or a shared attribute."""
        if name in ("action_masks", "render"):
            return tuple(getattr(self, name)(*arguments, **keywords))
        if name in ("state", "game"):
            return tuple(self.batch.state if name == "state" else map(self.batch.game, range(self.num_envs)))
        shared = getattr(self, f"single_{name}" if name in ("observation_space", "action_space") else name)
        if callable(shared):
            raise AttributeError(f"the tables are not separate environments, so {name} cannot be called on each")
        return (shared,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def _seed_each(self, seeds: list[Any]) -> None:
        if len(seeds) != self.num_envs:
            raise ValueError(f"give one seed, or one for each of the {self.num_envs} tables, not {len(seeds)}")
        given = [n for n, seed in enumerate(seeds) if seed is not None]
        states = np.array([streams(seeds[n])[0] for n in given], np.uint64)
        self.batch.reset()
        self.batch.tables[given] = new_tables(self.rules, states)
        self._seed_the_others(int(np.random.SeedSequence(states.tolist()).generate_state(1)[0]) if given else None)

    def _seed_the_others(self, seed: int | None) -> None:
        """The agents and the seats, once every table has been dealt."""
        super().reset(seed=None if seed is None else int(seed))
        self._follow_np_random()
        self._seating.seed(self.np_random)
        self._sit_down(np.arange(self.num_envs))

    def _move(self, actions: Indices) -> None:
        """Make the learner's moves, or raise and make none. A table that is over ignores its action."""
        illegal = are_illegal(self.batch.tables, actions) & ~self._over
        refused = illegal & ((actions < 0) | (actions >= ACTION_COUNT)) if self._forfeits else illegal
        if refused.any():
            raise self.batch.refusal(int(refused.argmax()), actions[refused.argmax()])
        moving = np.flatnonzero(~(illegal | self._over))
        batched.apply_at(self.batch.tables, moving, actions[moving])
        self._forfeited = illegal
        if illegal.any():
            self._forfeit_warning.give()

    def _restart(self, where: Indices) -> None:
        if len(where):
            restart_at(self.batch.tables, where)
            self._sit_down(where)

    def _sit_down(self, where: Indices) -> None:
        self._seating.draw_seats(self.np_random, where)
        self._over[where] = self._forfeited[where] = self._steps[where] = False

    def _play_to_learner(self) -> tuple[Observation, Infos]:
        self._seating.play(self.batch.tables)
        to_act = self.batch.tables["to_act"]
        self._seat = np.where(to_act == NOBODY, self._seat, to_act)
        observation = self._observe(np.arange(self.num_envs))
        self._masks, self._needs_reset = observation["action_mask"].copy(), False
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
        """Gymnasium's form: beside each key, `_key` says which tables have it."""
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
        last = self._observe(ended)
        final_obs = np.full(self.num_envs, None, object)
        final_obs[ended] = [
            {"observation": observation, "action_mask": mask}
            for observation, mask in zip(last["observation"], last["action_mask"], strict=True)
        ]
        final = {"final_obs": final_obs, "final_info": self._infos(np.zeros_like(self._masks), self._over)}
        return final | {f"_{key}": self._over.copy() for key in final}
