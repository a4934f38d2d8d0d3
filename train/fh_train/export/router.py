"""The router in ONNX: joining the specialists' ONNX graphs into one, which runs each of them only on its own rows."""

from typing import Any

import numpy as np
import onnx
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper

from fh_agents.networks.router import prefix
from fh_env.core import layout
from fh_env.core.bids import MISERE, OPEN_MISERE
from fh_env.core.table import AUCTION


def joined(graphs: list[GraphProto]) -> GraphProto:
    """Join the specialists' graphs, given in order, into one with the same inputs and outputs."""
    if len(graphs) == 1:
        return graphs[0]
    nodes = _routing(len(graphs))
    weights: list[TensorProto] = []
    outputs = [output.name for output in graphs[0].output]
    prefixes = [prefix(number, len(graphs)) for number in range(len(graphs))]
    for number, (graph, own) in enumerate(zip(graphs, prefixes, strict=True)):
        renamed = onnx.compose.add_prefix_graph(graph, own)
        weights += renamed.initializer
        nodes += [
            _constant(f"{own}number", number),
            _node("Equal", f"specialist {own}number", f"{own}wanted"),
            _node("Compress", f"rows {own}wanted", f"{own}rows", axis=0),
            _node("Size", f"{own}rows", f"{own}count"),
            _node("Cast", f"{own}count", f"{own}is_needed", to=TensorProto.BOOL),
            _node(
                "If",
                f"{own}is_needed",
                " ".join(f"{own}all_{output}" for output in outputs),
                then_branch=_at_work(renamed, own),
                else_branch=_idle(graph, own),
            ),
        ]
    nodes.append(_node("Concat", " ".join(f"{own}rows" for own in prefixes), "order", axis=0))
    for output in outputs:
        nodes += [
            _node("Concat", " ".join(f"{own}all_{output}" for own in prefixes), f"sorted_{output}", axis=0),
            _node("ScatterND", f"sorted_{output} order sorted_{output}", output),
        ]
    return helper.make_graph(nodes, "tier", graphs[0].input, graphs[0].output, weights)


def _routing(specialists: int) -> list[NodeProto]:
    """`specialist` is each row's number, as in `routes`. `rows` counts from 0, in a column."""
    signs = [layout.PHASE.start + AUCTION, layout.CONTRACT.start + MISERE, layout.CONTRACT.start + OPEN_MISERE]
    return [
        *(_constant(name, value) for name, value in [("signs", signs), ("zero", 0), ("one", 1), ("second_axis", [1])]),
        _constant("last", specialists - 1),
        _node("Gather", "observation signs", "sign_bytes", axis=1),
        _node("Cast", "sign_bytes", "sign_numbers", to=TensorProto.INT64),
        _node("Split", "sign_numbers", "auction misere open_misere", axis=1, num_outputs=len(signs)),
        _node("Sub", "one auction", "cards"),
        _node("Add", "misere open_misere", "either_misere"),
        _node("Add", "one either_misere", "field_of_cards"),
        _node("Mul", "cards field_of_cards", "field"),
        _node("Min", "field last", "specialist_column"),
        _node("Squeeze", "specialist_column second_axis", "specialist"),
        _node("Size", "specialist", "count"),
        _node("Range", "zero count one", "row_numbers"),
        _node("Unsqueeze", "row_numbers second_axis", "rows"),
    ]


def _at_work(graph: GraphProto, own: str) -> GraphProto:
    picks = [
        _node("Compress", f"{given.name.removeprefix(own)} {own}wanted", given.name, axis=0) for given in graph.input
    ]
    outputs = [helper.make_tensor_value_info(output.name, TensorProto.FLOAT, None) for output in graph.output]
    return helper.make_graph([*picks, *graph.node], f"{own}at_work", [], outputs)


def _idle(graph: GraphProto, own: str) -> GraphProto:
    """A graph in place of a specialist that is not needed. Its outputs have no rows."""
    nodes, outputs = [], []
    for output in graph.output:
        name = f"{own}no_{output.name}"
        shape = [axis.dim_value for axis in output.type.tensor_type.shape.dim[1:]]
        nodes.append(_constant(name, np.zeros((0, *shape), np.float32)))
        outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
    return helper.make_graph(nodes, f"{own}idle", [], outputs)


def _node(operator: str, inputs: str, outputs: str, **attributes: Any) -> NodeProto:
    return helper.make_node(operator, inputs.split(), outputs.split(), **attributes)


def _constant(name: str, value: Any) -> NodeProto:
    return _node("Constant", "", name, value=numpy_helper.from_array(np.asarray(value)))
