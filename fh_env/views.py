"""Many seats' views at once, as arrays."""

import functools
from collections.abc import Iterator
from typing import overload

import numpy as np
from numpy.typing import NDArray

from fh_env.core.arrays import as_tables, histories_of, observations_of
from fh_env.core.table import Tables
from fh_env.game import View
from fh_env.position import copy_table
from fh_env.rules import Rules


class Views:
    """Many views under the same rules, each of the seat to act, for an agent's `act_batch`."""

    def __init__(self, rules: Rules, tables: Tables) -> None:
        self.rules = rules
        self.tables = tables

    @classmethod
    def of(cls, view: View) -> "Views":
        """Make a batch of one view."""
        return cls(view.rules, as_tables(view.table))

    def __len__(self) -> int:
        return len(self.tables)

    @overload
    def __getitem__(self, index: int) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> "Views": ...
    def __getitem__(self, index: int | slice) -> "View | Views":
        if isinstance(index, slice):
            return Views(self.rules, self.tables[index].copy())
        return View(self.rules, copy_table(self.tables[index]))

    def __iter__(self) -> Iterator[View]:
        return (self[index] for index in range(len(self)))

    @property
    def observation(self) -> NDArray[np.int8]:
        """The observations, a row for each view. They are built when first asked for, and then kept."""
        return self._arrays[0]

    @property
    def action_mask(self) -> NDArray[np.int8]:
        """The action masks, a row for each view. They are built when first asked for, and then kept."""
        return self._arrays[1]

    @functools.cached_property
    def history(self) -> NDArray[np.int8]:
        """Each view's moves in order, as an array of `HISTORY_SHAPE`. They are built when first asked for."""
        return histories_of(self.tables, self.tables["viewer"])

    @functools.cached_property
    def _arrays(self) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        return observations_of(self.tables, self.tables["viewer"])
