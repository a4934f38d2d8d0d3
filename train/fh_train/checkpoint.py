"""A run's checkpoints: the newest, and the one before it in case that is damaged."""

import io
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from fh_agents.networks.compiled import probes
from fh_agents.networks.router import Shape
from fh_agents.networks.tier_file import INPUTS
from fh_env import OBSERVATION_VERSION, AgentWarning, Rules
from fh_env.support.files import replace, write_atomically
from fh_train.config import Config
from fh_train.errors import RunError
from fh_train.models.contract import call, device_of, inputs_at, make_model
from fh_train.models.network import Network

FORMAT = "fh-env checkpoint"
CHECKPOINT_VERSION = 3
MAX_CHECKPOINT_BYTES = 8 * 2**30
NEWEST, PREVIOUS = "checkpoint.pt", "checkpoint-previous.pt"

_PROBE_STEP = 8

State = dict[str, Any]


class DamagedCheckpoint(RunError):
    pass


def save(run: Path, state: State) -> None:
    """At every moment, one of the two files is whole."""
    stamp = {"format": FORMAT, "version": CHECKPOINT_VERSION, "observation_version": OBSERVATION_VERSION}
    content = io.BytesIO()
    torch.save(stamp | state, content)
    staged = run / "checkpoint-next.pt"
    write_atomically(staged, content.getvalue())
    if _is_whole(run / NEWEST):
        replace(run / NEWEST, run / PREVIOUS)
    replace(staged, run / NEWEST)


def load(source: Path, warn: Callable[[str], None] = print) -> State:
    """A checkpoint file, or the last good checkpoint in a run's folder."""
    if not source.is_dir():
        return _read(source)
    newest, previous = source / NEWEST, source / PREVIOUS
    if not previous.exists():
        if not newest.exists():
            raise RunError(f"{source} holds no checkpoint")
        return _read(newest)
    try:
        return _read(newest if newest.exists() else previous)
    except DamagedCheckpoint as error:
        state = _read(previous)
        warn(f"{error}. Using the one before it, from iteration {state['iteration']}.")
        return state


def new_network(config: Config) -> nn.Module:
    """The model that the settings name, which is imported if it is the user's."""
    if config.model:
        return make_model(config.model, Rules.of(config.rules))
    return Network(Shape(config.rules, config.width, config.blocks, config.specialists))


def network_in(state: State) -> nn.Module:
    config = config_in(state)
    network = new_network(config)
    try:
        network.load_state_dict(state["network"])
    except RuntimeError as error:
        misfit = " ".join(str(error).partition("\n")[2].split())[:300]
        raise RunError(f"the checkpoint's weights do not fit {config.model or 'its own settings'}: {misfit}") from error
    if (probe := state["probe"]) and not torch.allclose(_logits(network, probe["inputs"]), probe["logits"], 1e-2, 1e-2):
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


def config_in(state: State) -> Config:
    return Config().updated(state["config"])


def _is_whole(path: Path) -> bool:
    """Torch writes checksums, but does not check them."""
    try:
        with zipfile.ZipFile(path) as archive:
            return sum(item.file_size for item in archive.infolist()) <= MAX_CHECKPOINT_BYTES and not archive.testzip()
    except Exception:
        return False


def _read(path: Path) -> State:
    if not path.exists():
        raise RunError(f"there is no run or checkpoint at {path}")
    if not _is_whole(path):
        raise DamagedCheckpoint(f"{path} is damaged, or is not a checkpoint")
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:
        state = None
    if not isinstance(state, dict) or state.get("format") != FORMAT:
        raise RunError(f"{path} is not a checkpoint from `fh train`")
    for key, known in (("version", [1, 2, CHECKPOINT_VERSION]), ("observation_version", [OBSERVATION_VERSION])):
        if state.get(key) not in known:
            readable = " or ".join(map(str, known))
            raise RunError(f"{path} has {key} {state.get(key)!r:.20}, and this release reads {readable}")
    if missing := {"config", "iteration", "seconds", "network", "optimizers", "pool"} - state.keys():
        raise DamagedCheckpoint(f"{path} lacks its {', '.join(sorted(missing))}")
    # Version 3 adds the critic, the companion, the exploiter and the probe.
    # Its new settings default to what earlier runs did.
    return dict.fromkeys(["critic", "companion", "exploiter", "probe"]) | (
        _from_version_1(state) if state["version"] == 1 else state
    )


def _from_version_1(state: State) -> State:
    """Its network is a lone specialist."""
    network, *pool = (
        {f"specialists.0.{name}": weight for name, weight in weights.items()}
        for weights in (state["network"], *state["pool"])
    )
    return state | {"version": 2, "network": network, "pool": pool}
