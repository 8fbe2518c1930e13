"""Layers written with plain operations, which every ONNX reader and TensorRT version has."""

import torch
from torch import Tensor, nn
from torch.nn import functional

HIDDEN = -1e4
"""Added to an attention score, this hides a token. It is finite so that FP16 can bear it."""


def group_lasso(layer: nn.Linear) -> Tensor:
    """A penalty that drops the inputs that do not help."""
    return layer.weight.square().sum(0).add(1e-12).sqrt().sum()


def choice_loss(scores: Tensor, marks: Tensor) -> Tensor:
    """The mean negative log chance of a right candidate. `marks` are 1 if right, 0 if wrong, -1 if absent."""
    offered = scores + HIDDEN * (marks < 0)
    return (offered.logsumexp(1) - (offered + HIDDEN * (marks < 1)).logsumexp(1)).mean()


class AttentionBlock(nn.Module):
    """A transformer layer: self-attention, then a feed-forward network, each after a norm."""

    def __init__(self, width: int, heads: int = 2) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query_key, self.value = nn.Linear(width, 2 * width), nn.Linear(width, width)
        self.mix = nn.Linear(width, width)
        self.feed = nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))

    def forward(self, tokens: Tensor, bias: Tensor, position: Tensor | None = None) -> Tensor:
        """`tokens` is (batch, count, width). `position` is added to the queries and keys alone."""
        normal = self.attention_norm(tokens)
        query, key = self.query_key(normal if position is None else normal + position).chunk(2, -1)
        scores = self._split(query) @ self._split(key).transpose(2, 3) * self.head_width**-0.5
        mixed = (scores + bias).softmax(-1) @ self._split(self.value(normal))
        tokens = tokens + self.mix(mixed.transpose(1, 2).flatten(2))
        return torch.add(tokens, self.feed(self.feed_norm(tokens)))

    def _split(self, tokens: Tensor) -> Tensor:
        return tokens.reshape(*tokens.shape[:2], self.heads, self.head_width).transpose(1, 2)


class PlattScaling(nn.Module):
    """Turns margins and focal scores into the logits of probabilities. It is fitted alongside them."""

    def __init__(self) -> None:
        super().__init__()
        self.log_scale, self.shift = nn.Parameter(torch.ones(1)), nn.Parameter(torch.zeros(1))

    def forward(self, logits: Tensor) -> Tensor:
        return logits * self.log_scale.exp() + self.shift

    def loss(self, logits: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self(logits.detach()), truth, weight)
