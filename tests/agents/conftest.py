"""A tier from another framework, for the tests of agents."""

import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from fh_env import OBSERVATION_SIZE

METADATA = {"version": 1, "observation_version": 1, "rules": "australian"}


@pytest.fixture
def foreign_tier(tmp_path):
    """A function that writes a tier as another framework would, from the documented contract alone."""

    def write(metadata=METADATA, name="observation", width=OBSERVATION_SIZE, actions=85, scale=0.1):
        weights = np.random.default_rng(0).normal(size=(width, actions)).astype(np.float32) * scale
        graph = helper.make_graph(
            [helper.make_node("MatMul", [name, "weights"], ["logits"])],
            "linear",
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])],
            [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", actions])],
            [numpy_helper.from_array(weights, "weights")],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
        if metadata is not None:
            text = metadata if isinstance(metadata, str) else json.dumps(metadata)
            helper.set_model_props(model, {"fh_env": text})
        onnx.save(model, tmp_path / "foreign.onnx")
        return tmp_path / "foreign.onnx"

    return write
