"""NS-VideoQA's static scene parser: attention between one frame's pairs, then along a sliding window."""

import torch
from torch import Tensor, nn

from ns_reasoner_ros.learned.training.layers import HIDDEN, AttentionBlock, Calibration
from ns_reasoner_ros.learned.videoqa.features import RELATION_TICKS, SLOTS, WIDTH

_WIDTH = 32


class RelationTransformer(nn.Module):
    INPUT_SHAPE = (1, SLOTS, RELATION_TICKS, WIDTH)
    OUTPUTS = ("scores",)

    def __init__(self, label_count: int) -> None:
        super().__init__()
        self.embed = nn.Linear(WIDTH, 2 * _WIDTH)
        self.narrow = nn.Linear(2 * _WIDTH, _WIDTH)
        self.spatial, self.temporal = AttentionBlock(_WIDTH), AttentionBlock(_WIDTH)
        self.position = nn.Parameter(0.3 * torch.randn(RELATION_TICKS, _WIDTH))
        # Slots have no order, so this alone tells a pair's own past from that of the others.
        self.same_pair_bias = nn.Parameter(torch.tensor([4.0, 1.0]).reshape(2, 1, 1))
        self.head = nn.Linear(_WIDTH, label_count)
        self.calibration = Calibration()

    def margins(self, features: Tensor) -> Tensor:
        """(batch, slots, ticks, features) gives (batch, slots, labels), for the last tick."""
        frames = features.transpose(1, 2)
        empty = HIDDEN * (1 - frames.abs().sum(-1).clamp(max=1.0))
        tokens = self.narrow(self.embed(frames).relu())
        tokens = self.spatial(tokens.reshape(-1, SLOTS, _WIDTH), empty.reshape(-1, 1, 1, SLOTS))

        count = RELATION_TICKS * SLOTS
        ticks, slots = torch.arange(count) // SLOTS, torch.arange(count) % SLOTS
        bias = empty.reshape(-1, 1, 1, count) + self.same_pair_bias * (slots[:, None] == slots).float()
        tokens = self.temporal(tokens.reshape(-1, count, _WIDTH), bias, self.position[ticks])
        margins: Tensor = self.head(tokens[:, -SLOTS:])
        return margins

    def forward(self, features: Tensor) -> Tensor:
        return torch.sigmoid(self.calibration(self.margins(features)))

    def loss(self, features: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
        margins = self.margins(features)
        ranking = (margin_loss(margins, truth) * weight).sum() / weight.sum().clamp(min=1.0)
        return ranking + self.calibration.loss(margins, truth, weight[..., None])


def margin_loss(margins: Tensor, truth: Tensor) -> Tensor:
    """Each true label should beat each false one by 1.

    Most pairs have no relation, so both sides get a label of score 0, which becomes the threshold.
    """
    ones = torch.ones_like(truth[..., :1])
    scores = torch.cat([margins, 0 * ones], -1)
    pairs = torch.cat([truth, ones], -1)[..., :, None] * torch.cat([1 - truth, ones], -1)[..., None, :]
    shortfall = (1 - scores[..., :, None] + scores[..., None, :]).relu()
    return (pairs * shortfall).sum((-1, -2)) - 1  # The threshold cannot beat itself.
