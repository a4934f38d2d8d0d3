"""Models for the tests to name: some that keep the contract, and one for each way of breaking it."""

import torch
from torch import nn

import fh_env
import fh_train
from fh_train.algorithms.forks.algorithm import ForkedHands

SIZE, ACTIONS = fh_env.OBSERVATION_SIZE, len(fh_env.ACTIONS)


class Plain(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(SIZE, 16), nn.Dropout(0.1), nn.ReLU(), nn.Linear(16, ACTIONS))

    def forward(self, observation, action_mask):
        return self.layers(observation).masked_fill(action_mask == 0, -torch.inf)


class Sized(Plain):
    class Settings(fh_train.Settings):
        hidden: int = 16

    def __init__(self, settings):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(SIZE, settings.hidden), nn.Linear(settings.hidden, ACTIONS))


class Remembering(nn.Module):
    """It reads only the history, and has all three heads."""

    def __init__(self, rules):
        super().__init__()
        self.preset, self.moves = rules.preset, nn.Embedding(fh_env.HISTORY_TOKENS[0], 8, padding_idx=0)
        self.heads = nn.Linear(8, ACTIONS + 1 + 53 * 4)

    def forward(self, history):
        logits, value, beliefs = self.heads(self.moves(history[..., 0].long()).sum(1)).split([ACTIONS, 1, 53 * 4], 1)
        return {"logits": logits, "value": value, "beliefs": beliefs.unflatten(1, (53, 4))}


class Transformer(Remembering):
    def __init__(self, rules):
        super().__init__(rules)
        self.reader = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)

    def forward(self, history):
        moves = history[..., 0].long()
        padding = (moves == 0) & (torch.arange(moves.shape[1]) > 0)
        return self.heads(self.reader(self.moves(moves), src_key_padding_mask=padding)[:, 0])[:, :ACTIONS]


class Recurrent(Remembering):
    def __init__(self, rules):
        super().__init__(rules)
        self.reader = nn.LSTM(8, 8, batch_first=True)

    def forward(self, history):
        return self.heads(self.reader(self.moves(history[..., 0].long()))[0].mean(1))[:, :ACTIONS]


def breaking(change):
    return type("Broken", (Plain,), {"forward": lambda self, observation: change(self.layers(observation))})


Narrow = breaking(lambda logits: logits[:, :10])
NotANumber = breaking(lambda logits: logits * torch.nan)
Pair = breaking(lambda logits: (logits, logits[:, 0]))
Misspelt = breaking(lambda logits: {"logits": logits, "values": logits[:, 0]})
WideValue = breaking(lambda logits: {"logits": logits, "value": logits})
Raising = breaking(lambda logits: logits @ logits)
Detached = breaking(torch.Tensor.detach)
Branching = breaking(lambda logits: logits if logits.sum() > 0 else -logits)
Mixing = breaking(lambda logits: 100 * (logits - logits.mean(0)))


class Unnamed(Plain):
    def forward(self, x):
        return self.layers(x)


class Needy(Plain):
    def __init__(self, width):
        super().__init__()


class Decaying(ForkedHands):
    """An algorithm with a loss and a setting of its own."""

    class Settings(ForkedHands.Settings):
        decay: float = 1000.0

    def losses(self, batch):
        losses = super().losses(batch)
        losses.trained["size"] = self.settings.decay * sum(
            weight.square().sum() for weight in self.learner.parameters()
        )
        return losses
