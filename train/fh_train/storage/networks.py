"""Making a run's network, and getting it back from a checkpoint."""

import warnings

import torch
from torch import Tensor, nn

from fh_agents.networks.compiled import probes
from fh_agents.networks.router import MISERES, Shape
from fh_agents.networks.tier_file import INPUTS
from fh_env import AgentWarning, Rules
from fh_train.config import Config
from fh_train.errors import RunError
from fh_train.models.contract import call, device_of, inputs_at, make_model
from fh_train.models.network import Network
from fh_train.stages import model_settings
from fh_train.storage.migrations import State

_PROBE_STEP = 8
_PROBE_TOLERANCE = 1e-2


def new_network(config: Config, specialists: int = 1, reads_rules: bool = False) -> nn.Module:
    """The model that the settings name, with random weights. A user's own is imported."""
    settings = model_settings(config)
    if config.model:
        return make_model(config.model, Rules.of(config.rules), settings)
    return Network(Shape(config.rules, specialists=specialists, reads_rules=reads_rules, **settings.model_dump()))


def network_in(state: State) -> nn.Module:
    """The model in a checkpoint. This warns if it is a user's own, and has been edited to compute something else."""
    config = Config(**state["config"])
    network = new_network(config, min(state["specialists"], MISERES + 1), state["reads_rules"])
    try:
        network.load_state_dict(state["network"])
    except RuntimeError as error:
        misfit = " ".join(str(error).partition("\n")[2].split())[:300]
        raise RunError(f"the checkpoint's weights do not fit {config.model or 'its own settings'}: {misfit}") from error
    if state["probe"]:
        logits = _logits(network, state["probe"]["inputs"])
        if not torch.allclose(logits, state["probe"]["logits"], _PROBE_TOLERANCE, _PROBE_TOLERANCE):
            changed = f"{config.model} has been edited since it was trained: the same weights now give other logits"
            warnings.warn(changed, AgentWarning, stacklevel=2)
    return network


def probe_of(network: nn.Module, rules: Rules) -> State:
    """Some inputs and their logits. A user's code is not in the checkpoint, so only these can show an edit to it."""
    inputs = inputs_at(probes(rules.preset)[::_PROBE_STEP].copy(), INPUTS, torch.device("cpu"))
    return {
        "inputs": {name: tensor.to(torch.int8) for name, tensor in inputs.items()},
        "logits": _logits(network, inputs),
    }


@torch.no_grad()
def _logits(network: nn.Module, inputs: dict[str, Tensor]) -> Tensor:
    given = {name: tensor.to(device_of(network)).float() for name, tensor in inputs.items()}
    return call(network.eval(), given).logits.cpu()[inputs["action_mask"] > 0]
