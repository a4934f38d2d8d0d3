"""The ONNX back end: a tier's own graph, which runs any network on any processor."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from fh_agents.networks.layers import Matrix
from fh_agents.networks.tier_file import TierFile
from fh_env.core.arrays import histories_of, observations_of, take
from fh_env.core.batched import Indices
from fh_env.core.options import options_of
from fh_env.core.table import Tables


class OnnxBackend:
    """A tier's file, run by ONNX Runtime."""

    def __init__(self, file: TierFile) -> None:
        self.file = file

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """Return `[n, action]` logits for the seat to act at each chosen table, with minus infinity where illegal."""
        return self.file.logits(inputs_of(take(tables, where), self.file.inputs))

    def beliefs(self, tables: Tables, where: Indices) -> Matrix:
        """Return the file's `beliefs` for the seat to act at each chosen table. Not every file has them."""
        return self.file.beliefs(inputs_of(take(tables, where), self.file.inputs))


def inputs_of(tables: Tables, names: Container[str]) -> dict[str, NDArray[np.int8]]:
    """Build a network's inputs for the seat to act at each table. The observation and the mask are always there."""
    observation, action_mask = observations_of(tables, tables["to_act"])
    inputs = {"observation": observation, "action_mask": action_mask}
    if "history" in names:
        inputs["history"] = histories_of(tables, tables["to_act"])
    if "rules" in names:
        inputs["rules"] = options_of(tables)
    return inputs
