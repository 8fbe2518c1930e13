"""Notices a camera on its side or upside down, by its persons and its room together.

Neither is enough: a person may be lying down, and a table seen from above has no up.
"""

import math
from collections.abc import Sequence
from pathlib import Path

from onnx import numpy_helper

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, ModelCard, read_model
from ns_reasoner_ros.perception.recognition.patches import Floats, input_side, patches_of
from ns_reasoner_ros.perception.skeleton import Skeleton
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.view import View

PART = "upright"

_TURNED, _NEWLY_TURNED = 0.45, 0.7
"""The room's score that it takes, and that once someone has stood upright in it.

A level trunk lowers neither: the pose of a body that is partly out of the picture is often level.
"""
_TALL = 2.0
"""A body this many times as high as wide is on its feet or on its head."""
_VOTES = 2
_SOON_SEC, _LATER_SEC = 0.3, 10.0
"""Between looks at the room while the matter is open, and once it is not."""


def room_patches(backend: Backend, view: View) -> Floats:
    """DINOv2's patches of the whole view, one a row."""
    patches = patches_of(backend, view.pixels(view.bounds, *[input_side(backend)] * 2))
    return patches.reshape(-1, patches.shape[-1])


class UprightHead:
    """Linear regression from DINOv2's patches to the picture's quarter turns."""

    def __init__(self, folder: str = "") -> None:
        graph = read_model(Path(folder or SHIPPED_DIR).expanduser(), PART, ModelCard).graph.graph
        arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        self._weights, self._bias = arrays["weights"], arrays["bias"]

    def turnedness(self, backend: Backend, view: View, *, may_be_on_its_side: bool = True) -> float:
        """From about -1 to 1: by how much the likeliest other way up beats the picture's own."""
        own, *others = (room_patches(backend, view).mean(axis=0) @ self._weights + self._bias).tolist()
        return float((max(others) if may_be_on_its_side else others[1]) - own)


class Sideways:
    """Gathers evidence over the frames that the picture is not upright."""

    def __init__(self, head: UprightHead) -> None:
        self._head = head
        self._votes = 0
        self._was_upright = False
        self._due_at = -math.inf

    @property
    def is_plain(self) -> bool:
        return self._votes >= _VOTES

    def update(self, backend: Backend, view: View, persons: Sequence[Person]) -> None:
        bodies = [person for person in persons if person.has_body and not person.is_a_limb]
        trunks = [Skeleton(body.joints, aspect=1.0) for body in bodies if body.joints]
        is_anyone_upright = any(map(_is_upright, trunks))
        if is_anyone_upright and not self._votes:
            self._was_upright = True
            return
        if view.stamp < self._due_at or not (bodies or self.is_plain):
            return
        are_tall = bool(bodies) and all(body.rect.height > _TALL * body.rect.width for body in bodies)
        score = self._head.turnedness(backend, view, may_be_on_its_side=self.is_plain or not are_tall)
        if score < (_TURNED if is_anyone_upright else 0):
            self._votes = max(self._votes - 1, 0)
        elif bodies and not is_anyone_upright and score > (_NEWLY_TURNED if self._was_upright else _TURNED):
            self._votes = min(self._votes + 1, _VOTES)
        is_open = not self.is_plain and score > 0
        wait_sec = _LATER_SEC if not is_open else _SOON_SEC if self._votes else 3 * _SOON_SEC
        self._due_at = view.stamp + wait_sec


def _is_upright(body: Skeleton) -> bool:
    across, down = body.hips - body.shoulders
    return bool(down > abs(across))
