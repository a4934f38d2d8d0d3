"""A bot's weights: tables written as text, so that they can be read down and across, and one record for kernels."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fh_env.core.native.unboxing import unbox_quickly

WeightsRecord: TypeAlias = Any  # A field for each table, which is an array of its columns.
Column: TypeAlias = Any  # A record with a field for each row, or an array where the rows are numbered.


class Cell(NamedTuple):
    """Where one weight stands."""

    table: str
    column: str
    row: str


class _Grid(NamedTuple):
    columns: list[str]
    rows: list[str]


class Weights:
    """Some named tables of whole numbers. In each, the first line names the columns, and a dot is 0.

    `values` holds every weight, column after column. `record` is the same memory, as kernels read it.
    """

    def __init__(self, **tables: str) -> None:
        self._grids = {}
        numbers = []
        for name, text in tables.items():
            headings, *lines = [line.split() for line in text.strip().splitlines()]
            labels, *columns = zip(*lines, strict=True)
            self._grids[name] = _Grid(headings, list(labels))
            numbers += [0 if cell == "." else int(cell) for column in columns for cell in column]
        self.values = np.array(numbers, np.int32)
        fields = [(name, _type_of(grid)) for name, grid in self._grids.items()]
        self.record = self.values.view(np.dtype(fields, align=True))[0]
        unbox_quickly(self.record.dtype)

    def __repr__(self) -> str:
        tables = "".join(f'    {name}="""\n{text}    """,\n' for name, text in self._texts().items())
        return f"Weights(\n{tables})"

    def cells(self) -> list[Cell]:
        """List where each of `values` stands."""
        return [
            Cell(name, column, row)
            for name, grid in self._grids.items()
            for column in grid.columns
            for row in grid.rows
        ]

    def replaced(self, values: NDArray[Any]) -> "Weights":
        """Return the same tables with other values, which are rounded."""
        weights = Weights(**self._texts())
        weights.values[:] = np.rint(values)
        return weights

    def _texts(self) -> dict[str, str]:
        written = {cell: str(value or ".") for cell, value in zip(self.cells(), self.values.tolist(), strict=True)}
        texts = {}
        for name, grid in self._grids.items():
            lines = [["", *grid.columns]]
            for row in grid.rows:
                lines.append([row, *(written[Cell(name, column, row)] for column in grid.columns)])
            texts[name] = _aligned(lines)
        return texts


def _type_of(grid: _Grid) -> np.dtype[Any]:
    if grid.rows[0].isdigit():
        return np.dtype((np.int32, (len(grid.columns), len(grid.rows))))
    column = [(row, np.int32) for row in grid.rows]
    return np.dtype((column, (len(grid.columns),)))


def _aligned(lines: list[list[str]]) -> str:
    label_width, *widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    text = ""
    for label, *cells in lines:
        numbers = "".join(cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True))
        text += f"        {label:{label_width}}{numbers}\n"
    return text
