"""The model contract: what a torch module is given, and what it must give back."""

import copy
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from fh_agents.networks.compiled import probes
from fh_agents.networks.tier_file import INPUTS, OUTPUTS
from fh_agents.registry import import_users
from fh_env import AgentError, Rules
from fh_env.core.arrays import histories_of, observations_of
from fh_env.core.table import Tables
from fh_train.errors import ModelError

VALUE_UNIT = 500  # points

_TORCHS_OWN = {"input": "observation"}  # So that a bare `nn.Sequential` is a model.


class Outputs(NamedTuple):
    logits: Tensor  # [n, action]
    value: Tensor | None = None  # [n], in units of VALUE_UNIT
    beliefs: Tensor | None = None  # [n, card, holder], as logits


def make_model(spec: str, rules: Rules) -> nn.Module:
    """From `module:Class`. The class, or a function in its place, is given `rules` if it has such a parameter."""
    try:
        maker = import_users(spec)
    except AgentError as error:
        raise ModelError(str(error)) from error
    if isinstance(maker, nn.Module) or not callable(maker):
        raise ModelError(f"{spec} must be a class, or a function that makes a model, not a {type(maker).__name__}")
    try:
        model = maker(rules=rules) if "rules" in inspect.signature(maker).parameters else maker()
    except (Exception, SystemExit) as error:
        raise ModelError(f"cannot make the model {spec}: {type(error).__name__}: {error}") from error
    if not isinstance(model, nn.Module):
        raise ModelError(f"{spec} makes a {type(model).__name__}, not a torch.nn.Module")
    return model


def input_names(model: nn.Module) -> dict[str, str]:
    """For each parameter of its `forward` that we fill, the input that it takes."""
    return _input_names(type(model).__name__, type(model).forward)


@functools.cache
def _input_names(model: str, forward: Callable[..., Any]) -> dict[str, str]:
    names = {}
    for parameter in list(inspect.signature(forward).parameters.values())[1:]:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if (name := _TORCHS_OWN.get(parameter.name, parameter.name)) in INPUTS:
            names[parameter.name] = name
        elif parameter.default is parameter.empty:
            raise ModelError(f"{model}.forward takes {name!r}, but the inputs are {', '.join(INPUTS)}")
    if not names:
        raise ModelError(f"{model} needs a forward that takes one or more of {', '.join(INPUTS)}, by name")
    return names


def inputs_at(tables: Tables, names: Iterable[str], device: torch.device) -> dict[str, Tensor]:
    """For the seat to act at each table. The observation and the mask are always there."""
    arrays = dict(zip(INPUTS, observations_of(tables, tables["to_act"]), strict=False))
    if "history" in names:
        arrays["history"] = histories_of(tables, tables["to_act"])
    return {name: torch.from_numpy(array).to(device).float() for name, array in arrays.items()}


def call(model: nn.Module, inputs: Mapping[str, Tensor]) -> Outputs:
    given = _forward(model, inputs)
    logits, value, beliefs = Outputs(**given) if isinstance(given, Mapping) else Outputs(given)
    return Outputs(logits.float(), None if value is None else value.float().flatten(), beliefs)


def run(model: nn.Module, tables: Tables) -> Outputs:
    return call(model, inputs_at(tables, input_names(model).values(), device_of(model)))


def _forward(model: nn.Module, inputs: Mapping[str, Tensor]) -> Any:
    return model(**{parameter: inputs[name] for parameter, name in input_names(model).items()})


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters(), torch.empty(0)).device


def check(model: nn.Module, rules: Rules) -> Outputs:
    """Refuse a model that breaks the contract on some real positions. Leaves it in evaluation mode."""
    name, tables = type(model).__name__, probes(rules.preset)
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
        if list(tensor.squeeze(-1).shape if key == "value" else tensor.shape) != wanted:
            raise ModelError(f"{name} returns {key} of shape {list(tensor.shape)}, not {wanted}")
        # A model may put anything where a move is illegal.
        if not (tensor[inputs["action_mask"] > 0] if key == "logits" else tensor).isfinite().all():
            raise ModelError(f"{name} returns NaN or infinity in its {key}")
    return Outputs(**named)


def check_trainable(model: nn.Module, rules: Rules) -> None:
    """Also refuse one that cannot be copied for the pool, or has no gradient to learn by."""
    check(model, rules)
    name, tables = type(model).__name__, probes(rules.preset)
    try:
        twin = copy.deepcopy(model).train()
        legal = inputs_at(tables, (), device_of(model))["action_mask"] > 0
        run(twin, tables).logits[legal].sum().backward()
    except Exception as error:
        raise ModelError(f"{name} cannot be trained: {type(error).__name__}: {error}") from error
    if not all(weight.grad.isfinite().all() for weight in twin.parameters() if weight.grad is not None):
        raise ModelError(f"{name} has NaN or infinity in its gradient")
