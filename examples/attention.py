"""A model of your own: attention over the hand's moves, with a value head.

fh train --recipe examples/attention.toml --run runs/attention
fh export runs/attention
fh eval attention club
"""

import torch
from torch import nn

import fh_env
from fh_train import SuitFeatures

WIDTH = 64
HEADS = 2
HEAD_WIDTH = 16
MOVES, SEATS, STAGES = fh_env.HISTORY_TOKENS
LONGEST = 60  # Later moves are left out. Very few hands have any.


class Block(nn.Module):
    """Each suit learns from the other three, and from the table."""

    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.talk = nn.Sequential(nn.Linear(4 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
        self.think = nn.Linear(WIDTH, WIDTH)
        self.answer = nn.Linear(WIDTH, WIDTH)

    def forward(self, suits, table):
        normed = self.norm(suits)
        table = table + self.talk(torch.cat([table, normed[:, 0], normed.mean(1), normed.amax(1)], 1))
        return suits + self.answer((self.think(normed) + table[:, None]).relu()), table


class Net(nn.Module):
    def __init__(self, rules):
        super().__init__()
        self.features = features = SuitFeatures(rules)
        self.read_suit = nn.Linear(features.suit_size, WIDTH)
        self.read_table = nn.Linear(features.table_size, WIDTH)

        self.move = nn.Embedding(MOVES * SEATS, HEAD_WIDTH)  # What was done, and by whom.
        self.stage = nn.Embedding(STAGES, HEAD_WIDTH)
        self.query = nn.Linear(2 * WIDTH, HEADS * HEAD_WIDTH)
        self.recall = nn.Linear(HEADS * HEAD_WIDTH, WIDTH)

        self.blocks = nn.ModuleList([Block(), Block()])
        self.norm = nn.LayerNorm(WIDTH)
        self.suit_policy = nn.Linear(WIDTH, features.suit_slots)
        self.table_policy = nn.Linear(2 * WIDTH, features.table_slots)
        self.value = nn.Linear(2 * WIDTH, 1)

    def forward(self, observation, action_mask, history):
        suits, table, slots = self.features(observation, action_mask)
        table = self.read_table(table).relu()
        suits = (self.read_suit(suits) + table[:, None]).relu()

        # The position asks the questions, and the moves so far answer. Rows of zeros are padding.
        move, seat, stage = history[:, :LONGEST].long().unbind(2)
        tokens = self.move(move * SEATS + seat) + self.stage(stage)
        queries = self.query(torch.cat([table, suits.mean(1)], 1)).unflatten(1, (HEADS, HEAD_WIDTH))
        scores = (queries @ tokens.mT / HEAD_WIDTH**0.5).masked_fill(move[:, None] == 0, -30)
        table = table + self.recall((scores.softmax(2) @ tokens).flatten(1))

        for block in self.blocks:
            suits, table = block(suits, table)
        suits = self.norm(suits)
        summary = torch.cat([table, suits.mean(1)], 1)
        logits = self.features.by_action(self.suit_policy(suits), self.table_policy(summary), slots)
        return {"logits": logits, "value": self.value(summary)}

    def hidden_matrices(self):
        """Optional: these learn by Muon, which is quicker here than Adam."""
        layers = nn.ModuleList([self.read_suit, self.read_table, self.query, self.recall, self.blocks])
        return [weight for weight in layers.parameters() if weight.ndim == 2]
