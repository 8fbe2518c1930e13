"""NS-VideoQA's two scene parsers, the static one for relations and the dynamic one for actions."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ns_reasoner_ros.learned.training.layers import HIDDEN, AttentionBlock, PlattScaling
from ns_reasoner_ros.learned.videoqa.features import ACTION_TICKS, RELATION_TICKS, SLOTS, WIDTH

_WIDTH = 32
_ATTENDED = 8
# For each scale, how long ago the actions that it answers for began, in seconds.
_REACHES = ((0.0, 3.0), (1.5, 6.0), (4.0, float("inf")))
_WARM_UP_TICKS = 12
"""The first ticks of a window have too little past to be judged."""
_FOCUS = 2.0


class RelationTransformer(nn.Module):
    """The static scene parser: attention between one frame's pairs, then along a sliding window."""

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
        self.calibration = PlattScaling()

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
    """A ranking loss, by which each true label should beat each false one by 1.

    Most pairs have no relation, so both sides get a label of score 0, which becomes the threshold.
    """
    ones = torch.ones_like(truth[..., :1])
    scores = torch.cat([margins, 0 * ones], -1)
    pairs = torch.cat([truth, ones], -1)[..., :, None] * torch.cat([1 - truth, ones], -1)[..., None, :]
    shortfall = (1 - scores[..., :, None] + scores[..., None, :]).relu()
    return (pairs * shortfall).sum((-1, -2)) - 1  # The threshold cannot beat itself.


class _Scale(nn.Module):
    def __init__(self, *, halves: bool) -> None:
        super().__init__()
        self.down = nn.Conv1d(_WIDTH, _WIDTH, 2, stride=2, groups=_WIDTH) if halves else None
        if self.down:
            nn.init.normal_(self.down.weight, 0.5, 0.1)
        self.block = AttentionBlock(_WIDTH)
        self.lag_bias = nn.Parameter(-torch.tensor([[0.6], [0.1]]) * torch.arange(_ATTENDED))

    def forward(self, tokens: Tensor) -> Tensor:
        if self.down:
            tokens = self.down(tokens.transpose(1, 2)).transpose(1, 2)
        steps = torch.arange(tokens.shape[1])
        lags = steps[:, None] - steps
        hidden = HIDDEN * ((lags < 0) | (lags >= _ATTENDED)).float()
        encoded: Tensor = self.block(tokens, self.lag_bias[:, lags.clamp(0, _ATTENDED - 1)] + hidden)
        return encoded


class ActionLocaliser(nn.Module):
    """The dynamic scene parser, made causal: each tick says what has lately happened, and when."""

    INPUT_SHAPE = (SLOTS, ACTION_TICKS, WIDTH)
    OUTPUTS = ("scores", "ago")

    def __init__(self, label_count: int) -> None:
        super().__init__()
        self.embed = nn.Linear(WIDTH, _WIDTH)
        self.project = nn.Conv1d(_WIDTH, _WIDTH, 3)
        self.scales = nn.ModuleList(_Scale(halves=level > 0) for level in range(len(_REACHES)))
        self.neck = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH), nn.ReLU())
        self.head = nn.Linear(_WIDTH, 3 * label_count)
        nn.init.constant_(self.head.bias[::3], -2.5)  # Nearly every tick is of no action.
        self.calibration = PlattScaling()

    def pyramid(self, features: Tensor) -> list[tuple[Tensor, Tensor]]:
        """For each scale, logits (batch, steps, verbs), and seconds since the start and the end (..., 2).

        A step sees nothing later than its own last tick.
        """
        tokens = self.embed(features).relu()
        tokens = tokens + self.project(functional.pad(tokens.transpose(1, 2), (2, 0))).relu().transpose(1, 2)
        levels = []
        for level, scale in enumerate(self.scales):
            tokens = scale(tokens)
            outputs = self.head(self.neck(tokens)).reshape(*tokens.shape[:2], -1, 3)
            ended = functional.softplus(outputs[..., 1])
            began = ended + functional.softplus(outputs[..., 2]) * (1 + level)
            levels.append((outputs[..., 0], torch.stack([began, ended], -1)))
        return levels

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """For the last tick: probabilities (batch, scales, verbs), and times as in `pyramid`."""
        levels = self.pyramid(features)
        logits = torch.stack([logits[:, -1] for logits, _ in levels], 1)
        return torch.sigmoid(self.calibration(logits)), torch.stack([ago[:, -1] for _, ago in levels], 1)

    def loss(self, features: Tensor, truth: Tensor, weight: Tensor, true_ago: Tensor) -> Tensor:
        """`truth` and `weight` are (batch, ticks, verbs), and `true_ago` has both times for each."""
        total, positives = torch.zeros(()), torch.zeros(())
        for level, (logits, ago) in enumerate(self.pyramid(features)):
            stride, (nearest, farthest) = 2**level, _REACHES[level]
            judged = slice(_WARM_UP_TICKS + stride - 1, None, stride)
            logits, ago = (tensor[:, _WARM_UP_TICKS // stride :] for tensor in (logits, ago))
            target, counts = true_ago[:, judged], weight[:, judged]
            is_true = truth[:, judged] * (target[..., 0] >= nearest) * (target[..., 0] <= farthest)
            errors = focal_loss(logits, is_true) + is_true * diou_loss(ago, target)
            total = total + (errors * counts).sum() + self.calibration.loss(logits, is_true, counts)
            positives = positives + (is_true * counts).sum()
        return total / positives.clamp(min=10.0)


def focal_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Cross-entropy that gives little weight to what is already predicted well."""
    surprise = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    return surprise * (logits.sigmoid() - truth).abs() ** _FOCUS


def diou_loss(first: Tensor, second: Tensor) -> Tensor:
    """Of intervals given as (high, low): one less their IoU, plus how far apart their centres are."""
    (high, low), (other_high, other_low) = first.unbind(-1), second.unbind(-1)
    shared = (torch.minimum(high, other_high) - torch.maximum(low, other_low)).relu()
    union = (high - low) + (other_high - other_low) - shared
    span = torch.maximum(high, other_high) - torch.minimum(low, other_low)
    apart = (high + low - other_high - other_low) / 2
    return 1 - shared / (union + 1e-6) + (apart / (span + 1e-6)) ** 2
