"""A tier: an agent that makes a network's likeliest move, with a network for each preset that it plays."""

import copy
import functools
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np

from fh_agents.networks.compiled import KernelBackend, NotThisNetwork, probes
from fh_agents.networks.forward import can_compile
from fh_agents.networks.graph import OnnxBackend
from fh_agents.networks.layers import Matrix
from fh_agents.networks.policy import Policy
from fh_agents.networks.router import weights_of
from fh_agents.networks.tier_file import TierFile, open_tier
from fh_agents.restrictions import checked
from fh_env import ACTIONS, AgentError, AgentWarning, Rules, View, Views
from fh_env.agent import check_turn
from fh_env.core.arrays import as_tables
from fh_env.core.batched import Indices
from fh_env.core.chance import streams
from fh_env.support.words import in_a_list, printable

MAX_TEMPERATURE = 100


class Tier:
    """An agent that makes its network's likeliest move, among those that the file's restrictions allow.

    `files` holds a network for each preset that the tier plays, and a view's rules choose between them.
    """

    stateless = True

    def __init__(self, name: str, files: Mapping[str, Path | TierFile]) -> None:
        self.name = name
        self.styles: tuple[str, ...] = ()
        self.temperature = 0.0
        self._sampling_seed = 0
        self.files = {preset: file.path if isinstance(file, TierFile) else file for preset, file in files.items()}
        self._held = {preset: file for preset, file in files.items() if isinstance(file, TierFile)}
        self._opened = dict(self._held)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": dict(self._held)}  # A file that ships can be opened again.

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def with_style(self, restrictions: Iterable[str]) -> Self:
        """Return a copy that also keeps to these restrictions. Where they clash with its own, they prevail."""
        restrictions = checked(restrictions)
        styled = copy.copy(self)
        styled.name = "-".join([*restrictions, self.name])
        styled.styles = restrictions + self.styles
        return styled

    def with_temperature(self, temperature: float, seed: int | None = None) -> Self:
        """Return a copy that samples its moves, with its logits divided by `temperature`. At 0 it makes the likeliest.

        A move depends only on the seed and the view, so asking again gives the same one.
        """
        if type(self) is not Tier:
            raise AgentError(f"{self.name} searches, so it cannot also sample at a temperature")
        if not 0 <= temperature <= MAX_TEMPERATURE:
            raise AgentError(f"a temperature is from 0 to {MAX_TEMPERATURE}, not {temperature}")
        sampling = copy.copy(self)
        sampling.name = f"{self.name}~{temperature:g}"
        sampling.temperature = temperature
        sampling._sampling_seed = int(streams(seed)[0])
        return sampling

    def check(self, rules: Rules) -> None:
        """Raise `AgentError` unless the tier has a network for the preset of these rules."""
        if rules.preset not in self.files:
            raise AgentError(f"{self.name} was trained for {in_a_list(self.files)}, and cannot play {rules.preset}")

    def notice(self, rules: Rules) -> str | None:
        """Return a warning for the user if these rules have options that are new to it. It refuses other presets."""
        file = self.file(rules)
        options = sorted(file.rules.house_options.keys() | rules.house_options.keys())
        new = [name for name in options if not file.was_trained_for(name, getattr(rules, name))]
        if not new:
            return None
        settings = ", ".join(f"{name}={getattr(rules, name)}" for name in new)
        return f"{self.name} was not trained for {settings}, and may play worse."

    def file(self, rules: Rules) -> TierFile:
        """Return the network for these rules, opening it if this is its first use."""
        if rules.preset not in self._opened:
            self.check(rules)
            self._opened[rules.preset] = open_tier(self.files[rules.preset])
        return self._opened[rules.preset]

    def restrictions(self, rules: Rules) -> tuple[str, ...]:
        """Return the names of all the restrictions that it keeps to under these rules: its styles, and its file's."""
        return checked(self.styles + self.file(rules).restrictions)

    def policy(self, rules: Rules) -> Policy:
        """Return the tier's quickest policy for these rules, with its restrictions.

        That runs in kernels where it can. They round otherwise than `act` does, so a near tie may fall differently.
        """
        return self._sampling(quickest_policy(self.file(rules), self.restrictions(rules)))

    def act(self, view: View) -> int:
        """Return the network's likeliest move, or a sample if the tier has a temperature."""
        if self.temperature:
            return int(self.act_batch(Views.of(view))[0])
        return int(self._logits(view).argmax())

    def act_batch(self, views: Views) -> Indices:
        """Return a move for each view, as `act` does."""
        check_turn(self.name, views.tables)
        return self._graph_policy(views.rules).act_batch(views)

    def preferences(self, view: View) -> dict[str, float]:
        """Return each legal move's probability under the network, best first. A barred move has none."""
        logits = self._logits(view).astype(float)
        odds = np.exp(logits - logits.max())
        ranked = sorted(view.legal_actions, key=lambda action: -logits[action])
        return {ACTIONS[action]: float(odds[action] / odds.sum()) for action in ranked}

    def _graph_policy(self, rules: Rules) -> Policy:
        """The graph defines a tier's moves, since it is the same on every processor."""
        return self._sampling(Policy(OnnxBackend(self.file(rules)), self.restrictions(rules)))

    def _sampling(self, policy: Policy) -> Policy:
        policy.temperature = self.temperature
        policy.seed = self._sampling_seed
        return policy

    def _logits(self, view: View) -> Matrix:
        policy = self._graph_policy(view.rules)
        tables = as_tables(view.table)
        check_turn(self.name, tables)
        logits: Matrix = policy.logits(tables, np.arange(1))[0]
        return logits


def quickest_policy(file: TierFile, restrictions: Iterable[str] = ()) -> Policy:
    """Return a file's network as a policy with only these restrictions: in kernels if possible, or else its graph."""
    kernels = _in_kernels(file)
    return Policy(
        kernels or OnnxBackend(file),
        restrictions,
        lowest_of_equals=file.lowest_of_equals,
        share_answers="history" not in file.inputs,
    )


@functools.lru_cache(maxsize=16)
def _in_kernels(file: TierFile) -> KernelBackend | None:
    """Return None for a file that does not hold the built-in network, or a processor that cannot run the kernels."""
    shape = file.network_shape()
    if shape is None or not can_compile(shape.width):
        return None
    if not all(np.isfinite(weight).all() for weight in file.weights.values()):
        return None  # The graph's results are checked each time, and the kernels' are not.
    weights = [weights_of(number, shape.specialists, file.weights) for number in range(shape.specialists)]
    tables = probes(shape.preset)
    expected = OnnxBackend(file).logits(tables, np.arange(len(tables)))
    try:
        return KernelBackend(shape, weights, expected)
    except NotThisNetwork as reason:
        warning = f"{file.path.name} is not the network that its metadata describes ({reason}), so searches slowly"
        warnings.warn(printable(warning), AgentWarning, stacklevel=2)
        return None
