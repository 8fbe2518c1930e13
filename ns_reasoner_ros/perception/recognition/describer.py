"""Reads a crop's embedding: what a person is doing, what a thing is called, and whether it is open."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import appearance_side
from ns_reasoner_ros.inference.engine import Tensor
from ns_reasoner_ros.inference.phrases import PhraseEncoder
from ns_reasoner_ros.perception.recognition.budget import Budget
from ns_reasoner_ros.perception.recognition.enrolment import Enrolled
from ns_reasoner_ros.perception.recognition.prompts import (
    AT_THE_MOUTH,
    GAZE,
    LIMBS,
    LOGIT_SCALE,
    POSTURES,
    Cues,
    person_prompt,
    thing_prompt,
    use_prompts,
)
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary, load_vocabulary

Vector = NDArray[np.float32]

_NOT_THINGS = ("person", "human arm", "human hand", "human leg", "human foot", "shadow", "wall")
_MAX_MARGIN_PIXELS = 50
_HELD_TRUST = 0.5
_SAME_PART = 0.8
"""The cosine from which a crop shows the part in an example, and not just some other thing."""


@dataclass(frozen=True, eq=False)
class CropScores:
    """What one crop seems to show. Logits count from the best of the vocabulary's labels."""

    vector: Vector
    labels: Vector
    other_thing: float
    """The best of the shipped labels that this vocabulary lacks."""
    no_thing: float
    """A part of a person, a shadow, or a bare wall or floor."""
    floor: float


class Describer:
    """Embeds crops, and scores the embeddings against labels and cues."""

    def __init__(
        self,
        backend: Backend,
        phrases: PhraseEncoder,
        vocabulary: Vocabulary,
        enrolled: Mapping[str, Enrolled],
        budget: Budget,
    ) -> None:
        def embed_nouns(nouns: Sequence[str]) -> Vector:
            return phrases.embed_and_keep([thing_prompt(noun) for noun in nouns])

        self._budget = budget
        self._backend = backend
        self.posture = Cues(POSTURES, phrases.embed_and_keep)
        self.gaze = Cues(GAZE, phrases.embed_and_keep)
        self.mouth = Cues(AT_THE_MOUTH, phrases.embed_and_keep)
        self._limbs = phrases.embed_and_keep(LIMBS)
        self._bodies = phrases.embed_and_keep(
            [person_prompt(doing) for ways in POSTURES.values() for doing in ways]
        )
        others = [label for label in load_vocabulary().labels if label not in vocabulary.labels] or ["wall"]
        groups = (*vocabulary.descriptions, others, _NOT_THINGS, ["floor"])
        self._nouns = embed_nouns([noun for group in groups for noun in group])
        self._starts = np.cumsum([0, *map(len, groups)])[:-1]
        self._uses = phrases.embed_and_keep(use_prompts(vocabulary))
        self._can_be_held = ~(vocabulary.having("fixed") | vocabulary.having("worn"))
        self._examples = {vocabulary.labels.index(label): part.appearance for label, part in enrolled.items()}
        self._openings = {
            label: np.subtract(*embed_nouns([f"open {label}", f"closed {label}"]))
            for label, traits in zip(vocabulary.labels, vocabulary.traits, strict=True)
            if "opens" in traits
        }

    def embed(self, view: View, rect: Rect) -> Vector:
        return self._run(self._pixels(view, rect))

    def start_embedding(self, view: View, rect: Rect) -> Callable[[], Vector]:
        """On a CPU it runs beside the caller, who waits for the result later."""
        if self._backend.name != "cpu":  # A TensorRT context serves one thread at a time.
            vector = self.embed(view, rect)
            return lambda: vector
        worker = ThreadPoolExecutor(1, "appearance")
        embedding = worker.submit(self._run, self._pixels(view, rect))
        worker.shutdown(wait=False)
        return embedding.result

    def score_crop(self, view: View, rect: Rect) -> CropScores:
        """Of what fills a rectangle."""
        return self.score_embedding(self.embed(view, with_margin(rect)))

    def score_embedding(self, vector: Vector) -> CropScores:
        logits = LOGIT_SCALE * np.maximum.reduceat(self._nouns @ vector, self._starts)
        by_name = logits.max()
        for index, example in self._examples.items():
            logits[index] = by_name + LOGIT_SCALE * (example @ vector - _SAME_PART)
        logits -= logits[:-3].max()
        other_thing, no_thing, floor = logits[-3:].tolist()
        return CropScores(
            vector, np.asarray(logits[:-3], np.float32), other_thing, max(no_thing, floor), floor
        )

    def score_held_crop(self, view: View, rect: Rect) -> CropScores:
        """Of what someone holds. A close crop of that would be a few pixels among fingers."""
        vector = self.embed(view, rect)
        logits = np.where(self._can_be_held, LOGIT_SCALE * self._uses @ vector, -LOGIT_SCALE)
        return CropScores(
            vector,
            np.asarray(_HELD_TRUST * (logits - logits.max()), np.float32),
            -LOGIT_SCALE,
            -LOGIT_SCALE,
            -LOGIT_SCALE,
        )

    def limb(self, vector: Vector) -> float:
        """The probability that a person's crop shows only an arm or a hand."""
        return float(expit(LOGIT_SCALE * ((self._limbs @ vector).max() - (self._bodies @ vector).max())))

    def openness(self, vector: Vector, label: str) -> float:
        """A logit. It says far more of two views of one thing than of one alone."""
        return float(LOGIT_SCALE * self._openings[label] @ vector)

    def _pixels(self, view: View, rect: Rect) -> Tensor:
        side = appearance_side(self._backend.appearance.precision)
        self._budget.spend((side // 16) ** 2)
        return view.pixels(rect.slid_into(view.bounds), side, side)

    def _run(self, pixels: Tensor) -> Vector:
        outputs = self._backend.appearance.run({"pixels": pixels})
        return self._backend.device.download(outputs["embeddings"][0, 0])


def with_margin(rect: Rect) -> Rect:
    """The rectangle a little larger and nearer to a square, so that a thin thing keeps its shape."""
    least = 0.75 * max(rect.width, rect.height)
    sides = (min(1.2 * max(side, least) + 4, side + _MAX_MARGIN_PIXELS) for side in (rect.width, rect.height))
    return Rect.around(*rect.centre, *sides)
