"""Draws polygon zones, so that their corners can be checked against the picture."""

from collections.abc import Iterable

import cv2
import numpy as np

from ns_reasoner_ros.perception.space.zones import Zone
from ns_reasoner_ros.sources.frame import Image

_COLOUR = (230, 90, 230)


def draw_zones(canvas: Image, zones: Iterable[Zone]) -> None:
    """Draws the outline and name of each polygon zone on the canvas."""
    height, width = canvas.shape[:2]
    scale = max(width, height) / 1300
    for zone in zones:
        if zone.polygon:
            corners = np.rint(np.array(zone.polygon) * (width, height)).astype(np.int32)
            cv2.polylines(canvas, [corners], True, _COLOUR, max(round(3 * scale), 1))
            left, top = corners.min(axis=0).tolist()
            origin = (left + round(8 * scale), top + round(30 * scale))
            cv2.putText(canvas, zone.name, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, _COLOUR, 1, cv2.LINE_AA)
