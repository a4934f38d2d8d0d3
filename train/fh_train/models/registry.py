"""Finding the class of a model, and of its settings, from `module:Class`."""

from typing import Any

from fh_agents.registry import import_users
from fh_env import AgentError
from fh_train.errors import ModelError
from fh_train.settings import NetworkSettings, Settings


def model_maker(spec: str) -> Any:
    """Import the class of a user's model, or the function that makes one."""
    try:
        return import_users(spec)
    except AgentError as error:
        raise ModelError(str(error)) from error


def model_settings_of(spec: str) -> type[Settings]:
    """The class of a model's settings. An empty `spec` stands for the built-in network, and needs no torch."""
    if not spec:
        return NetworkSettings
    kind = getattr(model_maker(spec), "Settings", Settings)
    if not (isinstance(kind, type) and issubclass(kind, Settings)):
        raise ModelError(f"the Settings of {spec} must be a subclass of fh_train.Settings")
    return kind
