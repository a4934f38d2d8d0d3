"""From a checkpoint to a tier's ONNX file, and from such a file back to a network."""

import dataclasses
import json
import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch

import fh_eval
from fh_agents.network.referrals import weights_of
from fh_agents.registry import full_name
from fh_agents.tiers.file import INPUTS, METADATA_KEY, TIER_VERSION, open_tier
from fh_env import OBSERVATION_VERSION, __version__
from fh_env.files import write_atomically
from fh_train import checkpoint, switchboard
from fh_train.config import Config
from fh_train.errors import ConfigError, RunError
from fh_train.graph import TierGraph
from fh_train.network import Network, Shape
from fh_train.policy import NetworkAgent
from fh_train.specialist import Specialist


def to_onnx(network: Network) -> onnx.ModelProto:
    models = [_exported(network[number]) for number in range(network.shape.specialists)]
    graph = switchboard.joined([model.graph for model in models])
    return onnx.helper.make_model(graph, ir_version=models[0].ir_version, opset_imports=models[0].opset_import)


def _exported(specialist: Specialist) -> onnx.ModelProto:
    examples = tuple(torch.zeros(2, width, dtype=torch.int8) for width in INPUTS.values())
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # The exporter warns about its own internals.
        program = torch.onnx.export(
            TierGraph(specialist).eval(),
            examples,
            input_names=list(INPUTS),
            output_names=["logits", "beliefs"],
            dynamic_shapes=({0: torch.export.Dim("batch")},) * len(INPUTS),
            opset_version=18,
            dynamo=True,
            optimize=False,  # Keeps the weights' names, so that training can start from a tier.
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    _strip_notes(model.graph)
    return model


def _strip_notes(graph: Any) -> None:
    """The exporter records source lines, with the paths of the machine that it ran on."""
    for item in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        item.ClearField("metadata_props")
        item.ClearField("doc_string")


def write_tier(path: Path, network: Network, about: dict[str, Any]) -> None:
    """`about` adds to the metadata: the recipe, the cost and the measured strength."""
    metadata = {
        "version": TIER_VERSION,
        "observation_version": OBSERVATION_VERSION,
        "rules": {"preset": network.shape.preset},
        "exported_by": f"fh-env {__version__}",
        "network": {name: size for name, size in network.shape._asdict().items() if name != "preset"},
        **about,
    }
    model = to_onnx(network)
    onnx.helper.set_model_props(model, {METADATA_KEY: json.dumps(metadata)})
    write_atomically(path, model.SerializeToString())


def export_run(run: Path, path: Path, deals: int) -> dict[str, Any] | None:
    """Write a run's last good checkpoint as a tier, and return its strength against `club` over `deals`."""
    state = checkpoint.load(run)
    config, network = checkpoint.config_in(state), checkpoint.network_in(state)
    about: dict[str, Any] = {
        # Names, since a path would describe the exporter's machine to whoever gets the file.
        "recipe": dataclasses.asdict(config) | {"init": Path(config.init).name},
        "training": {"iterations": state["iteration"], "seconds": round(state["seconds"])},
    }
    if deals:
        margin = fh_eval.duplicate(NetworkAgent(network), "club", rules=config.rules, deals=deals).margin
        measured = {"margin": round(margin.mean, 1), "error": round(margin.error, 1)}
        about["strength"] = {"against": full_name("club"), "deals": deals, **measured}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_tier(path, network, about)
    return about.get("strength")


def network_in_tier(path: Path) -> Network:
    tier = open_tier(path)
    stored = tier.weights()
    try:
        shape = Shape(tier.rules.preset, **tier.metadata["network"])
        Config(width=shape.width, blocks=shape.blocks, specialists=shape.specialists)  # Checks their limits.
        with torch.device("meta"):  # Allocate nothing on the metadata's word alone.
            network = Network(shape)
        for number, specialist in enumerate(network.specialists):
            own = weights_of(number, shape.specialists, stored)
            specialist.load_state_dict({name: torch.tensor(own[name]) for name in specialist.state_dict()}, assign=True)
    except (KeyError, TypeError, RuntimeError, ConfigError) as error:
        raise RunError(f"{path} plays, but did not come from `fh export`, so training cannot start from it") from error
    return network
