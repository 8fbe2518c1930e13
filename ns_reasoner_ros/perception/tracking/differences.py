"""The places where a frame differs from the scene at rest, with persons and shadows left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.tracking.colours import showing
from ns_reasoner_ros.perception.tracking.rest import Comparison, Picture, Rest

MIN_SHARE = 0.0008
"""Of the picture. Anything smaller is lost in one patch."""
SETTLE_SEC = 0.29
"""How long a place must be steady to count as still: three frames, less some jitter in their stamps."""
NOVEL = 0.3
"""The distance between patches from which a place holds something else."""
_PLAINLY_NOVEL = 0.6
_PALETTE_SIZE, _SAMPLES = 96, 300
_MAX_DIFFERENCES = 8


@dataclass(frozen=True, eq=False)
class Difference:
    """One region in which a frame differs from the scene at rest."""

    mask: Mask
    before: Picture
    now: Picture
    rest: Rest
    hidden: Mask
    """By persons, or never yet seen."""

    @cached_property
    def rect(self) -> Rect:
        return masks.bounds_of(self.mask)

    @cached_property
    def area(self) -> int:
        return masks.area(self.mask)

    @cached_property
    def novelty(self) -> float:
        return self.before.novelty(self.now, self.mask)

    @cached_property
    def contact(self) -> float:
        """The share of its outline that runs along a person, behind whom it may go on."""
        return masks.share(masks.grown(self.mask, 2) & ~self.mask, self.hidden)

    @cached_property
    def began(self) -> float:
        """When most of it last looked as it does at rest."""
        return float(np.percentile(self.rest.matched_at[self.mask], 60))

    @cached_property
    def still_since(self) -> float:
        return max(float(np.percentile(self.rest.stirred_at[self.mask], 75)), self.began)

    def still_part(self, since: float) -> "Difference | None":
        """A place that a thing has left may touch the thing itself, which still moves."""
        still = self.mask & (self.rest.stirred_at <= since)
        part = next(masks.pieces(masks.grown(masks.shrunk(still, 1), 1), MIN_SHARE * still.size), None)
        return None if part is None else replace(self, mask=part, hidden=self.hidden | self.mask & ~part)

    def part_showing(self, colours: Floats) -> "Difference | None":
        """Where something of these colours has come, whatever else has changed around it."""
        now, before = (
            showing(picture.view, self.mask, colours, self._ring) for picture in (self.now, self.before)
        )
        come = masks.bridged(masks.grown(masks.shrunk(masks.bridged(now, 1), 1), 1), 4)
        part = next(masks.pieces(come & masks.grown(self.mask, 4), MIN_SHARE * come.size), None)
        return (
            None
            if part is None or masks.share(part, now) < 1.5 * masks.share(part, before)
            else replace(self, mask=part)
        )

    @cached_property
    def _ring(self) -> Mask:
        return masks.grown(self.mask, 7) & ~masks.grown(self.mask, 2) & ~self.hidden

    @cached_property
    def sharpness(self) -> float:
        """Of its outline, before or now. A shadow's is soft."""
        return max(self._rim_edges)

    @cached_property
    def _rim_edges(self) -> list[float]:
        rim = masks.grown(self.mask, 1) & ~masks.shrunk(self.mask, 2) & ~masks.grown(self.hidden, 2)
        return [
            float(picture.tones.edges[rim].sum()) / max(masks.area(rim), 1)
            for picture in (self.before, self.now)
        ]

    @cached_property
    def arrival(self) -> float:
        """From -1, where something has plainly left, to 1, where something has plainly come.

        A thing has an edge along its outline, and colours that its surroundings lack.
        """
        oddness = (float(values.mean()) for values in self._oddness(self.area // _SAMPLES + 1))
        return (_balance(*self._rim_edges) + _balance(*oddness)) / 2

    @cached_property
    def halves(self) -> "tuple[Difference, Difference] | None":
        """Where a thing was and where it is, if it has shifted by so little that the two places touch."""
        before, now = self._oddness(1)
        parts = []
        for first, second in ((before, now), (now, before)):
            odd = np.zeros_like(self.mask)
            odd[self.mask] = (first > 0.08) & (first > 2 * second)
            odd = masks.grown(masks.shrunk(masks.bridged(odd, 1), 1), 1)
            if masks.area(odd) < max(0.15 * self.area, MIN_SHARE * odd.size / 2):
                return None
            parts.append(replace(self, mask=odd))
        return parts[0], parts[1]

    def _oddness(self, step: int) -> tuple[Floats, Floats]:
        """For every so many of its pixels, before and now, the distance to the nearest colour around it."""
        own, ring = np.flatnonzero(self.mask)[::step], np.flatnonzero(self._ring)
        if not len(ring):
            return (np.zeros(len(own), np.float32),) * 2

        def distances(picture: Picture) -> Floats:
            planes, weights = picture.tones.planes.reshape(-1, 3), np.array([0.6, 1, 1], np.float32)
            inside, palette = planes[own] * weights, planes[ring[:: len(ring) // _PALETTE_SIZE + 1]] * weights
            squares = (inside**2).sum(axis=1)[:, None] - 2 * inside @ palette.T + (palette**2).sum(axis=1)
            # Not the very nearest, since a sliver of the thing itself may lie in the ring.
            rank = len(palette) // 12
            return np.asarray(np.sqrt(np.partition(squares, rank, axis=1)[:, rank].clip(0)), np.float32)

        return distances(self.before), distances(self.now)


def _balance(before: float, now: float) -> float:
    return (now - before) / (now + before + 1e-6)


def find_differences(rest: Rest, now: Picture, comparison: Comparison, hidden: Mask) -> Iterator[Difference]:
    """The regions in which a frame differs from the scene at rest, largest first."""
    novelties = rest.picture.novelties(now)
    # Glass, or white on white, hardly changes the pixels.
    faint = masks.grown(
        masks.shrunk((novelties > _PLAINLY_NOVEL) & comparison.unlike & ~masks.grown(hidden, 8), 1), 1
    )
    changed = comparison.changed & masks.grown(novelties > 0.8 * NOVEL, 3) | faint
    candidates = masks.bridged(changed & ~hidden, 2) & ~hidden
    for _, piece in zip(
        range(_MAX_DIFFERENCES), masks.pieces(candidates, MIN_SHARE * changed.size), strict=False
    ):
        difference = Difference(piece, rest.picture, now, rest, hidden)
        # A small thing fills only a part of a patch, so a crisp outline makes up for some novelty.
        if (
            masks.shrunk(piece, 2).any()
            and difference.novelty + 0.5 * max(difference.sharpness - 0.2, 0) >= NOVEL
        ):
            yield difference
