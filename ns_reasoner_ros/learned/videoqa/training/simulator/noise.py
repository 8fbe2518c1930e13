"""How fallible one episode's scene parser is."""

from dataclasses import dataclass
from random import Random

from ns_reasoner_ros.perception.rect import Rect


@dataclass(frozen=True)
class Noise:
    random: Random
    frame_period_sec: float
    glance_period_sec: float
    box_error: float
    """In a box's own sizes."""
    joint_recall: float
    change_recall: float
    posture_error: float
    shake: float

    @classmethod
    def drawn(cls, random: Random) -> "Noise":
        return cls(
            random,
            frame_period_sec=random.choice((0.1, 0.1, 0.2)),
            glance_period_sec=random.choice((0.2, 0.4, 0.4, 0.8)),
            box_error=random.uniform(0.01, 0.06),
            joint_recall=random.uniform(0.4, 1.0),
            change_recall=random.uniform(0.6, 1.0),
            posture_error=random.uniform(0.02, 0.25),
            shake=random.choice((0.0, 0.0, 0.004, 0.012)),
        )

    def happens(self, probability: float) -> bool:
        return self.random.random() < probability

    def error(self, rect: Rect, scale: float = 1.0) -> Rect:
        """What perception adds to each of a box's sides."""
        return Rect(*(self.random.gauss(0, scale * self.box_error * rect.size) for _ in range(4)))


def displaced(rect: Rect, error: Rect) -> Rect:
    return Rect(*(side + shift for side, shift in zip(rect, error, strict=True)))
