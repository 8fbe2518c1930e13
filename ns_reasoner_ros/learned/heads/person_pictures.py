"""Pictures with person masks, from the pose network. Bodies are cut and pasted to stand for lone limbs."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from ns_reasoner_ros.perception.recognition.pose import PoseReader
from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.tracking.rest import large_copy
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.sources.drawn import sprites
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.source import Source

_SIDE = 336
_MAX_FRAMES = 120
_EFFORT = 0.4


class Masked(NamedTuple):
    """A picture with its person mask."""

    image: Image
    mask: Image
    """255 on a person."""


def varied(sources: Sequence[Masked], count: int, rng: np.random.Generator) -> Iterator[Masked]:
    """Random crops, turns and collages of the sources."""

    def any_source() -> Masked:
        return _dressed(sources[int(rng.integers(len(sources)))], rng)

    for _ in range(count):
        kind = rng.choice(["room", "close", "pasted", "drawn"], p=[0.3, 0.25, 0.35, 0.1])
        if kind == "close":
            example = _close_up(any_source(), rng)
        else:
            example = _framed(_drawn(rng) if kind == "drawn" else any_source(), rng)
        if kind == "pasted":
            example = _recoloured(example, rng)
            for _ in range(rng.integers(6)):
                example = _pasted(*_scrap(_recoloured(_framed(any_source(), rng), rng), rng), example)
            limb = _close_up(any_source(), rng)
            example = _pasted(limb, limb.mask, example)
        yield _relit(example, rng)


def _window(source: Masked, centre: tuple[float, float], span: float, turn: float, stretch: float) -> Masked:
    matrix = np.array(cv2.getRotationMatrix2D(centre, turn, _SIDE / span), np.float64)
    matrix[:, 2] -= centre
    matrix[1] *= stretch
    matrix[:, 2] += _SIDE / 2
    image, mask = (
        np.asarray(cv2.warpAffine(layer, matrix, (_SIDE, _SIDE), borderMode=cv2.BORDER_REFLECT), np.uint8)
        for layer in source
    )
    return Masked(image, mask)


def _framed(source: Masked, rng: np.random.Generator) -> Masked:
    height, width = source.mask.shape
    share = rng.uniform(0.3, 1.0) ** 0.6
    x, y = (0.5 + (1 - share) * rng.uniform(-0.5, 0.5, 2)) * (width, height)
    return _window(source, (x, y), share * width, rng.uniform(-6, 6), width / height * rng.uniform(0.7, 1.3))


def _close_up(source: Masked, rng: np.random.Generator) -> Masked:
    """About a point of the outline, of which arms and legs have the most."""
    rows, columns = np.nonzero(cv2.Canny(source.mask, 100, 200))
    if not len(rows):
        return _framed(source, rng)
    point = rng.integers(len(rows))
    span = max(int(np.ptp(rows)), int(np.ptp(columns)), 32) * rng.uniform(0.3, 1.3)
    x, y = np.array([columns[point], rows[point]]) + span * rng.uniform(-0.4, 0.4, 2)
    turn = rng.uniform(-180, 180) if rng.random() < 0.5 else rng.uniform(-15, 15)
    return _window(source, (x, y), span, turn, rng.uniform(0.7, 1.8))


def _pasted(front: Masked, outline: Image, back: Masked) -> Masked:
    alpha = outline / np.float32(255)
    image, mask = (cv2.blendLinear(a, b, alpha, 1 - alpha) for a, b in zip(front, back, strict=True))
    return Masked(np.asarray(image, np.uint8), np.asarray(mask, np.uint8))


def _scrap(source: Masked, rng: np.random.Generator) -> tuple[Masked, Image]:
    """A piece of a room with an outline of its own, so that not all that stands out is a person."""
    outline = np.zeros_like(source.mask)
    corners = rng.uniform(0, _SIDE, 2) + rng.normal(0, _SIDE * rng.uniform(0.03, 0.15), (7, 2))
    cv2.fillConvexPoly(outline, cv2.convexHull(corners.astype(np.int32)), 255, cv2.LINE_AA)
    outline[source.mask > 20] = 0
    return Masked((source.image * rng.uniform(0.15, 1)).astype(np.uint8), source.mask), outline


def _dressed(source: Masked, rng: np.random.Generator) -> Masked:
    """Half the time in paler clothes, since those in the footage are nearly all dark."""
    if rng.random() < 0.5:
        return source
    curves = 255 * np.linspace(0, 1, 256)[:, None] ** (rng.uniform(0.25, 0.7) * rng.uniform(0.8, 1.25, 3))
    paler = np.asarray(cv2.LUT(source.image, curves.astype(np.uint8)[None]), np.uint8)
    return _pasted(Masked(paler, source.mask), source.mask, source)


def _drawn(rng: np.random.Generator) -> Masked:
    canvas = sprites.room()
    sprites.box(canvas, rng.uniform(0, 480), rng.uniform(280, 370), rng.choice([0, rng.random(), 1]))
    sprites.cup(canvas, rng.uniform(50, 590), rng.uniform(120, 370), standing=True)
    before = canvas.copy()
    if rng.random() < 0.8:
        sprites.hand(canvas, rng.uniform(60, 600), rng.uniform(40, 300), rng.random())
    mask = 255 * (np.abs(canvas - before).max(axis=2) > 4)
    return Masked(canvas.clip(0, 255).astype(np.uint8), mask.astype(np.uint8))


def _recoloured(example: Masked, rng: np.random.Generator) -> Masked:
    """A few rooms would otherwise teach that nothing but a person has the colour of skin or wood."""
    return Masked(np.ascontiguousarray(example.image[..., rng.permutation(3)]), example.mask)


def _relit(example: Masked, rng: np.random.Generator) -> Masked:
    gains = rng.uniform(0.6, 1.3) * rng.uniform(0.8, 1.2, 3)
    image = (255 * gains * (example.image / 255) ** rng.uniform(0.6, 1.4)).clip(0, 255).astype(np.uint8)
    step = rng.choice([-1, 1])
    return Masked(np.ascontiguousarray(image[:, ::step]), np.ascontiguousarray(example.mask[:, ::step]))


def frames_with_persons(sight: Sight, source: Source) -> Iterator[Masked]:
    """Frames in which all who are found have a pose, since anyone else would be taught as background."""
    assert sight.detector
    reader = PoseReader(sight.backend)
    for frame in islice(source.frames(), _MAX_FRAMES):
        view = View(frame, sight.backend.device)
        bodies = sight.detector.detect(view, view.bounds, _EFFORT).bodies
        poses = [reader.read(view, body.rect) for body in bodies]
        if poses and all(poses):
            image = large_copy(view)
            mask = np.max([pose.mask(view.bounds) for pose in poses if pose], axis=0)
            yield Masked(image, (255 * cv2.resize(mask, image.shape[1::-1])).astype(np.uint8))


def empty_frame(sight: Sight, source: Source) -> Masked:
    """A source's first frame, in which there is nobody."""
    image = large_copy(View(next(source.frames()), sight.backend.device))
    return Masked(image, np.zeros(image.shape[:2], np.uint8))
