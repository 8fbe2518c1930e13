"""A picture as a camera might see a print of it."""

import cv2
import numpy as np

from ns_reasoner_ros.sources.frame import Image


def photographed(picture: Image, seed: int, *, severity: float = 1.0) -> Image:
    """The picture on a table, turned, slanted, unevenly lit, tinted, blurred, noisy and saved as JPEG."""
    random = np.random.default_rng(seed)
    height, width = picture.shape[:2]
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width, height) / 2
    angle = np.radians(random.uniform(-8, 8) * severity)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    slanted = corners + random.uniform(-0.07, 0.07, (4, 2)) * (width, height) * severity
    size = round(1.2 * width), round(1.2 * height)
    seen = slanted @ turn * random.uniform(0.85, 1.05) + np.array(size) / 2
    warp = cv2.getPerspectiveTransform((corners - corners[0]).astype(np.float32), seen.astype(np.float32))
    table = (random.uniform(50, 170) * np.array([1.0, 0.85, 0.7])).tolist()
    printed = 20 + picture.astype(np.float32) * 0.88
    pixels = cv2.warpPerspective(printed, warp, size, borderValue=table)
    light = 1 - random.uniform(0, min(0.4 * severity, 0.7), (3, 3)).astype(np.float32)
    pixels = pixels * cv2.resize(light, size, interpolation=cv2.INTER_CUBIC)[..., None]
    pixels = pixels * (1 - random.uniform(0, 0.12 * severity, 3).astype(np.float32))
    pixels = cv2.GaussianBlur(pixels, (0, 0), random.uniform(0.6, 1.2) * severity)
    pixels = pixels + random.standard_normal(pixels.shape, np.float32) * 4 * severity
    quality = round(max(100 - random.uniform(25, 55) * severity, 15))
    bgr = pixels[..., ::-1].clip(0, 255).astype(np.uint8)
    _, jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])
    decoded = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    assert decoded is not None
    return np.ascontiguousarray(decoded[..., ::-1], np.uint8)
