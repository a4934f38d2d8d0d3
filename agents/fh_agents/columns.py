"""Tables of weights, written as text so that they can be read down and across."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Weights: TypeAlias = Any  # One column of a table, as a record with a field for each row.


def columns(text: str) -> NDArray[np.void]:
    """A record for each column. The first line names the columns, and a dot is 0."""
    rows = [line.split() for line in text.strip().splitlines()[1:]]
    names, *cells = zip(*rows, strict=True)
    numbers = [tuple(0 if cell == "." else int(cell) for cell in column) for column in cells]
    return np.array(numbers, [(name, np.int32) for name in names])
