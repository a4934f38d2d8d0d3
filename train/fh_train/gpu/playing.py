"""Playing hands and all their forks on a device, a choice at a time."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fh_agents.bots.club import Club
from fh_agents.networks.shipped import misleading_calls
from fh_agents.networks.tier import Tier
from fh_env import Agent, Rules
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.many import Indices
from fh_env.core.table import TABLE, Tables
from fh_train.collectors.iteration import Iteration
from fh_train.errors import ConfigError
from fh_train.export.tiers import network_in_tier
from fh_train.gpu.features import Packed, packed_features
from fh_train.gpu.launch import as_bytes, for_each
from fh_train.gpu.lines import CLUB, FIELDS, LEARNS, NATURAL, Lines, advance, move
from fh_train.models.contract import device_of
from fh_train.models.network import Network
from fh_train.models.snapshot import Snapshot
from fh_train.models.specialist import Specialist

MOST_LINES = 40  # for each hand, on average. Any further fork is not made.
POSITIONS = 512  # Room to remember, for each hand.

Forward = Callable[[Packed], Tensor]
"""A specialist's logits."""


class Player(NamedTuple):
    traits: int
    specialists: Sequence[Forward] = ()


def players_in(iteration: Iteration) -> list[Player]:
    """The learner, and all who have been seated."""
    model, rules = iteration.learner.model, iteration.rules
    learner = Player(LEARNS | NATURAL * (iteration.config.natural_weight > 0), _specialists(model))
    return [learner, *(player_for(name, agent, rules, device_of(model)) for name, agent in iteration.others().items())]


def player_for(name: str, agent: Agent, rules: Rules, device: torch.device) -> Player:
    if type(agent) is Club and not agent.barred:
        return Player(CLUB)
    if type(agent) is Snapshot:
        return Player(0, _specialists(agent.model))
    if type(agent) is Tier and agent.bar in (None, misleading_calls):
        return Player(NATURAL if agent.bar else 0, _specialists_in(agent.file(rules).path, device))
    raise ConfigError(f"gpu_forks can seat only club, and the built-in network without search, so not {name}")


@functools.lru_cache(maxsize=16)
def _specialists_in(tier: Path, device: torch.device) -> list[Forward]:
    return _specialists(network_in_tier(tier).to(device))


def _specialists(network: nn.Module) -> list[Forward]:
    """One for each field."""
    assert isinstance(network, Network)
    forwards = [_forward(network[number]) for number in range(network.shape.specialists)]
    return forwards + forwards[-1:] * (FIELDS - len(forwards))


def _forward(specialist: Specialist) -> Forward:
    if device_of(specialist).type == "cuda":
        from fh_train.gpu.fused import Fused

        return Fused(specialist)
    return lambda packed: specialist.heads(packed.aligned(specialist.features))["logits"]


@torch.no_grad()
def play_lines(iteration: Iteration, tables: Tables, seating: Indices) -> tuple[Lines, int]:
    """Finish `tables`. Returns their lines, each `joined` to the one that holds its end, and how many there are."""
    config, players = iteration.config, players_in(iteration)
    lines, size = _new_lines(iteration, tables, seating, players), len(tables)
    where = lines.joined[:size].clone()
    while len(where):
        waits_for = torch.empty_like(where, dtype=torch.int16)
        for_each(len(where), advance, lines, where, waits_for)
        waits_for, order = waits_for.sort()
        numbers = torch.arange(FIELDS * len(players) + 1, dtype=torch.int16, device=where.device)
        starts = torch.searchsorted(waits_for, numbers).tolist()
        where, starts = where[order[starts[0] :]], [start - starts[0] for start in starts]
        iteration.decisions += starts[FIELDS]

        features = packed_features(config.rules, lines.tables, where)
        logits = where.new_empty(len(where), ACTION_COUNT, dtype=torch.float32)
        for number in np.flatnonzero(np.diff(starts)).tolist():
            rows = slice(starts[number], starts[number + 1])
            logits[rows] = players[number // FIELDS].specialists[number % FIELDS](features.only(rows))
        for_each(len(where), move, lines, where, logits, config.branching, config.exploration)

        before, size = size, min(int(lines.used), len(lines.tables))
        where = torch.cat([where, torch.arange(before, size, device=where.device)])
    while not torch.equal(further := lines.joined[lines.joined], lines.joined):
        lines.joined.copy_(further)
    as_bytes(tables).copy_(lines.tables[: len(tables)])
    return lines, size


def _new_lines(iteration: Iteration, tables: Tables, seating: Indices, players: Sequence[Player]) -> Lines:
    hands, tensor, most = len(tables), iteration.learner.tensor, MOST_LINES * len(tables)
    seeds = iteration.rng.integers(2**64, size=(hands, 2, 1), dtype=np.uint64)
    with device_of(iteration.learner):
        lines = Lines(
            tables=torch.empty(most, TABLE.itemsize, dtype=torch.uint8),
            hands=torch.arange(most),
            joined=torch.arange(most),
            rngs=torch.empty(most, 2, 1, dtype=torch.int64).view(torch.uint64),
            used=torch.tensor([hands]),
            seating=tensor(seating),
            traits=torch.tensor([player.traits for player in players]),
            seen=torch.zeros(1 << (POSITIONS * hands - 1).bit_length(), dtype=torch.int64),
            positions=torch.empty(most, TABLE.itemsize, dtype=torch.uint8),
            actions=torch.empty(most, 2, dtype=torch.int64),
            log_probs=torch.empty(most, 2),
        )
    lines.tables[:hands].copy_(as_bytes(tables))
    lines.rngs[:hands].copy_(torch.from_numpy(seeds))
    return lines
