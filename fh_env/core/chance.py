"""Random numbers whose whole state is one array element (the SplitMix64 generator)."""

import numpy as np

from fh_env.core.bits import count, nth
from fh_env.core.native.jit import kernel
from fh_env.core.table import Rng

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_MIX = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def streams(seed: int | np.random.SeedSequence | None, n: int = 1) -> Rng:
    """Return `n` independent random states. The first ones do not depend on `n`, and None seeds from the system."""
    if isinstance(seed, bool) or not (isinstance(seed, int | np.integer | np.random.SeedSequence | None)):
        raise TypeError(f"a seed is a whole number, not {seed!r}")
    if not isinstance(seed, np.random.SeedSequence):
        if seed is not None and seed < 0:
            raise ValueError(f"a seed cannot be negative, as {seed} is")
        seed = np.random.SeedSequence(seed)
    return np.asarray(seed.generate_state(n, np.uint64), np.uint64)


@kernel
def draw(rng: Rng) -> np.uint64:
    """Advance a random state, and return 64 random bits."""
    rng[0] += _STRIDE
    mixed: np.uint64 = rng[0]
    mixed = (mixed ^ mixed >> np.uint64(30)) * _MIX[0]
    mixed = (mixed ^ mixed >> np.uint64(27)) * _MIX[1]
    return mixed ^ mixed >> np.uint64(31)


@kernel
def uniform(rng: Rng) -> float:
    """Return a random number that is at least 0 and below 1."""
    return float(np.int64(draw(rng) >> np.uint64(11))) / 2.0**53


@kernel
def below(rng: Rng, n: int) -> int:
    """Return a random whole number that is at least 0 and below `n`."""
    return int(uniform(rng) * n)


@kernel
def pick(rng: Rng, bits: int) -> int:
    """Return a random member of a set that is not empty."""
    return nth(bits, below(rng, count(bits)))


@kernel
def pick_many(rng: Rng, bits: int, n: int) -> int:
    """Return a random subset of `n` members of a set."""
    chosen = 0
    size = count(bits)
    while n:
        # Take each member with probability n / size, without a branch to mispredict.
        taken = int(below(rng, size) < n)
        chosen |= bits & -bits & -taken
        bits &= bits - 1
        n -= taken
        size -= 1
    return chosen
