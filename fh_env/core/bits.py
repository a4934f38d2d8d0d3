"""Bitboards: a set of cards, bids or seats is the bits of one non-negative integer."""

from fh_env.core.native.instructions import as_instruction
from fh_env.core.native.jit import kernel
from fh_env.core.native.packing import deposit


def members(bits: int) -> list[int]:
    """Return the members of a set in ascending order. Kernels cannot call this."""
    bits = int(bits)
    return [index for index in range(bits.bit_length()) if bits >> index & 1]


@as_instruction
def count(bits: int) -> int:
    """Return how many members a set has."""
    return int(bits).bit_count()


@as_instruction
def lowest(bits: int) -> int:
    """Return the smallest member of a set that is not empty."""
    return highest(bits & -bits)


@as_instruction
def highest(bits: int) -> int:
    """Return the largest member of a set, or -1 if it is empty."""
    return int(bits).bit_length() - 1


@kernel
def has(bits: int, member: int) -> bool:
    """Whether a set holds a member."""
    return bits >> member & 1 != 0


@kernel
def nth(bits: int, n: int) -> int:
    """Return the member of a set that has `n` smaller ones."""
    return lowest(deposit(1 << n, bits))
