"""A versioned agent keeps its moves, and a seed its deals.

In each moves.jsonl the agents that came with that release, seeded with 0, play all seats of some hands.
"""

import collections
import hashlib
from pathlib import Path

import numpy as np
import pytest

import fh_agents
from fh_agents.catalogue import BUILT_IN
from fh_env import ACTIONS, Batch, records

RELEASE = Path(__file__).with_name("0.1.0")

# A network's rounding differs between processors, which can tip a near tie. A search magnifies that.
LEAST_AGREEMENT = {
    "adept-v1": 0.99,
    "adept-v2": 0.99,
    "adept-v3": 0.99,
    "expert-v1": 0.99,
    "expert-v2": 0.99,
    "expert-v3": 0.99,
    "mine.onnx": 0.99,
    "master-v3@16": 0.85,
}


def pinned_hands():
    """Return the hands of every release, by the agent that played them and their preset."""
    hands = collections.defaultdict(list)
    for path in sorted(RELEASE.parent.glob("*/moves.jsonl")):
        for hand in records.read(path):
            hands[hand.players[0], hand.rules.preset].append(hand)
    return hands


PINS = pinned_hands()


def test_every_versioned_agent_is_pinned():
    assert {name.partition("@")[0] for name, _ in PINS} >= BUILT_IN.keys() - {"random"}


@pytest.mark.parametrize(("name", "preset"), PINS)
def test_an_agent_repeats_its_moves(name, preset):
    agent = fh_agents.load(RELEASE / name if name.endswith(".onnx") else name, seed=0)
    repeated = []
    for hand in PINS[name, preset]:
        game = hand.replay(0)
        for move in hand.moves:
            if len(game.legal_actions) > 1:
                repeated.append(ACTIONS[agent.act(game.view())] == move)
            game.step(move)
    assert np.mean(repeated) >= LEAST_AGREEMENT.get(name, 1)


@pytest.mark.parametrize(
    ("preset", "digest"),
    [("australian", "b69f03e6051c214c"), ("three_player", "bc04934c5164e576"), ("full_deck", "062ac0ef3cfe7cec")],
)
def test_a_seed_gives_the_same_deals_observations_and_rewards(preset, digest):
    batch = Batch(32, preset, seed=500, reward="points")
    seen = []
    for _ in range(300):
        batch.step(batch.random_actions())
        seen += [batch.observation.tobytes(), batch.action_mask.tobytes(), batch.reward.tobytes()]
    assert hashlib.sha256(b"".join(seen)).hexdigest()[:16] == digest
