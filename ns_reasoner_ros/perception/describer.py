"""Reads posture, activity, names and open or closed from the look of a crop."""

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import appearance_side
from ns_reasoner_ros.inference.phrases import PhraseEncoder
from ns_reasoner_ros.perception.prompts import ACTIVITIES, LOGIT_SCALE, POSTURES, person_prompt
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary, with_article

Vector = NDArray[np.float32]


class Describer:
    def __init__(self, backend: Backend, phrases: PhraseEncoder, vocabulary: Vocabulary) -> None:
        self._backend = backend
        self._cue_groups = [
            (names, phrases.embed_and_keep([person_prompt(name) for name in names]))
            for names in (POSTURES, ACTIVITIES)
        ]
        self._names = phrases.embed_and_keep(
            [f"a photo of {with_article(each)}" for each in vocabulary.labels]
        )
        self._openings = {
            label: np.subtract(
                *phrases.embed_and_keep([f"a photo of an open {label}", f"a photo of a closed {label}"])
            )
            for label, traits in zip(vocabulary.labels, vocabulary.traits, strict=True)
            if "opens" in traits
        }

    def embed(self, view: View, rect: Rect) -> Vector:
        engine = self._backend.appearance
        side = appearance_side(engine.precision)
        outputs = engine.run({"pixels": view.pixels(rect.slid_into(view.bounds), side, side)})
        return self._backend.device.download(outputs["embeddings"][0, 0])

    def person_cues(self, vector: Vector) -> dict[str, float]:
        """Postures sum to 1, and so do activities."""
        cues: dict[str, float] = {}
        for names, prompts in self._cue_groups:
            logits = LOGIT_SCALE * prompts @ vector
            weights = np.exp(logits - logits.max())
            cues.update(zip(names, (weights / weights.sum()).tolist(), strict=True))
        return cues

    def name_logits(self, vector: Vector) -> Vector:
        return LOGIT_SCALE * self._names @ vector

    def openness(self, vector: Vector, label: str) -> float:
        return float(1 / (1 + np.exp(-LOGIT_SCALE * self._openings[label] @ vector)))
