"""Open-vocabulary detection of persons, hands, faces and things."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import DETECTOR_GRID, DETECTOR_PATCH
from ns_reasoner_ros.inference.phrases import PhraseEncoder
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary

_BODY_PARTS = ("person", "hand", "face")
_TEMPLATES = ("a photo of a {}", "a {}")
_MAX_OVERLAP = 0.4
_MAX_DETECTIONS = 40


@dataclass(frozen=True, eq=False)
class Detection:
    rect: Rect
    scores: NDArray[np.float32]
    """For a thing, one for each label of the vocabulary. They do not compete, and are seldom over 0.5."""

    @property
    def score(self) -> float:
        return float(self.scores.max())


@dataclass(frozen=True)
class Look:
    """All that was found in one region of a frame."""

    region: Rect
    bodies: list[Detection]
    hands: list[Detection]
    faces: list[Detection]
    things: list[Detection]


class Detector:
    def __init__(
        self, backend: Backend, phrases: PhraseEncoder, vocabulary: Vocabulary, settings: SceneSettings
    ) -> None:
        self._backend = backend
        self._settings = settings
        nouns = [*_BODY_PARTS, *(noun for group in vocabulary.descriptions for noun in group)]
        embedded = phrases.embed_and_keep([form.format(noun) for noun in nouns for form in _TEMPLATES])
        queries = embedded.reshape(len(nouns), len(_TEMPLATES), -1).sum(axis=1)
        self._queries = backend.device.upload((queries / np.linalg.norm(queries, axis=1, keepdims=True)).T)
        self._label_starts = np.cumsum([0, *map(len, vocabulary.descriptions[:-1])])

    def detect(self, view: View, region: Rect, effort: float = 1.0) -> Look:
        """`effort` scales the number of patches spent, on a CPU."""
        rows, columns = self._grid(region, effort)
        pixels = view.pixels(region, rows * DETECTOR_PATCH, columns * DETECTOR_PATCH)
        outputs = {name: value[0] for name, value in self._backend.detector.run({"pixels": pixels}).items()}
        logits = (outputs["embeddings"] @ self._queries + outputs["shift"]) * outputs["scale"]
        device = self._backend.device
        scale = np.tile([region.width / columns, region.height / rows], 2) * DETECTOR_GRID

        def found(queries: slice, min_score: float) -> list[tuple[Rect, NDArray[np.float32]]]:
            floor = math.log(min_score / (1 - min_score))
            kept = device.suppress(outputs["boxes"], logits[:, queries], floor, _MAX_OVERLAP)[
                :_MAX_DETECTIONS
            ]
            boxes = device.download(outputs["boxes"][kept]) * scale
            scores = 1 / (1 + np.exp(-device.download(logits[kept][:, queries]).clip(-30)))
            rects = (
                Rect.around(*box).moved(region.left, region.top).clipped(region) for box in boxes.tolist()
            )
            return [(rect, row) for rect, row in zip(rects, scores, strict=True) if rect.size >= 2]

        settings = self._settings
        floors = (settings.min_person_score, settings.min_hand_score, settings.min_hand_score)
        bodies, hands, faces = (
            [Detection(*item) for item in found(slice(index, index + 1), floor)]
            for index, floor in enumerate(floors)
        )
        things = [
            Detection(rect, np.maximum.reduceat(scores, self._label_starts))
            for rect, scores in found(slice(len(_BODY_PARTS), None), settings.min_thing_score)
        ]
        return Look(region, bodies, hands, faces, things)

    def _grid(self, region: Rect, effort: float) -> tuple[int, int]:
        if self._backend.name != "cpu":
            return DETECTOR_GRID, DETECTOR_GRID
        patches = self._settings.cpu_patches * effort
        rows = min(max(round(math.sqrt(patches * region.height / region.width)), 3), DETECTOR_GRID)
        return rows, min(max(round(patches / rows), 3), DETECTOR_GRID)
