"""Writing a tier's file, once it has been seen to compute what its model does; and reading our network back."""

import copy
import dataclasses
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import nn

import fh_eval
from fh_agents.networks.compiled import probes
from fh_agents.networks.router import weights_of
from fh_agents.networks.tier import Tier
from fh_agents.networks.tier_file import INPUTS, METADATA_KEY, TIER_VERSION, TierFile, open_tier
from fh_agents.registry import full_name
from fh_agents.search.equals import distinct_masks
from fh_env import OBSERVATION_VERSION, AgentError, Rules, __version__
from fh_env.rules import RulesLike
from fh_env.support.files import write_atomically
from fh_train import checkpoint
from fh_train.config import INITS, Config
from fh_train.errors import ConfigError, ModelError, RunError
from fh_train.export import router
from fh_train.export.graph import TierGraph, to_onnx
from fh_train.models import contract
from fh_train.models.network import Network

About = dict[str, Any]


def export_policy(
    module: nn.Module, path: str | os.PathLike[str], rules: RulesLike = "australian", *, lowest_of_equals: bool = False
) -> None:
    """Write any module that keeps the model contract as a tier, which makes the legal move with the highest logit.

    Set `lowest_of_equals` for a model that `fh train` has trained: it has learned nothing about the higher ones.
    """
    write_tier(Path(path), module, Rules.of(rules), {}, lowest_of_equals=lowest_of_equals)


def export_run(run: Path, path: Path, deals: int) -> About | None:
    """Write a run's last good checkpoint as a tier, and return its strength against `club` over `deals`."""
    state = checkpoint.load(run)
    config = checkpoint.config_in(state)
    about = {
        # Names, since a path would describe the exporter's machine to whoever gets the file.
        "recipe": dataclasses.asdict(config) | {name: Path(getattr(config, name)).name for name in INITS},
        "training": {"iterations": state["iteration"], "seconds": round(state["seconds"])},
    }
    return write_tier(path, checkpoint.network_in(state), Rules.of(config.rules), about, deals)


def write_tier(
    path: Path, model: nn.Module, rules: Rules, about: About, deals: int = 0, lowest_of_equals: bool = True
) -> About | None:
    """`about` adds to the metadata. Returns the tier's strength against `club` over `deals`, which is added too."""
    proto = to_tier(model, rules, lowest_of_equals)
    if deals:
        tier = Tier(path.name, {rules.preset: TierFile(path, proto.SerializeToString())})
        margin = fh_eval.duplicate(tier, "club", rules=rules, deals=deals).margin
        measured = {"margin": round(margin.mean, 1), "error": round(margin.error, 1) if deals > 1 else None}
        about = about | {"strength": {"against": full_name("club"), "deals": deals, **measured}}
    onnx.helper.set_model_props(proto, {METADATA_KEY: json.dumps(_metadata(model, rules) | about)})
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, proto.SerializeToString())
    return about.get("strength")


def to_tier(model: nn.Module, rules: Rules, lowest_of_equals: bool) -> onnx.ModelProto:
    """The model itself is left as it is, on its device and in its mode."""
    if not isinstance(model, nn.Module):
        raise ModelError(f"a policy to export is a torch.nn.Module, not a {type(model).__name__}")
    model, tables = copy.deepcopy(model).cpu(), probes(rules.preset)
    expected = contract.check(model, rules).logits.float().numpy()
    inputs = contract.inputs_at(tables, INPUTS, torch.device("cpu"))
    if type(model) is Network:  # Torch cannot export its choice of specialist.
        parts = [to_onnx(TierGraph(specialist), inputs) for specialist in model.specialists]
        graph = router.joined([part.graph for part in parts])
        proto = onnx.helper.make_model(graph, ir_version=parts[0].ir_version, opset_imports=parts[0].opset_import)
    else:
        proto = to_onnx(TierGraph(model, lowest_of_equals), inputs)
    onnx.helper.set_model_props(proto, {METADATA_KEY: json.dumps(_metadata(model, rules))})

    # Other sizes of batch than the one that was traced, in case the graph has come to depend on it.
    name, arrays = type(model).__name__, [tensor.to(torch.int8).numpy() for tensor in inputs.values()]
    try:
        file = TierFile(Path(f"{name}'s graph"), proto.SerializeToString())
        logits = np.concatenate([file.logits(*(each[rows] for each in arrays)) for rows in (np.s_[:1], np.s_[1:])])
    except AgentError as error:
        raise ModelError(str(error)) from error
    considered = distinct_masks(tables, np.arange(len(tables)))
    if not np.allclose(logits[considered], expected[considered], rtol=1e-2, atol=1e-2):
        raise ModelError(f"{name}'s graph gives other logits than it does: is it random, or does it mix up its rows?")
    return proto


def _metadata(model: nn.Module, rules: Rules) -> About:
    metadata: About = {
        "version": TIER_VERSION,
        "observation_version": OBSERVATION_VERSION,
        "rules": rules.to_dict(),
        "exported_by": f"fh-env {__version__}",
    }
    if type(model) is Network:
        metadata["network"] = {name: size for name, size in model.shape._asdict().items() if name != "preset"}
    return metadata


def network_in_tier(path: Path) -> Network:
    tier = open_tier(path)
    refusal = RunError(f"{path} plays, but is not the built-in network, so training cannot start from it: give its run")
    if (shape := tier.network_shape()) is None:
        raise refusal
    try:
        Config(width=shape.width, blocks=shape.blocks, specialists=shape.specialists)  # Checks their limits.
        with torch.device("meta"):  # Allocate nothing on the metadata's word alone.
            network = Network(shape)
        for number, specialist in enumerate(network.specialists):
            own = weights_of(number, shape.specialists, tier.weights)
            specialist.load_state_dict({name: torch.tensor(own[name]) for name in specialist.state_dict()}, assign=True)
    except (KeyError, RuntimeError, ConfigError) as error:
        raise refusal from error
    return network
