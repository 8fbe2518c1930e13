"""The last few seconds of one body. Lengths are in heights of the picture, with y downwards."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median_low

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import PersonTrack, Scene
from ns_reasoner_ros.perception.skeleton import Skeleton
from ns_reasoner_ros.world.facts import Box

_KEPT_SEC = 5.0
_MAYBE_A_LIMB = 0.12


@dataclass(frozen=True)
class Moment:
    """One body as one frame shows it."""

    stamp: float
    rect: Rect
    skeleton: Skeleton | None
    cues: Mapping[str, float]
    is_cut: bool
    """By the bottom of the picture."""
    is_headless: bool


class Trail:
    """One body's moments over the last few seconds."""

    def __init__(self) -> None:
        self._moments: deque[Moment] = deque()

    @property
    def now(self) -> Moment:
        return self._moments[-1]

    @property
    def is_only_a_limb(self) -> bool:
        """By most recent looks. The pose network may draw a whole body on an arm."""
        cues = [moment.cues["limb"] for moment in self._moments if "limb" in moment.cues]
        return bool(cues) and median_low(cues) > _MAYBE_A_LIMB

    @property
    def is_headless(self) -> bool:
        return any(moment.is_headless for moment in self._moments) and not any(
            moment.skeleton for moment in self._moments
        )

    def add(self, scene: Scene, person: PersonTrack) -> None:
        across, down = scene.offset
        joints = [(x + across, y + down, in_sight) for x, y, in_sight in person.joints]
        skeleton = Skeleton(joints, scene.width / scene.height) if joints else None
        rect = steadied(scene, person.box)
        self._moments.append(
            Moment(scene.stamp, rect, skeleton, person.cues, person.box[3] > 0.98, person.box[1] < 0.02)
        )
        while scene.stamp - self._moments[0].stamp > _KEPT_SEC:
            self._moments.popleft()

    def since(self, stamp: float) -> list[Moment]:
        return [moment for moment in self._moments if moment.stamp >= stamp]


def steadied(scene: Scene, box: Box) -> Rect:
    """A box in heights of the picture, with the camera's own turning undone."""
    left, top, right, bottom = Rect(*box).moved(*scene.offset)
    aspect = scene.width / scene.height
    return Rect(left * aspect, top, right * aspect, bottom)
