"""The model contract: what a torch module is given, and what it must give back."""

import copy
import functools
import inspect
from collections.abc import Callable, Container, Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from fh_agents.networks.compiled import probes
from fh_agents.networks.graph import inputs_of
from fh_agents.networks.tier_file import INPUTS, OUTPUTS
from fh_env import Rules
from fh_env.core.table import Tables
from fh_train.errors import ModelError
from fh_train.models.registry import model_maker
from fh_train.settings import Settings

VALUE_UNIT = 500  # points

_TORCHS_OWN = {"input": "observation"}  # So that a bare `nn.Sequential` is a model.


class Outputs(NamedTuple):
    """What a model gives for a batch of positions."""

    logits: Tensor  # [n, action]
    value: Tensor | None = None  # [n], in units of VALUE_UNIT
    beliefs: Tensor | None = None  # [n, card, holder], as logits


def make_model(spec: str, rules: Rules, settings: Settings | None = None) -> nn.Module:
    """Make the model that `module:Class` names. It is given `rules` and `settings` if it has such parameters."""
    maker = model_maker(spec)
    if isinstance(maker, nn.Module) or not callable(maker):
        raise ModelError(f"{spec} must be a class, or a function that makes a model, not a {type(maker).__name__}")
    offered: dict[str, Any] = {"rules": rules}
    if hasattr(maker, "Settings"):
        offered["settings"] = settings or maker.Settings()
    try:
        parameters = inspect.signature(maker).parameters
        model = maker(**{name: value for name, value in offered.items() if name in parameters})
    except (Exception, SystemExit) as error:
        raise ModelError(f"cannot make the model {spec}: {type(error).__name__}: {error}") from error
    if not isinstance(model, nn.Module):
        raise ModelError(f"{spec} makes a {type(model).__name__}, not a torch.nn.Module")
    return model


def input_names(model: nn.Module) -> dict[str, str]:
    """Map each parameter of a model's `forward` that we fill to the input that it takes."""
    names = _input_names(type(model).__name__, type(model).forward)
    if not getattr(model, "reads_rules", True):  # The built-in network has a parameter for them either way.
        return {parameter: name for parameter, name in names.items() if name != "rules"}
    return names


@functools.cache
def _input_names(model: str, forward: Callable[..., Any]) -> dict[str, str]:
    names = {}
    for parameter in list(inspect.signature(forward).parameters.values())[1:]:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        name = _TORCHS_OWN.get(parameter.name, parameter.name)
        if name in INPUTS:
            names[parameter.name] = name
        elif parameter.default is parameter.empty:
            raise ModelError(f"{model}.forward takes {name!r}, but the inputs are {', '.join(INPUTS)}")
    if not names:
        raise ModelError(f"{model} needs a forward that takes one or more of {', '.join(INPUTS)}, by name")
    return names


def inputs_at(tables: Tables, names: Container[str], device: torch.device) -> dict[str, Tensor]:
    """Build a model's inputs for the seat to act at each table. The observation and the mask are always there."""
    arrays = inputs_of(tables, names)
    return {name: torch.from_numpy(array).to(device).float() for name, array in arrays.items()}


def call(model: nn.Module, inputs: Mapping[str, Tensor]) -> Outputs:
    """Run a model on its inputs, and return its outputs in one form, whichever form it gave."""
    given = _forward(model, inputs)
    logits, value, beliefs = Outputs(**given) if isinstance(given, Mapping) else Outputs(given)
    return Outputs(logits.float(), None if value is None else value.float().flatten(), beliefs)


def run(model: nn.Module, tables: Tables) -> Outputs:
    """Run a model for the seat to act at each table."""
    return call(model, inputs_at(tables, input_names(model).values(), device_of(model)))


def _forward(model: nn.Module, inputs: Mapping[str, Tensor]) -> Any:
    return model(**{parameter: inputs[name] for parameter, name in input_names(model).items()})


def device_of(model: nn.Module) -> torch.device:
    """The device that a model's weights are on."""
    return next(model.parameters(), torch.empty(0)).device


def check(model: nn.Module, rules: Rules) -> Outputs:
    """Refuse a model that breaks the contract on some real positions. Leaves it in evaluation mode."""
    name = type(model).__name__
    tables = probes(rules.preset)
    inputs = inputs_at(tables, input_names(model).values(), device_of(model))
    try:
        with torch.no_grad():
            given = _forward(model.eval(), inputs)
    except Exception as error:
        raise ModelError(f"{name} fails on a batch of {len(tables)}: {type(error).__name__}: {error}") from error

    named = dict(given) if isinstance(given, Mapping) else {"logits": given}
    if "logits" not in named or named.keys() - {*Outputs._fields}:
        raise ModelError(f"{name} returns {list(named)}: give logits, and perhaps value and beliefs")
    for key, tensor in named.items():
        if not isinstance(tensor, Tensor) or not tensor.is_floating_point():
            kind = tensor.dtype if isinstance(tensor, Tensor) else type(tensor).__name__
            raise ModelError(f"{name} must return its {key} as a tensor of floats, alone or in a dict, not as {kind}")
        wanted = [len(tables), *OUTPUTS.get(key, ())]
        shape = tensor.squeeze(-1).shape if key == "value" else tensor.shape
        if list(shape) != wanted:
            raise ModelError(f"{name} returns {key} of shape {list(tensor.shape)}, not {wanted}")
        # A model may put anything where a move is illegal.
        meaningful = tensor[inputs["action_mask"] > 0] if key == "logits" else tensor
        if not meaningful.isfinite().all():
            raise ModelError(f"{name} returns NaN or infinity in its {key}")
    return Outputs(**named)


def check_trainable(model: nn.Module, rules: Rules) -> None:
    """Refuse a model that breaks the contract, cannot be copied for the pool, or has no gradient to learn by."""
    check(model, rules)
    name = type(model).__name__
    tables = probes(rules.preset)
    try:
        twin = copy.deepcopy(model).train()
        legal = inputs_at(tables, (), device_of(model))["action_mask"] > 0
        run(twin, tables).logits[legal].sum().backward()
    except Exception as error:
        raise ModelError(f"{name} cannot be trained: {type(error).__name__}: {error}") from error
    if not all(weight.grad.isfinite().all() for weight in twin.parameters() if weight.grad is not None):
        raise ModelError(f"{name} has NaN or infinity in its gradient")
