"""The settings of Deep Monte Carlo."""

from pydantic import Field

from fh_train.settings import Share, StageSettings


class DeepMonteCarloSettings(StageSettings):
    """What `algorithm = "dmc"` adds to a stage's settings."""

    CONTINUING = StageSettings.CONTINUING | {"learning_rate": 3e-5, "epsilon": 0.1}

    epsilon: Share = 0.5
    """The share of moves that are drawn at random, where the rest are the best."""
    exploration: float = Field(default=1.5, ge=1, le=10)
    """How much flatter than the policy the other moves are drawn."""
