"""The defaults and limits of what can be asked for, and the check that holds a number to them."""

import numpy as np

from fh_eval.errors import ArenaError

DEFAULT_DEALS = 2000
DEFAULT_PAIRS = 500
DEFAULT_SITTINGS = 100
DEFAULT_SITTING_HANDS = 20

MAX_DEALS = 10_000_000
MAX_PAIRS = 1_000_000
MAX_HANDS = 100_000
MAX_SITTING_HANDS = 1000
MAX_WORKERS = 256
MAX_SEED = 2**64 - 1


def whole_number(what: str, value: object, least: int, most: int) -> int:
    """Return `value` if it is a whole number from `least` to `most`. Otherwise raise an error that calls it `what`."""
    if isinstance(value, int | np.integer) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise ArenaError(f"{what} must be a whole number from {least} to {most:,}, not {value!r:.40}")
