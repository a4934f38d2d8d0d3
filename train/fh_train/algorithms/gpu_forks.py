"""The forked-hand method with the whole game on the GPU: the tables, the other players and the samples."""

import importlib.util

import numpy as np
import torch
from torch import Tensor

import fh_agents
from fh_agents.search.match_equity import hand_points
from fh_env import Rules
from fh_env.core.many import Indices
from fh_env.core.table import Tables
from fh_train.algorithms.base import Algorithm, Losses, clipped_objective, drift
from fh_train.algorithms.forks import KEPT_TIES, advantages_of_forks
from fh_train.collectors.iteration import AUCTION_STAKE, LEARNER
from fh_train.config import OWN_NAMES, Config
from fh_train.errors import ConfigError
from fh_train.gpu.features import packed_features
from fh_train.gpu.lines import FIELDS
from fh_train.gpu.playing import play_lines, player_for
from fh_train.gpu.samples import Stakes, labels_of, results_of
from fh_train.models.learner import RULED_OUT, losses_of_beliefs
from fh_train.models.network import Network


class GpuForks(Algorithm):
    """Its samples are in order of their fields, so that each specialist's are a run of them."""

    @staticmethod
    def check(config: Config) -> None:
        if config.model:
            raise ConfigError(f"gpu_forks trains only the built-in network, and not {config.model}: use forks")
        if config.coaching:
            raise ConfigError("gpu_forks has no coach, so coaching must be 0")
        if config.device != "cpu" and not all(map(importlib.util.find_spec, ["numba_cuda", "triton"])):
            raise ConfigError('gpu_forks needs the gpu extra. In a checkout of fh-env, run: pip install ".[gpu]"')
        for name in (config.mix("partner") | config.mix("opponents")).keys() - OWN_NAMES:
            player_for(name, fh_agents.load(name, seed=0), Rules.of(config.rules), torch.device("cpu"))

    def collect(self, tables: Tables) -> int:
        iteration, config, hands = self.iteration, self.config, len(tables)
        lines, size = play_lines(iteration, tables, seating := iteration.seating(hands))
        branches = torch.arange(hands, size, device=lines.used.device)
        stakes = Stakes(float(AUCTION_STAKE), iteration.trick_bonus, config.match_weight, int(config.equity == "table"))
        returns, stakes_of_forks, fields = results_of(lines, branches, stakes)

        is_tie = returns[:, 0] == returns[:, 1]
        kept = (~is_tie | (torch.rand_like(stakes_of_forks) < KEPT_TIES)).nonzero()[:, 0]
        kept = kept[fields[kept].argsort(stable=True)]
        self.starts = [0, *fields[kept].bincount(minlength=FIELDS).cumsum(0).tolist()]
        branches, self.weights = branches[kept], torch.where(is_tie[kept], 1.0, KEPT_TIES)
        self.actions, self.log_probs = lines.actions[branches], lines.log_probs[branches]
        temperature = iteration.temperature
        self.advantages = advantages_of_forks(returns[kept], self.log_probs, temperature, stakes_of_forks[kept])
        self.features = packed_features(config.rules, lines.positions, branches)
        self.labels = labels_of(lines, branches)

        self.figures["play/forks_per_hand"] = size / hands - 1
        self._note_margins(tables, seating)
        return len(kept)

    def _note_margins(self, tables: Tables, seating: Indices) -> None:
        """So many hands measure the learner as it goes, though it is sampling its moves."""
        points = hand_points(tables, np.zeros(len(tables), np.int64))
        is_unaided = (seating[:, :: self.iteration.rules.sides] == LEARNER).all(1)
        for number, name in enumerate(self.iteration.others(), 1):
            if len(against := points[is_unaided & (seating[:, 1] == number)]):
                self.figures[f"margin/{name}"] = float(against.mean())

    def losses(self, batch: Indices) -> Losses:
        rows = self.learner.tensor(batch := np.sort(batch))
        logits, beliefs = self._heads(rows.tensor_split(np.searchsorted(batch, self.starts[1:-1]).tolist()))
        considered, allowed, holders = (labels[rows] for labels in self.labels)
        policy, weights = logits.masked_fill(~allowed, RULED_OUT), self.weights[rows] / self.weights[rows].mean()
        log_ratios = policy.log_softmax(1).gather(1, self.actions[rows]) - self.log_probs[rows]
        objective = clipped_objective(log_ratios, self.advantages[rows], self.config.clip).mean(1)

        trained = {"policy": -(weights * objective).mean()}
        if self.config.belief_weight:
            trained["belief"] = (
                self.config.belief_weight * (weights * losses_of_beliefs(beliefs, holders.long())).mean()
            )
        if self.config.natural_weight:
            barred = logits.masked_fill(~considered, RULED_OUT).logsumexp(1) - policy.logsumexp(1)
            trained["natural"] = self.config.natural_weight * barred.mean()
        return Losses(trained, drift(log_ratios[:, 0], self.config.clip))

    def _heads(self, by_field: tuple[Tensor, ...]) -> tuple[Tensor, Tensor]:
        network, parts = self.learner.model, []
        assert isinstance(network, Network)
        for field, rows in enumerate(by_field):
            if len(rows):
                specialist = network[min(field, network.shape.specialists - 1)]
                parts.append(specialist.heads(self.features.only(rows).aligned(specialist.features)))
        return torch.cat([part["logits"] for part in parts]), torch.cat([part["beliefs"] for part in parts])
