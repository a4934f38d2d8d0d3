"""The ONNX back end: a tier's own graph, which runs any network on any processor."""

import numpy as np
from numpy.typing import NDArray

from fh_agents.networks.layers import Matrix
from fh_agents.networks.tier_file import TierFile
from fh_env.core.arrays import histories_of, observations_of, take
from fh_env.core.batched import Indices
from fh_env.core.table import Tables


class OnnxBackend:
    """A tier's file, run by ONNX Runtime."""

    def __init__(self, file: TierFile) -> None:
        self.file = file

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """Return `[n, action]` logits for the seat to act at each chosen table, with minus infinity where illegal."""
        return self.file.logits(*self._inputs(take(tables, where)))

    def beliefs(self, tables: Tables, where: Indices) -> Matrix:
        """Return the file's `beliefs` for the seat to act at each chosen table. Not every file has them."""
        return self.file.beliefs(*self._inputs(take(tables, where)))

    def _inputs(self, tables: Tables) -> list[NDArray[np.int8]]:
        inputs = list(observations_of(tables, tables["to_act"]))
        if "history" in self.file.inputs:
            inputs.append(histories_of(tables, tables["to_act"]))
        return inputs
