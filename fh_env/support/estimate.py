"""A measured figure with its 95% interval."""

import math
from typing import NamedTuple, Self

_NOTHING_MEASURED = "–"


class Estimate(NamedTuple):
    """A figure and its 95% interval, which prints as "+48.6 ± 2.3".

    With nothing to go on, `mean` is NaN and the interval is endless.
    """

    mean: float
    low: float
    high: float

    @classmethod
    def around(cls, mean: float, error: float) -> Self:
        """Make the estimate whose interval reaches `error` to each side of `mean`."""
        return cls(mean, mean - error, mean + error)

    @property
    def error(self) -> float:
        """The error is half the width of the interval."""
        return (self.high - self.low) / 2

    def excludes(self, value: float) -> bool:
        """Tell whether `value` lies outside the interval."""
        return value < self.low or value > self.high

    def taken_from(self, whole: float) -> Self:
        """Subtract this estimate from `whole`, as one does to see a result from the other side."""
        return type(self)(whole - self.mean, whole - self.high, whole - self.low)

    def to_dict(self) -> dict[str, float | None]:
        """Return the figures for JSON, with None in place of NaN or infinity."""
        figures = {"mean": self.mean, "error": self.error, "low": self.low, "high": self.high}
        return {name: figure if math.isfinite(figure) else None for name, figure in figures.items()}

    def to_text(self, decimals: int) -> str:
        """Write the mean and the error with so many decimal places."""
        if math.isnan(self.mean):
            return _NOTHING_MEASURED
        error = f"{self.error:.{decimals}f}" if math.isfinite(self.error) else "?"
        return f"{self.mean:+z.{decimals}f} ± {error}"

    def __str__(self) -> str:
        # One decimal place would round a small figure, such as a difference of two rates, to nothing.
        if 1e-6 < self.error < 0.5:
            return self.to_text(1 - math.floor(math.log10(self.error)))
        return self.to_text(1)


class Share(Estimate):
    """An estimate of a rate from 0 to 1, which prints as "80.0% (75.1 to 84.2)", since its interval is lopsided."""

    __slots__ = ()

    def to_text(self, decimals: int) -> str:
        """Write the percentage and both ends of its interval with so many decimal places."""
        if math.isnan(self.mean):
            return _NOTHING_MEASURED
        return f"{self.mean:.{decimals}%} ({100 * self.low:.{decimals}f} to {100 * self.high:.{decimals}f})"

    def __str__(self) -> str:
        return self.to_text(1)


UNKNOWN = Estimate(math.nan, -math.inf, math.inf)
