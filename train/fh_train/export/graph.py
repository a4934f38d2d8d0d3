"""A model's ONNX graph, from the inputs of a tier's file to its outputs."""

import contextlib
import io
import logging
import warnings
from collections.abc import Iterator
from typing import Any
from unittest import mock

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from fh_agents.networks.tier_file import INPUTS, OUTPUTS
from fh_env.core import layout
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.cards import CARDS, STRAINS, SUITS, suit_order
from fh_train.errors import ModelError
from fh_train.models import contract
from fh_train.models.features import trumps_in
from fh_train.models.learner import RULED_OUT

OPSET = 18
_IR_VERSION = 10  # The newest that every ONNX Runtime that we support can read.
_HIGHER_EQUAL = RULED_OUT / 2


class HigherEquals(nn.Module):
    """Marks each card whose next one down, of those in play, is in the same hand."""

    below: Tensor

    def __init__(self) -> None:
        super().__init__()
        # Each card outweighs all the lower ones together, so a sum takes the sign of its highest.
        below = np.zeros((CARDS, STRAINS, ACTION_COUNT), np.float32)
        for trumps, suit in np.ndindex(STRAINS, SUITS):
            order = suit_order(trumps, suit)
            for rank, card in enumerate(order):
                below[card, trumps, order[rank + 1 :]] = 2**rank
        self.register_buffer("below", torch.from_numpy(below).flatten(1), persistent=False)

    def forward(self, observation: Tensor) -> Tensor:
        """Return a flag for each action of each observation."""
        fields = layout.HAND, layout.UNSEEN, layout.EXPOSED, layout.TRICK
        hand, unseen, exposed, trick = (observation[:, field.start : field.stop] for field in fields)
        signs = hand - (1 - hand) * (unseen + exposed + trick)
        sums = (signs @ self.below).view(-1, STRAINS, ACTION_COUNT)
        return sums.gather(1, trumps_in(observation)[:, None, None].expand(-1, 1, ACTION_COUNT))[:, 0] > 0


class TierGraph(nn.Module):
    """A model with a tier's inputs and outputs. With `lowest_of_equals`, it plays only the lowest of equal cards."""

    def __init__(self, network: nn.Module, lowest_of_equals: bool = True) -> None:
        super().__init__()
        self.network = network
        self.higher_equals = HigherEquals() if lowest_of_equals else None
        needed = set(contract.input_names(network).values())
        if lowest_of_equals:
            needed.add("observation")
        self.input_names = [name for name in INPUTS if name in needed]

    def forward(self, *arrays: Tensor) -> dict[str, Tensor]:
        """Run the model on the arrays that `input_names` lists. The beliefs come out as probabilities."""
        inputs = {name: array.float() for name, array in zip(self.input_names, arrays, strict=True)}
        logits, value, beliefs = contract.call(self.network, inputs)
        if self.higher_equals is not None:
            logits = torch.where(self.higher_equals(inputs["observation"]), logits + _HIGHER_EQUAL, logits)
        outputs = {"logits": logits, "value": value, "beliefs": None if beliefs is None else beliefs.float().softmax(2)}
        return {name: output for name, output in outputs.items() if output is not None}


def by_tracing(graph: TierGraph, examples: dict[str, Tensor]) -> onnx.ModelProto:
    """Record what a graph does with some example inputs, for any size of batch. This takes a fraction of a second.

    It raises an error if the record might not hold for other inputs, as when the model branches on their values.
    """
    arrays, output_names = _ends_of(graph, examples)
    file = io.BytesIO()
    torch.onnx.register_custom_op_symbolic("aten::mT", _swap_last_axes, OPSET)  # type: ignore[attr-defined]
    with _quiet(), mock.patch("torch._C._jit_onnx_log"):  # That would print the whole trace after a failure.
        warnings.filterwarnings("error", category=torch.jit.TracerWarning)  # type: ignore[attr-defined]
        warnings.filterwarnings("ignore", module=r"torch\.(?!jit)")  # Torch's own layers branch only on shapes.
        torch.onnx.export(
            graph,
            arrays,
            file,  # type: ignore[arg-type]
            input_names=graph.input_names,
            output_names=output_names,
            dynamic_axes={name: {0: "batch"} for name in [*graph.input_names, *output_names]},
            opset_version=OPSET,
            dynamo=False,
            # These two keep every weight under its own name, so that training can start from a tier.
            do_constant_folding=False,
            keep_initializers_as_inputs=True,
        )
    model = onnx.load_from_string(file.getvalue())
    weights = {weight.name for weight in model.graph.initializer}
    for given in [given for given in model.graph.input if given.name in weights]:
        model.graph.input.remove(given)
    _state_shapes(model.graph)
    return _tidied(model)


def by_compiling(graph: TierGraph, examples: dict[str, Tensor]) -> onnx.ModelProto:
    """Export a graph through torch's compiler. This takes seconds, but knows more, and explains a failure."""
    arrays, output_names = _ends_of(graph, examples)
    batch = torch.export.Dim("batch")
    try:
        with _quiet():
            program = torch.onnx.export(
                graph,
                arrays,
                input_names=graph.input_names,
                output_names=output_names,
                dynamic_shapes=(({0: batch},) * len(arrays),),
                opset_version=OPSET,
                dynamo=True,
                optimize=False,  # Keeps the weights' names, so that training can start from a tier.
                verbose=False,
            )
    except Exception as error:
        cause = error.__cause__ or error
        first_line = str(cause).strip().partition("\n")[0]
        reason = f"{type(cause).__name__}: {first_line[:300]}"
        raise ModelError(f"{type(graph.network).__name__} cannot be exported to ONNX: {reason}") from error
    assert program is not None
    return _tidied(program.model_proto)


def _ends_of(graph: TierGraph, examples: dict[str, Tensor]) -> tuple[tuple[Tensor, ...], list[str]]:
    """Return a graph's example inputs, in its order and as a tier takes them, and the names of its outputs."""
    arrays = tuple(examples[name].to(torch.int8) for name in graph.input_names)
    with torch.no_grad():
        return arrays, list(graph.eval()(*arrays))


def _swap_last_axes(graph: Any, tensor: Any) -> Any:
    """Write `tensor.mT`, which is common in attention and unknown to the tracer."""
    *others, rows, columns = range(tensor.type().dim())
    return graph.op("Transpose", tensor, perm_i=[*others, columns, rows])


def _state_shapes(graph: Any) -> None:
    """Give each output the shape that the contract has for it, which a trace does not always work out."""
    for output in graph.output:
        shape: list[str | int] = ["batch", *OUTPUTS.get(output.name, ())]
        output.CopyFrom(onnx.helper.make_tensor_value_info(output.name, onnx.TensorProto.FLOAT, shape))


def _tidied(model: onnx.ModelProto) -> onnx.ModelProto:
    model.ir_version = min(model.ir_version, _IR_VERSION)
    _strip_notes(model.graph)
    return model


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """The exporter warns about its own internals, and prints whole graphs when it fails."""
    disabled = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(disabled)


def _strip_notes(graph: Any) -> None:
    """The exporter records source lines, with the paths of the machine that it ran on."""
    for item in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        item.ClearField("metadata_props")
        item.ClearField("doc_string")
