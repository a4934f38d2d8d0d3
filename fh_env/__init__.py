"""Five Hundred, the Australian trick-taking game, as a reinforcement-learning environment."""

from fh_env import registration
from fh_env.aec import env
from fh_env.agent import Agent
from fh_env.batch import Batch
from fh_env.core.layout import OBSERVATION_SIZE, OBSERVATION_VERSION, decode
from fh_env.errors import AgentError, DealError, FhError, IllegalMoveError, MalformedMoveError, RulesError
from fh_env.game import Game
from fh_env.notation import ACTIONS
from fh_env.parallel import parallel_env
from fh_env.position import Move, Phase, Trick
from fh_env.rules import PRESETS, Rules
from fh_env.view import View, Views
from fh_env.wrappers import for_rllib

__version__ = "0.1.0"

__all__ = [
    "ACTIONS",
    "OBSERVATION_SIZE",
    "OBSERVATION_VERSION",
    "PRESETS",
    "Agent",
    "AgentError",
    "Batch",
    "DealError",
    "FhError",
    "Game",
    "IllegalMoveError",
    "MalformedMoveError",
    "Move",
    "Phase",
    "Rules",
    "RulesError",
    "Trick",
    "View",
    "Views",
    "decode",
    "env",
    "for_rllib",
    "parallel_env",
]

registration.register()
