"""Speeds that were measured in one run, and the ratios between them."""

from typing import NamedTuple


class Speeds(NamedTuple):
    """These are the speeds of some loops, and the peers that each is to be compared with."""

    rates: dict[str, float]
    """Decisions a second, by the name of the loop."""
    compared_with: dict[str, tuple[str, ...]]
    """For a loop of ours, the names of its peers. One that has no rate is not installed."""

    @property
    def ratios(self) -> dict[str, dict[str, float]]:
        """`ratios[name][peer]` is how many times as fast a loop is as each of its peers that is installed."""
        return {
            name: {peer: self.rates[name] / self.rates[peer] for peer in peers if peer in self.rates}
            for name, peers in self.compared_with.items()
        }

    @property
    def missing(self) -> list[str]:
        """The missing peers are those that have no rate, in alphabetical order."""
        return sorted({peer for peers in self.compared_with.values() for peer in peers if peer not in self.rates})

    def joined_with(self, other: "Speeds") -> "Speeds":
        """Return these speeds, followed by the others."""
        return Speeds(self.rates | other.rates, self.compared_with | other.compared_with)
