"""The settings of the algorithm that trains the auction alone."""

from pydantic import Field

from fh_train.settings import ClippedSettings


class AuctionSettings(ClippedSettings):
    """What `algorithm = "auction"` adds to a stage's settings."""

    CONTINUING = ClippedSettings.CONTINUING | {"forced": 0.0, "temperature": 4.0, "final_temperature": 2.0}

    branching: float = Field(default=1.2, ge=0.01, le=10)
    """Scales the chance of trying another move where the policy is in doubt."""
    exploration: float = Field(default=3.0, ge=1, le=10)
    """How much flatter than the policy the other moves are drawn."""
    warm_up: int = Field(default=200_000, ge=0)
    """The fewest hands of coaching, in which only the outcome model learns. A shorter run does not shorten it."""
