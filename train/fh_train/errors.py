"""The trainer's errors."""

from fh_env import FhError


class ConfigError(FhError, ValueError):
    """A setting or a recipe cannot be used."""


class RunError(FhError):
    """A run's folder or checkpoint cannot be used."""


class TrainingError(FhError):
    """Training has gone wrong, and going on would only waste time."""


class ModelError(FhError):
    """A model breaks the contract, or cannot be exported."""
