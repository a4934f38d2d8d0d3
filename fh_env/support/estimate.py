"""A measured figure with its 95% interval."""

import math
from typing import NamedTuple


class Estimate(NamedTuple):
    """A figure and its 95% interval. With nothing to go on, `mean` is NaN and the interval is endless."""

    mean: float
    low: float
    high: float

    @classmethod
    def around(cls, mean: float, error: float) -> "Estimate":
        return cls(mean, mean - error, mean + error)

    @property
    def error(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    def excludes(self, value: float) -> bool:
        return value < self.low or value > self.high

    def taken_from(self, whole: float) -> "Estimate":
        return Estimate(whole - self.mean, whole - self.high, whole - self.low)

    def to_dict(self) -> dict[str, float | None]:
        """For JSON, which has no NaN or infinity."""
        figures = {"mean": self.mean, "error": self.error, "low": self.low, "high": self.high}
        return {name: figure if math.isfinite(figure) else None for name, figure in figures.items()}

    def __str__(self) -> str:
        return f"{self.mean:+.1f} ± {self.error:.1f}"


UNKNOWN = Estimate(math.nan, -math.inf, math.inf)
