"""Shaded drawings of a table, a cup, a box and a hand, lifelike enough for the real detector."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 640, 400

Canvas = NDArray[np.float32]
Point = tuple[float, float]
Colour = tuple[float, float, float]

_SUBPIXEL_BITS = 3
_SKIN = (226, 172, 142)
_CARDBOARD = (196, 152, 100)


def room() -> Canvas:
    """A wall and a wooden table."""
    rng = np.random.default_rng(0)
    rows = np.linspace(0, 1, HEIGHT, dtype=np.float32)[:, None, None]
    canvas = np.tile((1 - 0.25 * rows) * np.array([226, 226, 220], np.float32), (1, WIDTH, 1))
    grain = cv2.resize(
        rng.normal(0, 0.035, (70, 8)).astype(np.float32), (WIDTH, 170), interpolation=cv2.INTER_CUBIC
    )
    canvas[230:] = (0.75 + 0.35 * rows[230:] + grain[..., None]) * np.array([120, 82, 58], np.float32)
    canvas[378:] *= 0.6
    return canvas


def cup(canvas: Canvas, x: float, y: float, *, standing: bool) -> None:
    """A mug whose base is centred on the point."""
    if standing:
        _shadow(canvas, (x + 10, y + 4), (62, 16))
    glaze = (205, 45, 45)
    handle = _ellipse((x + 44, y - 52), (30, 30), -95, 95)
    _stroke(canvas, handle, 13, glaze)
    side = [(x - 46, y - 100), *reversed(_ellipse((x, y - 4), (42, 13), 0, 180)), (x + 46, y - 100)]
    _fill(canvas, side, glaze, roundness=22)
    _stroke(canvas, [(x - 27, y - 78), (x - 25, y - 14)], 5, (240, 150, 145), roundness=0)
    _fill(canvas, _ellipse((x, y - 100), (46, 14)), (240, 236, 230))
    _fill(canvas, _ellipse((x, y - 100), (41, 11)), (196, 190, 184))
    _fill(canvas, _ellipse((x, y - 96), (36, 7)), (70, 40, 22))


def box(canvas: Canvas, x: float, y: float, opening: float) -> None:
    """A cardboard box whose front left bottom corner is at the point. `opening` goes from 0 to 1."""
    width, height, depth = 140, 92, np.array([44.0, -34.0])
    _shadow(canvas, (x + 100, y - 6), (112, 24))
    left, right = np.array([x, y - height]), np.array([x + width, y - height])
    down = np.array([0, height])

    def face(corners: Sequence[NDArray[np.float64]], light: float) -> None:
        points = [(float(corner[0]), float(corner[1])) for corner in corners]
        _fill(canvas, points, _lit(_CARDBOARD, light))
        _stroke(canvas, [*points, points[0]], 1, _lit(_CARDBOARD, 0.65 * light), roundness=0)

    face([left, right, right + depth, left + depth], 0.42)
    face([left, left + depth, left + depth + np.array([0, 34])], 0.58)
    face([left, right, right + down, left + down], 0.95)
    face([right, right + depth, right + depth + down, right + down], 0.72)
    angle = opening * np.radians(140)
    for hinge, inwards in ((left, 1), (right, -1)):
        edge = hinge + width / 2 * np.array([inwards * np.cos(angle), -np.sin(angle)])
        face([hinge, edge, edge + depth, hinge + depth], 1.1 - 0.1 * opening * inwards)


def hand(canvas: Canvas, x: float, y: float, grasp: float) -> None:
    """A hand that reaches down from above, its fingertips at the point. `grasp` goes from 0 to 1."""

    def at(across: float, up: float) -> Point:
        return x + across - 0.3 * up, y - up

    spread = 1.35 - 0.4 * grasp
    _stroke(canvas, [at(0, 105), at(0, 420)], 44, _SKIN, roundness=14)
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    palm = [at(-21, 130), at(21, 130), at(31, 95), at(30, 58), at(-30, 55), at(-34, 90)]
    cv2.fillPoly(mask, [_fixed(palm)], 255, cv2.LINE_AA, _SUBPIXEL_BITS)
    fingers = [
        [at(root, 64), at(root * (1 + spread) / 2 + 1, 30 + tip / 2), at(root * spread, tip)]
        for root, tip in ((-23, 6), (-7, -2), (9, 3), (24, 18))
    ]
    fingers.append([at(-24, 104), at(-42 - 6 * spread, 78), at(-40 - 16 * spread, 50)])
    for finger, thickness in zip(fingers, (13, 13, 13, 11, 16), strict=True):
        cv2.polylines(mask, [_fixed(finger)], False, 255, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    _paint(canvas, mask, _SKIN, roundness=4)
    for finger in fingers:
        _fill(canvas, _ellipse((finger[2][0], finger[2][1] - 1), (3.6, 5)), (236, 196, 184))
        _stroke(canvas, _ellipse(finger[1], (4, 1.5), 0, 180), 1, _lit(_SKIN, 0.78), roundness=0)
    _stroke(canvas, [at(0, 190), at(0, 460)], 58, (50, 80, 140), roundness=14)


def _lit(colour: Colour, light: float) -> Colour:
    return colour[0] * light, colour[1] * light, colour[2] * light


def _ellipse(centre: Point, radii: Point, start: float = 0, end: float = 360) -> list[Point]:
    angles = np.radians(np.linspace(start, end, 32))
    return [(centre[0] + radii[0] * np.cos(angle), centre[1] + radii[1] * np.sin(angle)) for angle in angles]


def _fixed(points: Sequence[Point]) -> NDArray[np.int32]:
    return np.asarray(np.round(np.array(points) * 2**_SUBPIXEL_BITS), np.int32)


def _fill(canvas: Canvas, points: Sequence[Point], colour: Colour, roundness: float = 0) -> None:
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    cv2.fillPoly(mask, [_fixed(points)], 255, cv2.LINE_AA, _SUBPIXEL_BITS)
    _paint(canvas, mask, colour, roundness)


def _stroke(
    canvas: Canvas, points: Sequence[Point], thickness: int, colour: Colour, roundness: float = 4
) -> None:
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    cv2.polylines(mask, [_fixed(points)], False, 255, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    _paint(canvas, mask, colour, roundness)


def _shadow(canvas: Canvas, centre: Point, radii: Point) -> None:
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    cv2.fillPoly(mask, [_fixed(_ellipse(centre, radii))], 120, cv2.LINE_AA, _SUBPIXEL_BITS)
    _paint(canvas, np.asarray(cv2.blur(mask, (15, 11)), np.uint8), (0, 0, 0), 0)


def _paint(canvas: Canvas, mask: NDArray[np.uint8], colour: Colour, roundness: float) -> None:
    """A shape darkens towards its edge over `roundness` pixels, and is lit from the left."""
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return
    area = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
    alpha = mask[area].astype(np.float32) / 255
    light = np.ones_like(alpha)
    if roundness:
        bulge = cv2.GaussianBlur(alpha, (0, 0), roundness, borderType=cv2.BORDER_CONSTANT)
        light = 0.5 + 0.52 * bulge + 0.3 * roundness * np.gradient(bulge, axis=1)
    canvas[area] += (light[..., None] * np.array(colour, np.float32) - canvas[area]) * alpha[..., None]
