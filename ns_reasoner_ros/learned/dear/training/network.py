"""DEAR's three networks. Their arrays are those of graphs.py, with a batch axis in front."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ns_reasoner_ros.learned.dear.graphs import MOVED, REAL
from ns_reasoner_ros.learned.training.layers import HIDDEN, AttentionBlock

_ACTION_WIDTH = 125

_NODE_WIDTH, _PAIR_WIDTH, _WORD_WIDTH, _LSTM_WIDTH = 48, 24, 32, 64
_UNCHANGED_LOGIT = -5.0
_TEMPERATURE = 0.1


class _GraphLayer(nn.Module):
    """Updates a node from its neighbours along each kind of edge, both ways, and from the whole graph."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.send = nn.Linear(_NODE_WIDTH, _PAIR_WIDTH)
        self.update = nn.Linear(2 * _NODE_WIDTH + 2 * channels * _PAIR_WIDTH, _NODE_WIDTH)
        self.norm = nn.LayerNorm(_NODE_WIDTH)

    def forward(self, hidden: Tensor, edges: Tensor, real: Tensor) -> Tensor:
        links = torch.cat([edges, edges.transpose(1, 2)], -1).transpose(2, 3)
        received = (links.flatten(1, 2) @ self.send(hidden).relu()).reshape(*hidden.shape[:2], -1)
        whole = _pooled(hidden, real)[:, None].expand_as(hidden)
        update = self.update(torch.cat([hidden, whole, received.tanh()], -1)).relu()
        return torch.add(hidden, self.norm(update))


class DifferenceEncoder(nn.Module):
    """Stage 1: two graphs to an action vector."""

    def __init__(self, columns: int, channels: int) -> None:
        super().__init__()
        self.embed = nn.Linear(2 * columns + 3, _NODE_WIDTH)
        self.layer = _GraphLayer(2 * channels)
        self.out = nn.Linear(_NODE_WIDTH, _ACTION_WIDTH)

    def forward(
        self, nodes: Tensor, edges: Tensor, node_flips: Tensor, edge_flips: Tensor, offsets: Tensor
    ) -> Tensor:
        real = nodes[..., REAL, None]
        hidden = self.embed(torch.cat([nodes, 3 * node_flips, 3 * offsets], -1)).relu()
        hidden = self.layer(hidden, torch.cat([edges, edge_flips], -1), real)
        return _unit(self.out(_pooled(hidden, real)))


class _Decoder(nn.Module):
    """A graph and an action vector to the logits of each flip, and the offsets."""

    def __init__(self, columns: int, channels: int) -> None:
        super().__init__()
        self.embed = nn.Linear(columns, _NODE_WIDTH)
        self.steer = nn.Linear(_ACTION_WIDTH, 2 * _NODE_WIDTH)
        self.layers = nn.ModuleList(_GraphLayer(channels) for _ in range(2))
        self.ends, self.link = nn.Linear(_NODE_WIDTH, 2 * _PAIR_WIDTH), nn.Linear(2 * channels, _PAIR_WIDTH)
        self.node_head, self.edge_head = _FlipHead(_NODE_WIDTH, columns), _FlipHead(_PAIR_WIDTH, channels)
        self.offset = nn.Linear(_NODE_WIDTH, 3)

    def forward(self, nodes: Tensor, edges: Tensor, action: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        scale, shift = self.steer(action)[:, None].chunk(2, -1)
        hidden = (3 * self.embed(nodes) * (1 + scale) + shift).relu()
        for layer in self.layers:
            hidden = layer(hidden, edges, nodes[..., REAL, None])
        source, target = self.ends(hidden).chunk(2, -1)
        link = self.link(torch.cat([edges, edges.transpose(1, 2)], -1))
        pairs = (source[:, :, None] + target[:, None] + 3 * link).relu()
        return self.node_head(hidden, nodes), self.edge_head(pairs, edges), self.offset(hidden)


class _FlipHead(nn.Module):
    """Making and undoing have their own weights, so that what was only ever made is never undone."""

    def __init__(self, width: int, count: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 2 * count)
        nn.init.zeros_(self.score.weight)
        nn.init.zeros_(self.score.bias)

    def forward(self, hidden: Tensor, holds: Tensor) -> Tensor:
        make, undo = self.score(hidden).chunk(2, -1)
        return torch.add(holds * undo + (1 - holds) * make, _UNCHANGED_LOGIT)


class _TextEncoder(nn.Module):
    """Stage 2: words, as one-hot rows, to an action vector."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embed = nn.Linear(words, _WORD_WIDTH, bias=False)
        nn.init.normal_(self.embed.weight)
        self.lstm = nn.LSTM(_WORD_WIDTH, _LSTM_WIDTH, batch_first=True)
        self.attention = AttentionBlock(_LSTM_WIDTH)
        self.out = nn.Linear(_LSTM_WIDTH, _ACTION_WIDTH)

    def forward(self, words: Tensor) -> Tensor:
        real = words.sum(-1, keepdim=True)
        hidden = self.attention(self.lstm(self.embed(words))[0], HIDDEN * (1 - real)[:, None, None, :, 0])
        return _unit(self.out(_pooled(hidden, real)))


class EffectReasoner(nn.Module):
    """What runs on the robot: the text encoder, then the decoder."""

    OUTPUTS = ("node_flips", "edge_flips", "offsets")

    def __init__(self, words: int, columns: int, channels: int) -> None:
        super().__init__()
        self.text, self.decoder = _TextEncoder(words), _Decoder(columns, channels)

    def forward(self, words: Tensor, nodes: Tensor, edges: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        node_logits, edge_logits, offsets = self.decoder(nodes, edges, self.text(words))
        return node_logits.sigmoid(), edge_logits.sigmoid(), offsets


class GraphFeatures(nn.Module):
    """The consistency loss's graph convolution. It stays random, since trained it would shrink to nothing."""

    def __init__(self, columns: int, channels: int) -> None:
        super().__init__()
        self.embed, self.layer = nn.Linear(columns, _NODE_WIDTH), _GraphLayer(channels)
        self.requires_grad_(False)

    def forward(self, nodes: Tensor, edges: Tensor, node_flips: Tensor, edge_flips: Tensor) -> Tensor:
        """The features of the graph after the flips, which may be probabilities."""
        real = nodes[..., REAL, None]
        later_edges = (edges - edge_flips).abs() * _pair_mask(real)
        hidden = self.layer(self.embed((nodes - node_flips).abs()), later_edges, real)
        return torch.sum(hidden * real, 1) / real.sum(1)


def reconstruction_loss(nodes: Tensor, decoded: Sequence[Tensor], truth: Sequence[Tensor]) -> Tensor:
    """The negative log-likelihood of the later graph, for each example."""
    real = nodes[..., REAL, None]
    node_loss, edge_loss = (
        functional.binary_cross_entropy_with_logits(decoded[part], truth[part], mask, reduction="sum")
        for part, mask in enumerate((real, _pair_mask(real)))
    )
    error = functional.smooth_l1_loss(decoded[2], truth[2], reduction="none", beta=0.1)
    return (node_loss + edge_loss + (error * truth[0][..., MOVED, None]).sum()) / len(nodes)


def contrastive_loss(seen: Tensor, said: Tensor) -> Tensor:
    """Each difference's vector should be nearer to its own text's than to the batch's others."""
    similarity = functional.normalize(seen, dim=-1) @ functional.normalize(said, dim=-1).T
    return functional.cross_entropy(similarity / _TEMPERATURE, torch.arange(len(seen)))


def _pooled(hidden: Tensor, real: Tensor) -> Tensor:
    return (hidden + HIDDEN * (1 - real)).amax(1)


def _pair_mask(real: Tensor) -> Tensor:
    return real[:, :, None] * real[:, None]


def _unit(action: Tensor) -> Tensor:
    """Both encoders give one length, so that to agree in direction is to agree."""
    return functional.layer_norm(action, (_ACTION_WIDTH,))
