"""A network that counts. Attention cannot: its weights sum to one however often a thing happened."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ns_reasoner_ros.learned.training.layers import group_lasso

_WIDTH = 12
_TICKS_SEEN = 7
_START_SCORE = -4.0
"""So that the first sums, over some hundred ticks, are near a usual count."""


class Tally(nn.Module):
    """Scores each object at each tick by the few ticks around it, and adds the scores up.

    As it never sees a whole window, it cannot learn the counts by heart.
    """

    def __init__(self, traits: int, ticks: int) -> None:
        super().__init__()
        self.gate, self.ticks = nn.Linear(traits, 1), nn.Linear(ticks, _WIDTH)
        self.in_time = nn.Conv1d(_WIDTH, _WIDTH, _TICKS_SEEN, padding=_TICKS_SEEN // 2)
        self.norm, self.score = nn.BatchNorm1d(_WIDTH), nn.Linear(_WIDTH, 1)
        nn.init.zeros_(self.gate.weight)
        nn.init.normal_(self.ticks.weight, std=0.1)
        nn.init.constant_(self.score.bias, _START_SCORE)

    def forward(self, traits: Tensor, ticks: Tensor) -> Tensor:
        """(batch, objects, ticks): what each adds to the count."""
        features = functional.relu(self.ticks(ticks)).flatten(0, 1).transpose(1, 2)
        features = functional.relu(self.norm(self.in_time(features))).transpose(1, 2)
        scores: Tensor = self.score(features).reshape(ticks.shape[:3])
        return scores.sigmoid() * torch.sigmoid(3 * self.gate(traits)) * traits[..., :1]

    def sparsity_loss(self) -> Tensor:
        return group_lasso(self.ticks)
