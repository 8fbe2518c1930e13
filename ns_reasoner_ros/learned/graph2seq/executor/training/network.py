"""Graph2Seq-TDN's reasoning executor: a graph attention layer, conditioned on a step of the program."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ns_reasoner_ros.learned.graph2seq.executor.runner import WIDTH
from ns_reasoner_ros.learned.graph2seq.executor.steps import EDGE_WIDTH, MAX_NODES, NODE_WIDTH, OPS
from ns_reasoner_ros.learned.training.layers import HIDDEN

_HEADS = 2
_TALLIES = 4


class ExecutorLayer(nn.Module):
    """Runs one step. All steps share it, so a program may be longer than any that it was trained on."""

    OUTPUTS = ("state", "scores")

    def __init__(self) -> None:
        super().__init__()
        self.step = nn.Linear(len(OPS), 4 * WIDTH + EDGE_WIDTH * _HEADS)
        nn.init.normal_(self.step.weight, std=0.5)
        self.read = nn.Linear(2 * WIDTH + NODE_WIDTH, WIDTH)
        self.ends, self.tally = nn.Linear(WIDTH, 2 * _HEADS), nn.Linear(WIDTH, _TALLIES)
        self.update = nn.Linear(2 * WIDTH + EDGE_WIDTH * _HEADS + _TALLIES, WIDTH)
        self.write, self.norm = nn.Linear(WIDTH, WIDTH), nn.LayerNorm(WIDTH)
        self.select = nn.Linear(WIDTH, 1)
        self.decide = nn.Sequential(nn.Linear(2 * WIDTH + _TALLIES, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 5))

    def forward(
        self, op: Tensor, first: Tensor, second: Tensor, nodes: Tensor, edges: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`first` and `second` are the nodes' states after the step's arguments. See `GraphStep`."""
        (batch, count, _), exists = nodes.shape, nodes[..., :1]
        hidden = (1 - exists) * HIDDEN
        *tuning, edge_weights = self.step(op)[:, None].split([WIDTH] * 4 + [EDGE_WIDTH * _HEADS], -1)
        own = functional.relu(self.read(torch.cat([first, second, nodes], -1)) * (1 + tuning[0]) + tuning[1])

        receiver, sender = self.ends(own).transpose(1, 2).chunk(2, 1)
        by_edge = (edges @ edge_weights.reshape(batch, 1, EDGE_WIDTH, _HEADS)).permute(0, 3, 1, 2)
        affinity = functional.leaky_relu(receiver[..., None] + sender[:, :, None] + 3 * by_edge, 0.2)
        attention = (affinity + hidden.transpose(1, 2)[:, None]).softmax(-1)
        messages = (attention @ own.reshape(batch, count, _HEADS, -1).transpose(1, 2)).transpose(1, 2)
        links = attention.transpose(1, 2) @ edges
        # Attention takes means, which cannot count. These sums can.
        tallies = (self.tally(own).tanh() * exists).sum(1, keepdim=True) / 2
        received = torch.cat([own, messages.flatten(2), links.flatten(2), tallies.expand(-1, count, -1)], -1)
        change = functional.relu(self.update(received) * (1 + tuning[2]) + tuning[3])
        state = self.norm(first + self.write(change))

        selection = self.select(state) + hidden
        pooled = [(state * selection.softmax(1)).sum(1), (change * exists).max(1)[0], tallies[:, 0]]
        truths_and_absent, shift, sharpness = self.decide(torch.cat(pooled, -1)).split([3, 1, 1], -1)
        distance = torch.arange(MAX_NODES + 1.0) - selection.sigmoid().sum(1) - shift
        counts = -distance.abs() * functional.softplus(sharpness + 2)
        return state, torch.cat([truths_and_absent, counts, selection[..., 0]], -1)
