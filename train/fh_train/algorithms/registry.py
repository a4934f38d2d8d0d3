"""Finding an algorithm, or just its settings, by name. The settings of a built-in one need no torch."""

from typing import TYPE_CHECKING

from fh_agents.registry import import_users
from fh_train.algorithms.auction.settings import AuctionSettings
from fh_train.algorithms.dmc.settings import DeepMonteCarloSettings
from fh_train.algorithms.forks.settings import ForksSettings
from fh_train.algorithms.ppo.settings import PPOSettings
from fh_train.errors import ConfigError
from fh_train.settings import StageSettings

if TYPE_CHECKING:
    from fh_train.algorithms.base import Algorithm

BUILT_IN_SETTINGS: dict[str, type[StageSettings]] = {
    "forks": ForksSettings,
    "ppo": PPOSettings,
    "dmc": DeepMonteCarloSettings,
    "auction": AuctionSettings,
}
_CLASSES = {
    "forks": "fh_train.algorithms.forks.algorithm:ForkedHands",
    "ppo": "fh_train.algorithms.ppo.algorithm:PPO",
    "dmc": "fh_train.algorithms.dmc.algorithm:DeepMonteCarlo",
    "auction": "fh_train.algorithms.auction.algorithm:Auction",
}


def algorithm_named(name: str) -> "type[Algorithm]":
    """Import a built-in algorithm, or the user's own from `module:Class`."""
    from fh_train.algorithms.base import Algorithm

    found = import_users(_CLASSES.get(name, name))
    if not (isinstance(found, type) and issubclass(found, Algorithm)):
        raise ConfigError(f"{name} is not a subclass of fh_train.Algorithm")
    if not (isinstance(found.Settings, type) and issubclass(found.Settings, StageSettings)):
        raise ConfigError(f"the Settings of {name} must be a subclass of fh_train.StageSettings")
    return found


def settings_of(name: str) -> type[StageSettings]:
    """The class of an algorithm's settings. For the user's own, this imports its module."""
    return BUILT_IN_SETTINGS.get(name) or algorithm_named(name).Settings


def own_settings(name: str) -> set[str]:
    """The names of the settings that an algorithm adds to those of every stage."""
    return settings_of(name).model_fields.keys() - StageSettings.model_fields.keys()
