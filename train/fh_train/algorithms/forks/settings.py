"""The settings of forked hands."""

from typing import Annotated, Literal

from pydantic import Field

from fh_train.settings import AnyCase, ClippedSettings


class ForksSettings(ClippedSettings):
    """What `algorithm = "forks"` adds to a stage's settings."""

    branching: float = Field(default=2.0, ge=0.01, le=10)
    """Scales the chance of trying another move where the policy is in doubt."""
    exploration: float = Field(default=1.5, ge=1, le=10)
    """How much flatter than the policy the other moves are drawn."""
    focus: Annotated[Literal["all", "tricks", "miseres"], AnyCase] = "all"
    """Learn from all decisions, or only from card play in tricks or in miseres."""
    defences: float = Field(default=0.0, ge=0, le=100)
    """Extra deals for each hand, which are played only if the teacher bids an open misère that can be set."""
    transpositions: bool = True
    """Stop a line that meets another. This doubles the speed, but a card earns nothing for what it shows."""

    @property
    def needs_misere(self) -> bool:
        """Whether the focus is on misères."""
        return self.focus == "miseres"
