"""Five Hundred, the Australian trick-taking game, as a reinforcement-learning environment."""

from typing import TYPE_CHECKING

from fh_env.envs import registration
from fh_env.errors import (
    AgentError,
    AgentWarning,
    DealError,
    FhError,
    IllegalMoveError,
    MalformedMoveError,
    RecordWarning,
    RulesError,
)
from fh_env.support.lazy import import_on_demand

if TYPE_CHECKING:
    from fh_env.agent import Agent
    from fh_env.batch import Batch
    from fh_env.core.arrays import STATE_SIZE
    from fh_env.core.history import HISTORY_SHAPE, HISTORY_TOKENS
    from fh_env.core.layout import OBSERVATION_SIZE, OBSERVATION_VERSION, decode
    from fh_env.core.options import RULES_FEATURES
    from fh_env.envs.aec import env
    from fh_env.envs.parallel import parallel_env
    from fh_env.envs.wrappers import for_rllib, for_tianshou
    from fh_env.game import Game, View
    from fh_env.notation.names import ACTIONS
    from fh_env.position import Move, Phase, Trick
    from fh_env.rules import PRESETS, Rules
    from fh_env.views import Views

__version__ = "0.2.0"

__all__ = [
    "ACTIONS",
    "HISTORY_SHAPE",
    "HISTORY_TOKENS",
    "OBSERVATION_SIZE",
    "OBSERVATION_VERSION",
    "PRESETS",
    "RULES_FEATURES",
    "STATE_SIZE",
    "Agent",
    "AgentError",
    "AgentWarning",
    "Batch",
    "DealError",
    "FhError",
    "Game",
    "IllegalMoveError",
    "MalformedMoveError",
    "Move",
    "Phase",
    "RecordWarning",
    "Rules",
    "RulesError",
    "Trick",
    "View",
    "Views",
    "decode",
    "env",
    "for_rllib",
    "for_tianshou",
    "parallel_env",
]


import_on_demand(
    __name__,
    {
        "fh_env.agent": ["Agent"],
        "fh_env.batch": ["Batch"],
        "fh_env.core.arrays": ["STATE_SIZE"],
        "fh_env.core.history": ["HISTORY_SHAPE", "HISTORY_TOKENS"],
        "fh_env.core.layout": ["OBSERVATION_SIZE", "OBSERVATION_VERSION", "decode"],
        "fh_env.core.options": ["RULES_FEATURES"],
        "fh_env.envs.aec": ["env"],
        "fh_env.envs.parallel": ["parallel_env"],
        "fh_env.envs.wrappers": ["for_rllib", "for_tianshou"],
        "fh_env.game": ["Game", "View"],
        "fh_env.notation.names": ["ACTIONS"],
        "fh_env.position": ["Move", "Phase", "Trick"],
        "fh_env.rules": ["PRESETS", "Rules"],
        "fh_env.views": ["Views"],
    },
)

registration.register()
