"""Graph2Seq-TDN: graph convolution over a question's words, and an attention LSTM that writes its program.

A batch holds questions of one length, so no word is padding.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ns_reasoner_ros.inference.catalog import WORD_WIDTH
from ns_reasoner_ros.learned.graph2seq.parser.card import MAX_SLOTS, MAX_TOKENS, Graph
from ns_reasoner_ros.learned.graph2seq.parser.dependencies import LABEL_BUCKETS
from ns_reasoner_ros.learned.graph2seq.parser.sentence import CLUE_BUCKETS, SPANS

WIDTH = 128
_PERSPECTIVES = 4
_MIN_SIMILARITY = 0.1
_GRAPH_LAYERS = 2
_SMOOTHNESS, _CONNECTIVITY, _SPARSITY = 0.05, 0.01, 0.05


def _embedding(rows: int, **options: int) -> nn.Embedding:
    table = nn.Embedding(rows, WIDTH, **options)  # type: ignore[arg-type]
    table.weight.data *= 0.3
    return table


class Encoder(nn.Module):
    """Encodes a question. With no graph it is NS-VideoQA's BiLSTM, whose embeddings start from nothing."""

    table: Tensor

    def __init__(self, graph: Graph, table: Tensor) -> None:
        """`table` has MiniLM's features of each known word."""
        super().__init__()
        self.graph = graph
        self.sequence = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.summary = nn.Linear(WIDTH, 4 * WIDTH)
        if graph == "none":
            self.embedding = _embedding(len(table))
            return
        self.register_buffer("table", table.half())
        self.project, self.clues = nn.Linear(WORD_WIDTH, WIDTH), _embedding(CLUE_BUCKETS, padding_idx=0)
        self.layers = nn.ModuleList(nn.Linear(2 * WIDTH, WIDTH) for _ in range(_GRAPH_LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        if graph == "adaptive":
            self.perspectives = nn.Parameter(torch.rand(_PERSPECTIVES, 1, WIDTH))
        else:
            self.labels = _embedding(LABEL_BUCKETS)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        return self.encode(*inputs)[:2]

    def encode(self, words: Tensor, *rest: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each word's memory, the decoder's first state, and the graph's regulariser.

        `rest` is the features of words that the table lacks, the clues and, if predefined, the edges.
        """
        penalty = torch.zeros(())
        if self.graph == "none":
            nodes = self.sequence(self.embedding(words))[0]
        else:
            features, clues, *edges = rest
            plain = self.project(4 * (self.table[words].float() + features)) + self.clues(clues).sum(2)
            nodes = self.sequence(functional.dropout(plain, 0.1, self.training))[0]
            if self.graph == "adaptive":
                adjacency = self._adaptive(nodes)
                penalty = _regulariser(adjacency, nodes)
            else:
                adjacency, nodes = _predefined(edges[0][..., 0]), nodes + self.labels(edges[0][..., 1])
            scale = adjacency.sum(2, keepdim=True).clamp(min=1e-3).rsqrt()
            normalised = scale * adjacency * scale.transpose(1, 2)
            for layer in self.layers:
                nodes = nodes + layer(torch.cat([nodes, normalised @ nodes], 2)).relu()
            nodes = self.norm(nodes + plain)
        state = self.summary(nodes.max(1)[0]).tanh()
        return nodes, state.reshape(-1, 4, WIDTH).transpose(0, 1), penalty

    def _adaptive(self, nodes: Tensor) -> Tensor:
        """The mean of several weighted cosine similarities, with weak edges cut."""
        views = functional.normalize(nodes[:, None] * self.perspectives, dim=3)
        return ((views @ views.transpose(2, 3)).mean(1) - _MIN_SIMILARITY).relu()


def _predefined(heads: Tensor) -> Tensor:
    places = torch.ones_like(heads).cumsum(1) - 1
    upward = (heads[:, :, None] == places[:, None]).float()
    return (upward + upward.transpose(1, 2) + (places[:, :, None] == places[:, None]).float()).clamp(max=1)


def _regulariser(adjacency: Tensor, nodes: Tensor) -> Tensor:
    """Joined words should be alike, no word should be alone, and edges should be few."""
    unit = functional.normalize(nodes, dim=2)
    roughness = (adjacency * (1 - unit @ unit.transpose(1, 2))).mean()
    loneliness = -(adjacency.sum(2) + 1e-3).log().mean()
    density = adjacency.square().mean()
    return torch.add(_SMOOTHNESS * roughness + _CONNECTIVITY * loneliness, _SPARSITY * density)


class Decoder(nn.Module):
    """Writes a program's tokens, each either generated or copied from the question."""

    def __init__(self) -> None:
        super().__init__()
        self.tokens, self.slots = _embedding(MAX_TOKENS + 1), _embedding(MAX_SLOTS)
        self.lower = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.upper = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.lower_query, self.upper_query = nn.Linear(WIDTH, WIDTH + 1), nn.Linear(WIDTH, WIDTH + 1)
        self.mix, self.generate = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(WIDTH, MAX_TOKENS)
        self.copy_query, self.span = nn.Linear(WIDTH, WIDTH + 1), nn.Linear(WIDTH, SPANS)

    def forward(
        self, memory: Tensor, state: Tensor, given: Tensor, source: Tensor, used: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Scores of every token and then every copy, and the next state.

        For each step, `given` is the last token and the slot to fill, `source` marks the word that was last
        copied, and `used` all that have been.
        """

        def match(query: Tensor) -> Tensor:
            scale: float = WIDTH**-0.5
            return query[..., :WIDTH] @ memory.transpose(1, 2) * scale + query[..., WIDTH:] * used

        state = state.contiguous()
        inputs = self.tokens(given[..., 0]) + self.slots(given[..., 1]) + 0.5 * source @ memory
        lower, lower_state = self.lower(inputs, (state[0:1], state[1:2]))
        lower = lower + inputs
        lower = lower + match(self.lower_query(lower)).softmax(2) @ memory
        upper, upper_state = self.upper(lower, (state[2:3], state[3:4]))
        upper = upper + 0.5 * lower
        context = match(self.upper_query(upper)).softmax(2) @ memory
        hidden = upper + self.mix(torch.cat([upper, context], 2)).relu()
        copies = match(self.copy_query(hidden))[..., None] + self.span(memory)[:, None]
        scores = torch.cat([self.generate(hidden), copies.flatten(2)], 2)
        return scores, torch.cat([*lower_state, *upper_state])
