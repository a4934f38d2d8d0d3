"""Starting the built-in network for one preset from what it has learned in another."""

import collections
from collections.abc import Hashable, Iterable

import torch
from torch import Tensor

from fh_agents.networks.features import CLOSED_PLANES, SUIT_ACTIONS, Wiring, wiring_for
from fh_agents.networks.router import MISERES
from fh_env import Rules
from fh_env.core.cards import HEARTS
from fh_train.models.network import Network
from fh_train.models.specialist import HOLDERS


def transplant(donor: Network, rules: Rules, reads_rules: bool = False) -> Network:
    """Fit a network to a preset, and perhaps to reading the house options if it does not already.

    Each feature and move that both networks have keeps its weights, and the rest start at 0.
    """
    reads_rules = reads_rules or donor.reads_rules
    specialists = donor.shape.specialists if rules.open_misere else min(donor.shape.specialists, MISERES)
    network = Network(donor.shape._replace(preset=rules.preset, specialists=specialists, reads_rules=reads_rules))
    old = _labels(wiring_for(donor.shape.preset, donor.reads_rules))
    new = _labels(wiring_for(rules.preset, reads_rules))
    for number in range(specialists):
        weights = donor[number].state_dict()
        for name, (axis, labels) in new.items():
            weights[name] = _rearranged(weights[name], axis, old[name][1], labels)
        network[number].load_state_dict(weights)
    return network


def _labels(wiring: Wiring) -> dict[str, tuple[int, list[Hashable]]]:
    """For each weight whose shape depends on the preset: along which axis, and what each entry there stands for."""
    closed = [(plane, place) for plane in CLOSED_PLANES for place in range(wiring.places)]
    slots = [*range(wiring.places), *range(-SUIT_ACTIONS, 0)]
    heads = {"suit_policy": slots, "suit_belief": [slot for slot in slots for _ in range(HOLDERS)]}
    return {
        "read_suit.weight": (1, _numbered([*closed, *wiring.suit_sources[HEARTS, 0].tolist()])),  # The longest row.
        "read_table.weight": (1, _numbered(wiring.table_sources.tolist())),
        **{f"{head}.{part}": (0, _numbered(rows)) for head, rows in heads.items() for part in ("weight", "bias")},
    }


def _numbered(labels: Iterable[Hashable]) -> list[Hashable]:
    """Pair each label with how often it has come before, to tell repeats apart."""
    seen: collections.Counter[Hashable] = collections.Counter()
    numbered: list[Hashable] = []
    for label in labels:
        numbered.append((label, seen[label]))
        seen[label] += 1
    return numbered


def _rearranged(weight: Tensor, axis: int, old: list[Hashable], new: list[Hashable]) -> Tensor:
    zeros = torch.zeros_like(weight.narrow(axis, 0, 1))
    sources = [old.index(label) if label in old else len(old) for label in new]
    return torch.cat([weight, zeros], axis).index_select(axis, torch.tensor(sources))
