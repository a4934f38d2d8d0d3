"""The settings of PPO."""

from fh_train.settings import ClippedSettings, Share


class PPOSettings(ClippedSettings):
    """What `algorithm = "ppo"` adds to a stage's settings."""

    CONTINUING = ClippedSettings.CONTINUING | {"learning_rate": 3e-5}

    gae_lambda: Share = 0.7
    """0 trusts the critic's next value, and 1 only the result."""
