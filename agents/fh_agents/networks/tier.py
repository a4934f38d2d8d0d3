"""An agent that makes a network's likeliest move."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_agents.networks.tier_file import TierFile, open_tier
from fh_env import ACTIONS, AgentError, Rules, View, Views
from fh_env.agent import check_turn
from fh_env.core.batched import Flags
from fh_env.core.table import Tables

Bar = Callable[[Tables], Flags]
"""`[n, action]`: the moves that a tier never makes, whatever its network thinks. It must leave a legal one."""


class Tier:
    """`files` holds a network for each preset that the tier plays. The view's rules choose between them."""

    stateless = True

    def __init__(self, name: str, files: Mapping[str, Path | TierFile], bar: Bar | None = None) -> None:
        self.name, self.bar = name, bar
        self.files = {preset: file.path if isinstance(file, TierFile) else file for preset, file in files.items()}
        self._held = {preset: file for preset, file in files.items() if isinstance(file, TierFile)}
        self._opened = dict(self._held)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": dict(self._held)}  # A file that ships can be opened again.

    def check(self, rules: Rules) -> None:
        """Raise unless the tier plays this preset."""
        if rules.preset not in self.files:
            raise AgentError(f"{self.name} was trained for {' and '.join(self.files)}, and cannot play {rules.preset}")

    def notice(self, rules: Rules) -> str | None:
        """A warning for the user, if the tier would play under options that are new to it. It refuses other presets."""
        trained_for = self.file(rules).rules
        options = trained_for.house_options.keys() | rules.house_options.keys()
        new = [
            f"{name}={getattr(rules, name)}"
            for name in sorted(options)
            if getattr(rules, name) != getattr(trained_for, name)
        ]
        return f"{self.name} was not trained for {', '.join(new)}, and may play worse." if new else None

    def file(self, rules: Rules) -> TierFile:
        if rules.preset not in self._opened:
            self.check(rules)
            self._opened[rules.preset] = open_tier(self.files[rules.preset])
        return self._opened[rules.preset]

    def act(self, view: View) -> int:
        return int(self._logits(view).argmax())

    def act_batch(self, views: Views) -> NDArray[np.int64]:
        check_turn(self.name, views.tables)
        file, masks = self.file(views.rules), views.action_mask
        actions, choosing = masks.argmax(1), np.flatnonzero(masks.sum(1) > 1)
        logits = file.logits(*(rows[choosing] for rows in inputs_of(file, views)))
        actions[choosing] = self._unbarred(logits, views, choosing).argmax(1)
        return actions

    def preferences(self, view: View) -> dict[str, float]:
        """Each legal move's probability under the network, best first."""
        logits = self._logits(view).astype(float)
        odds = np.exp(logits - logits.max())
        ranked = sorted(view.legal_actions, key=lambda action: -logits[action])
        return {ACTIONS[action]: float(odds[action] / odds.sum()) for action in ranked}

    def _logits(self, view: View) -> NDArray[np.float32]:
        views, file = Views.of(view), self.file(view.rules)
        check_turn(self.name, views.tables)
        return self._unbarred(file.logits(*inputs_of(file, views)), views, np.arange(1))[0]

    def _unbarred(self, logits: NDArray[np.float32], views: Views, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        return np.where(self.bar(views.tables)[rows], np.float32(-np.inf), logits) if self.bar else logits

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


def inputs_of(file: TierFile, views: Views) -> list[NDArray[np.int8]]:
    """The arguments of `file.logits` and `file.beliefs`."""
    return [views.observation, views.action_mask, *([views.history] if "history" in file.inputs else [])]
