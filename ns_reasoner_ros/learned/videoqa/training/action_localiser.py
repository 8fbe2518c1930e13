"""NS-VideoQA's dynamic scene parser, made causal: each tick says what has lately happened, and when."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ns_reasoner_ros.learned.training.layers import HIDDEN, AttentionBlock, Calibration
from ns_reasoner_ros.learned.videoqa.features import ACTION_TICKS, SLOTS, WIDTH

_WIDTH = 32
_ATTENDED = 8
# For each scale, how long ago the actions that it answers for began, in seconds.
_REACHES = ((0.0, 3.0), (1.5, 6.0), (4.0, float("inf")))
_WARM_UP_TICKS = 12
"""The first ticks of a window have too little past to be judged."""
_FOCUS = 2.0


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
        self.calibration = Calibration()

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
            logits, ago = (each[:, _WARM_UP_TICKS // stride :] for each in (logits, ago))
            target, counts = true_ago[:, judged], weight[:, judged]
            is_true = truth[:, judged] * (target[..., 0] >= nearest) * (target[..., 0] <= farthest)
            errors = focal_loss(logits, is_true) + is_true * diou_loss(ago, target)
            total = total + (errors * counts).sum() + self.calibration.loss(logits, is_true, counts)
            positives = positives + (is_true * counts).sum()
        return total / positives.clamp(min=10.0)


def focal_loss(logits: Tensor, truth: Tensor) -> Tensor:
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
