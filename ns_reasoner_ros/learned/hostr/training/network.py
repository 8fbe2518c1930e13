"""HOSTR: hierarchical object-oriented spatio-temporal reasoning (Dang, Le, Le and Tran, 2021)."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ns_reasoner_ros.learned.hostr.tracks import CLIPS, TICKS, TICKS_IN_A_CLIP
from ns_reasoner_ros.learned.training.layers import HIDDEN

_TALLY_WIDTH = 12
_TICKS_SEEN = 7
_START_SCORE = -4.0
"""So that the first sums, over some hundred ticks, are near a usual count."""
WIDTH, HEADS = 24, 2
_DROPOUT = 0.05
_MEAN_WEIGHT = 4.0
"""Of the plain mean over the whole window, which tells how much of it something lasted."""


class Tally(nn.Module):
    """Counts: it scores each object at each tick by the few ticks around it, and adds the scores up.

    Attention cannot count, since its weights sum to one. As this never sees a whole window, it cannot learn
    the counts by heart.
    """

    def __init__(self, traits: int, ticks: int) -> None:
        super().__init__()
        self.gate, self.ticks = nn.Linear(traits, 1), nn.Linear(ticks, _TALLY_WIDTH)
        self.in_time = nn.Conv1d(_TALLY_WIDTH, _TALLY_WIDTH, _TICKS_SEEN, padding=_TICKS_SEEN // 2)
        self.norm, self.score = nn.BatchNorm1d(_TALLY_WIDTH), nn.Linear(_TALLY_WIDTH, 1)
        nn.init.zeros_(self.gate.weight)
        nn.init.normal_(self.ticks.weight, std=0.1)
        nn.init.constant_(self.score.bias, _START_SCORE)

    def forward(self, traits: Tensor, ticks: Tensor) -> Tensor:
        """(batch, objects, ticks): what each adds to the count."""
        features = functional.relu(self.ticks(ticks)).flatten(0, 1).transpose(1, 2)
        features = functional.relu(self.norm(self.in_time(features))).transpose(1, 2)
        scores: Tensor = self.score(features).reshape(ticks.shape[:3])
        return scores.sigmoid() * torch.sigmoid(3 * self.gate(traits)) * traits[..., :1]


class _Attention(nn.Module):
    """Sums a sequence up, with weights that the query guides.

    What matters is often one tick of one object. Without the maximum and the norm, that is lost in the
    sum before the attention has learned to find it.
    """

    def __init__(self, mean_weight: float = 0.0) -> None:
        super().__init__()
        self.mean_weight = mean_weight
        self.guide, self.norm = nn.Linear(WIDTH, WIDTH * HEADS), nn.BatchNorm1d(WIDTH)

    def forward(self, items: Tensor, query: Tensor, bias: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """`items` is (batch, groups, length, width). Gives each group's sum, and the weights."""
        batch, groups, length, _ = items.shape
        scores = items.flatten(1, 2) @ self.guide(query).reshape(batch, WIDTH, HEADS) * WIDTH**-0.25
        scores = scores.reshape(batch, groups, length, HEADS)
        weights = (scores if bias is None else scores + bias).softmax(2)
        parts = items.reshape(batch, groups, length, HEADS, WIDTH // HEADS) * weights[..., None]
        sums = parts.sum(2).flatten(2) + (items if bias is None else items + bias).max(2)[0]
        if self.mean_weight:
            sums = sums + self.mean_weight * items.mean(2)
        return self.norm(sums.flatten(0, 1)).reshape(batch, groups, WIDTH), weights.mean(3)


class _Unit(nn.Module):
    """OSTR: attention in time within each object, graph convolution between objects, then the context."""

    def __init__(self, mean_weight: float) -> None:
        super().__init__()
        self.in_time, self.in_context = _Attention(mean_weight), _Attention(mean_weight)
        self.guide, self.pair = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.convolution, self.merge = nn.Linear(WIDTH, WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, objects: Tensor, context: Tensor, query: Tensor, hidden: Tensor) -> tuple[Tensor, ...]:
        """`objects` is (batch, parts, objects, ticks, width), and `context` lacks the third of those."""
        batch, parts, count = objects.shape[:3]
        nodes, weights = self.in_time(objects.flatten(1, 2), query)
        nodes = nodes.reshape(batch, parts, count, WIDTH)
        context, _ = self.in_context(context, query)
        asking, offering = self.pair(nodes).chunk(2, -1)
        affinity = (asking * self.guide(query)[:, None, None]) @ offering.transpose(2, 3)
        adjacency = (affinity * WIDTH**-0.5 + hidden[:, None, None]).softmax(-1)
        nodes = nodes + functional.elu(self.convolution(adjacency @ nodes))
        both = torch.cat([nodes, context[:, :, None].expand_as(nodes)], -1)
        return nodes + functional.elu(self.merge(both)), context, weights.reshape(batch, parts, count, -1)


class Hostr(nn.Module):
    """Reads ticks within clips, and then clips. With no hierarchy, one unit reads all the ticks at once.

    `naming` is (traits, outputs), with 1 where an output is the word for a trait. Through it, pointing at an
    object names it, so that what was learned of cups holds for boxes too.
    """

    naming: Tensor

    def __init__(self, naming: Tensor, ticks: int, query: int, *, has_hierarchy: bool) -> None:
        super().__init__()
        traits, outputs = naming.shape
        self.register_buffer("naming", naming)
        self.traits, self.ticks = nn.Linear(traits, WIDTH), nn.Linear(ticks, WIDTH, bias=False)
        self.query, self.focus = nn.Linear(query, WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        nn.init.normal_(self.ticks.weight, std=0.3)
        nn.init.normal_(self.query.weight, std=0.5)
        self.in_clip, self.in_video = nn.Linear(1, WIDTH, bias=False), nn.Linear(1, WIDTH, bias=False)
        self.clip_unit = _Unit(0.0) if has_hierarchy else None
        self.video_unit, self.over_objects = _Unit(_MEAN_WEIGHT), _Attention()
        self.decoder = nn.Sequential(nn.Linear(3 * WIDTH, 2 * WIDTH), nn.ELU(), nn.Linear(2 * WIDTH, outputs))
        self.pointer = nn.Linear(WIDTH, WIDTH)

    def forward(self, traits: Tensor, ticks: Tensor, query: Tensor) -> tuple[Tensor, Tensor]:
        """The outputs that `AnswersCard` describes, and the attention to each object at each tick."""
        (batch, count, _), exists, query = traits.shape, traits[..., 0], self.query(query)
        # In an empty scene one blank object stays visible, or the norms would see nothing but HIDDEN.
        hidden = (1 - exists) * HIDDEN * (torch.arange(count) > 0)
        names = traits @ self.naming
        if self.training:
            traits = functional.dropout(traits, _DROPOUT)
            ticks = ticks * functional.dropout(torch.ones_like(ticks[:, :, :1]), _DROPOUT)
        scale, shift = self.focus(query)[:, None, None].chunk(2, -1)
        objects = functional.relu((self.traits(traits)[:, :, None] + self.ticks(ticks)) * (1 + scale) + shift)
        # The World keeps no features of whole frames, so the context is the mean of the objects.
        shares = exists / exists.sum(1, keepdim=True).clamp(min=1)
        context = (shares[:, None] @ objects.flatten(2)).reshape(batch, TICKS, WIDTH)
        in_clips = torch.ones(1)
        if self.clip_unit:
            clips = objects + self.in_clip(_ramp(TICKS_IN_A_CLIP)).repeat(CLIPS, 1)
            clips = clips.reshape(batch, count, CLIPS, TICKS_IN_A_CLIP, WIDTH).transpose(1, 2)
            context = context.reshape(batch, CLIPS, TICKS_IN_A_CLIP, WIDTH)
            objects, context, in_clips = self.clip_unit(clips, context, query, hidden)
            objects, in_clips = objects.transpose(1, 2), in_clips.transpose(1, 2)
        objects = objects + self.in_video(_ramp(CLIPS if self.clip_unit else TICKS))
        objects, _, in_video = self.video_unit(objects[:, None], context[:, None], query, hidden)
        summary, among = self.over_objects(objects, query, hidden[:, None, :, None])
        outputs = self.decoder(torch.cat([summary[:, 0], summary[:, 0] * query, query], -1))
        pointed = functional.softplus(objects[:, 0] @ self.pointer(query)[..., None] * WIDTH**-0.5 + 2)
        outputs = outputs + (names * pointed).max(1)[0]
        attention = among[:, 0, :, None, None] * in_video[:, 0, :, :, None] * in_clips
        return outputs, attention.flatten(2)


class Member(nn.Module):
    """A tally for each count question, by its place in the query, and HOSTR for all others."""

    def __init__(self, hostr: Hostr | None, tallies: Mapping[int, Tally], outputs: int) -> None:
        super().__init__()
        self.hostr, self.places, self.tallies = hostr, list(tallies), nn.ModuleList(tallies.values())
        self.width = outputs

    def forward(self, traits: Tensor, ticks: Tensor, query: Tensor) -> tuple[Tensor, Tensor]:
        outputs, attention = torch.zeros(len(query), self.width), torch.zeros_like(ticks[..., 0])
        if self.hostr:
            outputs, attention = self.hostr(traits, ticks, query)
        counted = torch.zeros_like(attention)
        for place, tally in zip(self.places, self.tallies, strict=True):
            is_asked = query[:, place, None, None]
            counted, attention = counted + is_asked * tally(traits, ticks), attention * (1 - is_asked)
        count = counted.sum((1, 2))[:, None]
        return torch.cat([count, outputs[:, 1:]], 1), attention + counted / count[..., None].clamp(min=1e-6)


class Ensemble(nn.Module):
    """The mean of networks that each kept other cases back."""

    OUTPUTS = ("outputs", "attention")

    def __init__(self, members: Sequence[Member]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, traits: Tensor, ticks: Tensor, query: Tensor) -> tuple[Tensor, ...]:
        results = [member(traits, ticks, query) for member in self.members]
        return tuple(torch.stack(outputs).mean(0) for outputs in zip(*results, strict=True))


def _ramp(length: int) -> Tensor:
    return torch.linspace(-1, 1, length)[:, None]
