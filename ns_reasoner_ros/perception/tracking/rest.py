"""The picture of the scene at rest, with nobody in it, and how a frame differs from it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.tracking.steadying import Warp
from ns_reasoner_ros.perception.view import View, shrink
from ns_reasoner_ros.sources.frame import Frame, Image

_LARGE_SIDE = 640
_DARK_FLOOR = 0.2
"""This share of the picture's white is added before the logarithm, or its dark parts would be all noise."""
_NOISE_FLOOR, _NOISY_WHITE = 16.0, 70.0
"""A sensor's noise does not dim with the picture, so a dim one is blurred more."""
_STIRRED, _UNLIKE = 0.08, 0.12
_OTHER_SHADE, _OTHER_COLOUR, _OTHER_EDGE = 0.55, 0.14, 0.075
_SHAKE_ALLOWANCE = 0.35
"""The share of an edge that a slight shift, or the codec, may change."""
_SHADE_AND_COLOURS = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]], np.float32)


@dataclass(frozen=True, eq=False)
class Tones:
    """A small picture as logarithms, in which another light is an added constant."""

    planes: Floats
    """Shade, and two of colour."""

    @classmethod
    def of(cls, small: Image, white: float) -> "Tones":
        levels = np.log(np.arange(256, dtype=np.float32) + np.float32(max(_DARK_FLOOR * white, _NOISE_FLOOR)))
        blur = min(max(_NOISY_WHITE / white, 0.8), 1.5)
        logs = cv2.LUT(cv2.GaussianBlur(small, (5, 5), blur), levels)
        return cls(np.asarray(cv2.transform(logs, _SHADE_AND_COLOURS), np.float32))

    @cached_property
    def edges(self) -> Floats:
        return _edges(self.planes)


def _edges(planes: Floats) -> Floats:
    slopes = (cv2.Sobel(planes, cv2.CV_32F, *order, scale=0.25) for order in ((1, 0), (0, 1)))
    return _strongest(np.asarray(cv2.magnitude(*slopes), np.float32), 0.7)


def _strongest(planes: Floats, colour_weight: float) -> Floats:
    shade, first, second = cv2.split(planes)
    return np.asarray(cv2.max(shade, colour_weight * cv2.max(first, second)), np.float32)


class Comparison:
    """Two pictures of one scene, with the change of light removed."""

    def __init__(self, before: Tones, after: Tones, trusted: Mask) -> None:
        self.before, self.after = before, after
        change = after.planes - before.planes
        samples = change[::5, ::5][trusted[::5, ::5]]
        light = np.median(samples, axis=0) if len(samples) else np.zeros(3, np.float32)
        self._change = np.asarray(cv2.transform(change, np.column_stack([np.eye(3), -light])), np.float32)

    def settled(self, where: Mask) -> Tones:
        """The earlier picture in the later light, with these pixels from the later one."""
        planes = self.after.planes - self._change
        cv2.copyTo(self.after.planes, where.view(np.uint8), planes)
        return Tones(planes)

    @cached_property
    def amount(self) -> Floats:
        return _strongest(np.abs(self._change), 1.0)

    @cached_property
    def unlike(self) -> Mask:
        """Shadows included."""
        return self.amount > _UNLIKE

    @cached_property
    def changed(self) -> Mask:
        """A shadow is soft, faint and of no colour, and a thing is not all three."""
        allowance = _SHAKE_ALLOWANCE * np.minimum(self.before.edges, self.after.edges)
        strong = _strongest(np.abs(self._change), _OTHER_SHADE / _OTHER_COLOUR) > _OTHER_SHADE + allowance
        sharp = (_edges(self._change) > _OTHER_EDGE + allowance) & masks.grown(self.unlike, 1)
        solid = masks.filled(masks.bridged(strong | sharp, 2)) & masks.bridged(self.unlike, 3)
        return masks.grown(masks.shrunk(solid, 1), 1)


@dataclass(frozen=True, eq=False)
class Picture:
    """A frame, or the scene at rest, as it was at one moment."""

    view: View
    tones: Tones
    patches: Floats

    def with_part_of(self, other: "Picture", where: Mask) -> View:
        """Those pixels of the other picture laid on this one, so that nothing else differs."""
        large = self.view.frame.image.copy()
        spread = cv2.resize(where.view(np.uint8), large.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(large_copy(other.view), spread, large)
        return View(Frame(other.view.stamp, large), other.view.device)

    def patches_in(self, rect: Rect) -> Floats:
        """Those that lie well inside it, as rows."""
        inner = masks.mask_of(rect.padded(-0.1 * rect.size), self.view.gray.shape).astype(np.float32)
        return self.patches[cv2.resize(inner, self.patches.shape[:2], interpolation=cv2.INTER_AREA) > 0.6]

    def novelties(self, other: "Picture") -> Floats:
        """For each pixel, the distance between the two's patches."""
        return np.asarray(cv2.resize(self._distances(other), self.view.gray.shape[::-1]), np.float32)

    def _distances(self, other: "Picture") -> Floats:
        return np.asarray(1 - np.einsum("ijk,ijk->ij", self.patches, other.patches), np.float32)

    def novelty(self, other: "Picture", where: Mask) -> float:
        """How unlike the two are there by their patches, which a shadow hardly changes. 0 is the same."""
        grid = len(self.patches)
        weights = cv2.resize(where.astype(np.float32), (grid, grid), interpolation=cv2.INTER_AREA) ** 2
        return float((weights * self._distances(other)).sum() / (weights.sum() + 1e-9))


def large_copy(view: View) -> Image:
    """The frame at the size in which the scene at rest is kept."""
    image = view.frame.image
    zoom = 2 if max(image.shape) > _LARGE_SIDE / 2 else 1
    size = (zoom * view.small.shape[1], zoom * view.small.shape[0])
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR), np.uint8)


class Rest:
    """Keeps the picture of the scene at rest up to date."""

    def __init__(self, first: Picture, hidden: Mask) -> None:
        self.known = ~hidden & first.view.valid
        self._set(first.view, large_copy(first.view), first.patches)
        self._settled = first.tones
        self.stirred_at = np.full(hidden.shape, first.view.stamp - 1e3)
        """For each pixel, when it last changed."""
        self.matched_at = np.full(hidden.shape, first.view.stamp)
        """When it last looked as it does at rest."""
        self.since = self.matched_at.copy()
        """When what rests there came."""
        self.last_change = Rect(-1, -1, -1, -1)

    def _set(self, like: View, large: Image, patches: Floats) -> None:
        view = View(Frame(like.stamp, large), like.device)
        self.picture = Picture(view, Tones.of(shrink(large), like.white), patches)

    def watch(self, view: View, tones: Tones, persons: Mask) -> Comparison:
        """Note, on every frame, which pixels stir and which are as at rest."""
        # Each pixel is compared with its value when it last changed, so that slow change adds up.
        step = Comparison(self._settled, tones, ~persons)
        stirred = (step.amount > _STIRRED + _SHAKE_ALLOWANCE * tones.edges) & view.valid
        stirred = masks.grown(masks.shrunk(stirred, 1), 2)
        self._settled = step.settled(stirred)
        self.stirred_at[stirred] = view.stamp
        comparison = Comparison(self.picture.tones, tones, self.known & ~persons)
        self.matched_at[~comparison.unlike] = view.stamp
        return comparison

    def learn(self, now: Picture, where: Mask, *, hidden: Mask, changed: Mask | None = None) -> None:
        """Take these pixels to be at rest as they are now. The others are brought to the present light.

        A patch that is partly `hidden` keeps its old features, unless it is known to have `changed`.
        """
        where = where & now.view.valid
        old, new = self.picture.view, now.view
        both = (self.known & ~hidden & new.valid)[::5, ::5]
        ratios = (new.small[::5, ::5][both] + 1.0) / (old.small[::5, ::5][both] + 1.0)
        gains = np.median(ratios, axis=0) if len(ratios) else np.ones(3)
        large = old.frame.image
        is_relit = np.abs(gains - 1).max() > 0.03
        large = np.array(cv2.transform(large, np.diag(gains)) if is_relit else large, np.uint8)
        spread = cv2.resize(where.view(np.uint8), large.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(large_copy(new), spread, large)
        grid = len(now.patches)
        taken, covered, other = (
            cv2.resize(mask.astype(np.float32), (grid, grid), interpolation=cv2.INTER_AREA)
            for mask in (where, hidden, np.zeros_like(where) if changed is None else changed)
        )
        fresh = (taken > 0.6) & (covered < 0.2) | (other > 0.2)
        self._set(new, large, np.where(fresh[..., None], now.patches, self.picture.patches))
        self.known |= where
        self.matched_at[where] = new.stamp

    def turn(self, warp: Warp) -> None:
        view, patches = self.picture.view, self.picture.patches
        height, width = self.known.shape
        grid = len(patches)
        rows, columns = (np.indices((grid, grid)).reshape(2, -1) + 0.5) / grid
        x, y, _ = warp.inverse().matrix @ (columns * width, rows * height, np.ones(grid * grid))
        nearest = tuple((share * grid).astype(int).clip(0, grid - 1) for share in (y / height, x / width))
        large = warp.picture(view.frame.image, view.frame.image.shape[1] / width)
        self._set(view, large, patches[nearest].reshape(patches.shape))
        self.known = warp.mask(self.known)
