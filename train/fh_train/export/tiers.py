"""Writing a tier's file, once it has been seen to compute what its model does; and reading our network back."""

import copy
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

import fh_eval
from fh_agents.networks.compiled import probes
from fh_agents.networks.graph import inputs_of
from fh_agents.networks.router import weights_of
from fh_agents.networks.tier import Tier
from fh_agents.networks.tier_file import INPUTS, METADATA_KEY, TIER_VERSION, TierFile, open_tier
from fh_agents.registry import full_name
from fh_agents.restrictions import checked
from fh_agents.search.equals import distinct_masks
from fh_env import OBSERVATION_VERSION, AgentError, Rules, __version__
from fh_env.core.table import Tables
from fh_env.rules import RulesLike
from fh_env.support.files import write_atomically
from fh_env.support.provenance import commit
from fh_train.config import Config
from fh_train.errors import ConfigError, ModelError, RunError
from fh_train.export import router
from fh_train.export.graph import TierGraph, by_compiling, by_tracing
from fh_train.export.history import history_of
from fh_train.models import contract
from fh_train.models.network import Network
from fh_train.settings import NetworkSettings
from fh_train.starts.house import house_mix, options_in
from fh_train.storage import checkpoint
from fh_train.storage.networks import network_in

Metadata = dict[str, Any]
Exporter = Callable[[TierGraph, dict[str, Tensor]], onnx.ModelProto]

_TOLERANCE = 1e-2  # Between a model's logits and its graph's.


def export_policy(
    module: nn.Module,
    path: str | os.PathLike[str],
    rules: RulesLike = "australian",
    *,
    lowest_of_equals: bool = False,
    restrictions: Iterable[str] = (),
) -> None:
    """Write any module that keeps the model contract as a tier, which makes the legal move with the highest logit.

    Set `lowest_of_equals` for a model that `fh train` has trained: it has learned nothing about the higher ones.
    `restrictions` names the restrictions on its moves, such as `["natural"]`.
    """
    metadata = {"restrictions": checked(restrictions)}
    write_tier(Path(path), module, Rules.of(rules), metadata, lowest_of_equals=lowest_of_equals)


def export_run(run: Path, path: Path, deals: int) -> Metadata | None:
    """Write a run's last good checkpoint as a tier, and return its strength against `club` over so many deals."""
    state = checkpoint.load(run)
    config = Config(**state["config"])
    metadata: Metadata = {"restrictions": config.restriction_names, **history_of(state)}
    if config.house_share:
        metadata["house_options"] = options_in(house_mix(config.rules, config.house_share))
    return write_tier(path, network_in(state), Rules.of(config.rules), metadata, deals, config.prune_equals)


def write_tier(
    path: Path, model: nn.Module, rules: Rules, metadata: Metadata, deals: int = 0, lowest_of_equals: bool = True
) -> Metadata | None:
    """Write a model as a tier with some more metadata. With `deals`, measure it against `club` and return that too."""
    proto = to_tier(model, rules, lowest_of_equals)
    metadata = _basic_metadata(model, rules) | {"lowest_of_equals": lowest_of_equals} | metadata
    _set_metadata(proto, metadata)
    if deals:
        tier = Tier(path.name, {rules.preset: TierFile(path, proto.SerializeToString())})
        margin = fh_eval.duplicate(tier, "club", rules=rules, deals=deals).margin
        metadata["strength"] = {
            "against": full_name("club"),
            "deals": deals,
            "margin": round(margin.mean, 1),
            "error": round(margin.error, 1) if deals > 1 else None,
        }
        _set_metadata(proto, metadata)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, proto.SerializeToString())
    return metadata.get("strength")


def to_tier(model: nn.Module, rules: Rules, lowest_of_equals: bool) -> onnx.ModelProto:
    """Turn a model into a tier's graph, and check it. The model is left as it is, on its device and in its mode."""
    if not isinstance(model, nn.Module):
        raise ModelError(f"a policy to export is a torch.nn.Module, not a {type(model).__name__}")
    model = copy.deepcopy(model).cpu()
    contract.check(model, rules)
    try:
        return _exported(by_tracing, model, rules, lowest_of_equals)
    except Exception:  # Whatever went wrong, the slow way either succeeds or says why not.
        return _exported(by_compiling, model, rules, lowest_of_equals)


def _exported(to_onnx: Exporter, model: nn.Module, rules: Rules, lowest_of_equals: bool) -> onnx.ModelProto:
    tables = probes(rules.preset)
    inputs = contract.inputs_at(tables, INPUTS, torch.device("cpu"))
    if type(model) is Network:  # Torch cannot export its choice of specialist.
        parts = [to_onnx(TierGraph(specialist, lowest_of_equals), inputs) for specialist in model.specialists]
        graph = router.joined([part.graph for part in parts])
        proto = onnx.helper.make_model(graph, ir_version=parts[0].ir_version, opset_imports=parts[0].opset_import)
    else:
        proto = to_onnx(TierGraph(model, lowest_of_equals), inputs)
    _set_metadata(proto, _basic_metadata(model, rules))
    _check_graph(proto, model, tables)
    return proto


def _check_graph(proto: onnx.ModelProto, model: nn.Module, tables: Tables) -> None:
    name = type(model).__name__
    with torch.no_grad():
        logits, _, beliefs = contract.run(model, tables)
    considered = distinct_masks(tables, np.arange(len(tables)))
    # In other sizes of batch than the one that was traced, in case the graph has come to depend on it.
    batches = inputs_of(tables[:1], INPUTS), inputs_of(tables[1:], INPUTS)
    try:
        file = TierFile(Path(f"{name}'s graph"), proto.SerializeToString())
        pairs = {"logits": (np.concatenate([*map(file.logits, batches)])[considered], logits.numpy()[considered])}
        if beliefs is not None:
            pairs["beliefs"] = np.concatenate([*map(file.beliefs, batches)]), beliefs.float().softmax(2).numpy()
    except AgentError as error:
        raise ModelError(str(error)) from error
    for output, (found, expected) in pairs.items():
        if not np.allclose(found, expected, _TOLERANCE, _TOLERANCE):
            raise ModelError(f"{name}'s graph gives other {output}: is the model random, or does it mix up its rows?")


def _basic_metadata(model: nn.Module, rules: Rules) -> Metadata:
    metadata: Metadata = {
        "version": TIER_VERSION,
        "observation_version": OBSERVATION_VERSION,
        "rules": rules.to_dict(),
        "exported_by": f"fh-env {__version__}",
        "commit": commit(),
    }
    if type(model) is Network:
        metadata["network"] = {name: getattr(model.shape, name) for name in ("width", "blocks", "specialists")}
    return metadata


def _set_metadata(proto: onnx.ModelProto, metadata: Metadata) -> None:
    onnx.helper.set_model_props(proto, {METADATA_KEY: json.dumps(metadata)})


def network_in_tier(path: Path) -> Network:
    """Read the built-in network back from a tier's file, to train on from."""
    tier = open_tier(path)
    refusal = RunError(f"{path} plays, but is not the built-in network, so training cannot start from it: give its run")
    shape = tier.network_shape()
    if shape is None:
        raise refusal
    try:
        NetworkSettings(width=shape.width, blocks=shape.blocks)  # This checks their limits.
        with torch.device("meta"):  # Allocate nothing on the metadata's word alone.
            network = Network(shape)
        for number, specialist in enumerate(network.specialists):
            own = weights_of(number, shape.specialists, tier.weights)
            specialist.load_state_dict({name: torch.tensor(own[name]) for name in specialist.state_dict()}, assign=True)
    except (KeyError, RuntimeError, ConfigError) as error:
        raise refusal from error
    return network
