"""Open-vocabulary detection of things that nobody has touched, and of persons who keep still."""

import math
from collections.abc import Mapping

import numpy as np

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import DETECTOR_GRID, DETECTOR_PATCH
from ns_reasoner_ros.inference.phrases import PhraseEncoder
from ns_reasoner_ros.perception.recognition.budget import Budget
from ns_reasoner_ros.perception.recognition.enrolment import Enrolled
from ns_reasoner_ros.perception.recognition.look import Detection, Look
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary

_NOT_THINGS = ("hand", "face", "human arm", "sleeve", "human leg", "human hair", "shadow", "wall", "floor")
"""These would otherwise take the nearest label in the vocabulary."""
_TEMPLATES = ("a photo of a {}", "a {}")
_FIRST_THING = 2
"""The groups of nouns before it are persons, and what is not a thing."""
_FOLLOWING = 0.7
"""A thing that is already tracked is followed down to this share of the score that starts a track."""
_EXAMPLE_EVEN_ODDS, _EXAMPLE_SCALE = 0.73, 15.0
"""Two pictures are far closer than a picture and a phrase, so the model's own scale does not suit."""
_MAX_OVERLAP = 0.4
_MAX_DETECTIONS = 40


class Detector:
    """Finds persons and the vocabulary's things with the open-vocabulary network."""

    def __init__(
        self,
        backend: Backend,
        phrases: PhraseEncoder,
        vocabulary: Vocabulary,
        enrolled: Mapping[str, Enrolled],
        settings: SceneSettings,
        budget: Budget,
    ) -> None:
        self._budget = budget
        self._backend = backend
        self._settings = settings
        things = [group[:1] if group[0] in enrolled else group for group in vocabulary.descriptions]
        groups = (("person",), _NOT_THINGS, *things)
        nouns = [noun for group in groups for noun in group]
        self._starts = np.cumsum([0, *map(len, groups)]).tolist()
        embedded = phrases.embed_and_keep([form.format(noun) for noun in nouns for form in _TEMPLATES])
        queries = embedded.reshape(len(nouns), len(_TEMPLATES), -1).sum(axis=1)
        by_example = np.zeros(len(nouns), np.float32)
        for label, part in enrolled.items():
            column = self._starts[_FIRST_THING + vocabulary.labels.index(label)]
            queries[column], by_example[column] = part.detector, 1
        self._queries = backend.device.upload((queries / np.linalg.norm(queries, axis=1, keepdims=True)).T)
        self._by_example = backend.device.upload(by_example)

    def detect(self, view: View, region: Rect, effort: float = 1.0) -> Look:
        rows, columns = self._grid(region, effort)
        self._budget.spend(rows * columns)
        pixels = view.pixels(region, rows * DETECTOR_PATCH, columns * DETECTOR_PATCH)
        outputs = {name: value[0] for name, value in self._backend.detector.run({"pixels": pixels}).items()}
        cosines = outputs["embeddings"] @ self._queries
        logits = (cosines + outputs["shift"]) * outputs["scale"] * (1 - self._by_example)
        logits = logits + (cosines - _EXAMPLE_EVEN_ODDS) * _EXAMPLE_SCALE * self._by_example
        device = self._backend.device
        scale = np.tile([region.width / columns, region.height / rows], 2) * DETECTOR_GRID

        def found(first: int, last: int, min_score: float) -> list[Detection]:
            """What matches some of the groups of nouns, with a score for every group."""
            matching = logits[:, self._starts[first] : self._starts[last]]
            floor = math.log(min_score / (1 - min_score))
            kept = device.suppress(outputs["boxes"], matching, floor, _MAX_OVERLAP)[:_MAX_DETECTIONS]
            boxes = device.download(outputs["boxes"][kept]) * scale
            scores = 1 / (1 + np.exp(-device.download(logits[kept]).clip(-30)))
            scores = np.maximum.reduceat(scores, self._starts[:-1], axis=1)
            rects = (
                Rect.around(*box).moved(region.left, region.top).clipped(region) for box in boxes.tolist()
            )
            return [Detection(rect, row) for rect, row in zip(rects, scores, strict=True) if rect.size >= 2]

        settings = self._settings
        bodies = [Detection(body.rect, body.scores[:1]) for body in found(0, 1, settings.min_person_score)]
        things = [
            Detection(candidate.rect, candidate.scores[_FIRST_THING:])
            for candidate in found(_FIRST_THING, -1, _FOLLOWING * settings.min_thing_score)
            if candidate.scores[_FIRST_THING:].max() > 0.75 * candidate.scores[:_FIRST_THING].max()
        ]
        return Look(bodies, things)

    def _grid(self, region: Rect, effort: float) -> tuple[int, int]:
        if self._backend.has_gpu_profile:
            return DETECTOR_GRID, DETECTOR_GRID
        patches = self._settings.cpu_patches * effort
        rows = min(max(round(math.sqrt(patches * region.height / region.width)), 3), DETECTOR_GRID)
        return rows, min(max(round(patches / rows), 3), DETECTOR_GRID)
