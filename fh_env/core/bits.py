"""Bitboards: a set of cards, bids or seats is the bits of one non-negative integer."""

from fh_env.core.native.instructions import as_instruction
from fh_env.core.native.jit import kernel
from fh_env.core.native.packing import deposit


def members(bits: int) -> list[int]:
    """The members in ascending order. For Python callers only."""
    bits = int(bits)
    return [index for index in range(bits.bit_length()) if bits >> index & 1]


@as_instruction("population count")
def count(bits: int) -> int:
    return int(bits).bit_count()


@as_instruction("lowest set bit")
def lowest(bits: int) -> int:
    """The smallest member of a set that is not empty."""
    return highest(bits & -bits)


@as_instruction("highest set bit")
def highest(bits: int) -> int:
    """The largest member, or -1 for the empty set."""
    return int(bits).bit_length() - 1


@kernel
def has(bits: int, member: int) -> bool:
    return bits >> member & 1 != 0


@kernel
def nth(bits: int, n: int) -> int:
    """The member with `n` smaller ones."""
    return lowest(deposit(1 << n, bits))
