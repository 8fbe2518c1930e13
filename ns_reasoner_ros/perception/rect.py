"""Rectangles in pixels."""

import math
from typing import NamedTuple

from ns_reasoner_ros.world.facts import Box


class Rect(NamedTuple):
    """An upright rectangle, by its edges."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Rect":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left if self.right > self.left else 0.0

    @property
    def height(self) -> float:
        return self.bottom - self.top if self.bottom > self.top else 0.0

    @property
    def area(self) -> float:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if right > left and bottom > top else 0.0

    @property
    def size(self) -> float:
        return max(math.sqrt(self.area), 1e-6)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def clipped(self, other: "Rect") -> "Rect":
        return Rect(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def joined(self, other: "Rect") -> "Rect":
        return Rect(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def share_in(self, other: "Rect") -> float:
        """How much of this one lies inside the other."""
        shared = self._shared_area(other)
        return shared and shared / self.area

    def iou(self, other: "Rect") -> float:
        shared = self._shared_area(other)
        return shared and shared / (self.area + other.area - shared)

    def _shared_area(self, other: "Rect") -> float:
        left, top, right, bottom = other
        if left >= self.right or right <= self.left or top >= self.bottom or bottom <= self.top:
            return 0.0
        width = min(self.right, right) - max(self.left, left)
        height = min(self.bottom, bottom) - max(self.top, top)
        return width * height if width > 0 and height > 0 else 0.0

    def gap(self, other: "Rect") -> float:
        across = max(self.left - other.right, other.left - self.right, 0.0)
        return math.hypot(across, max(self.top - other.bottom, other.top - self.bottom, 0.0))

    def distance(self, other: "Rect") -> float:
        return math.dist(self.centre, other.centre)

    def padded(self, margin: float) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, x: float, y: float, scale: float = 1.0) -> "Rect":
        """Scaled about the origin, then shifted."""
        return Rect(
            self.left * scale + x, self.top * scale + y, self.right * scale + x, self.bottom * scale + y
        )

    def slid_into(self, frame: "Rect") -> "Rect":
        """Moved, and only then cut, to fit."""
        x = max(frame.left - self.left, 0.0) + min(frame.right - self.right, 0.0)
        y = max(frame.top - self.top, 0.0) + min(frame.bottom - self.bottom, 0.0)
        return self.moved(x, y).clipped(frame)

    def as_fractions(self, frame: "Rect") -> Box:
        return (
            round(self.left / frame.width, 4),
            round(self.top / frame.height, 4),
            round(self.right / frame.width, 4),
            round(self.bottom / frame.height, 4),
        )
