"""A thing's default name and traits, from the detector's scores and from its own views."""

import math
from collections.abc import Mapping

import numpy as np

from ns_reasoner_ros.perception.recognition.describer import CropScores, Vector
from ns_reasoner_ros.perception.vocabulary import Vocabulary
from ns_reasoner_ros.world.facts import MAX_VIEWS, UNNAMED, Entity

SAME_KIND = 0.6
"""The resemblance of two detections of one thing."""

_MEMORY_LOOKS = 6
_EVEN_ODDS_SCORE = 0.13
_DETECTOR_WEIGHT, _ALONE_WEIGHT = 1.0, 3.0
"""Of the detector's log score: beside a view, which names things far better, and without one."""
_LEAST_SCORE = 2e-3
_OTHER_THING_LOGITS = 3.0
_AGREEING_LOGITS, _PLAIN_LOGITS = -1.0, -4.0
_CONFIRMED_ODDS = 3.0
"""However faint the detection, if its view plainly shows the same."""
_MIN_OTHER_LABEL = 0.1


class Naming:
    """The evidence so far on what one thing is, and on whether it is real."""

    def __init__(self, vocabulary: Vocabulary, scores: Vector | None = None) -> None:
        """Without `scores` the detector has never found it."""
        self._vocabulary = vocabulary
        self.scores = scores
        self.strength = 0.0 if scores is None else float(scores.max())
        self.is_proven = False
        """Someone has moved it, so it is there whatever the detector says."""
        self.views: list[CropScores] = []
        self._looks = int(scores is not None)
        self._decide()

    @property
    def real(self) -> float:
        """The probability that there is a thing there at all."""
        odds: float = (self.strength / _EVEN_ODDS_SCORE) ** 3 * min(1 + self._looks, 4) / 2
        if self.views and self.scores is not None:
            view = self.views[0]
            agrees = view.labels[self.scores.argmax()] > _AGREEING_LOGITS and view.no_thing < _PLAIN_LOGITS
            is_doubtful = view.no_thing > -1 or (view.no_thing > _PLAIN_LOGITS and self._is_disputed)
            odds = max(3 * odds, _CONFIRMED_ODDS) if agrees else odds * (0.25 if is_doubtful else 1.0)
        return 0.99 if self.is_proven else min(odds / (1 + odds), 0.99)

    @property
    def _is_disputed(self) -> bool:
        """The detector sees next to nothing of what the views have named it."""
        if self.scores is None or self.label == UNNAMED:
            return False
        return bool(self.scores[self._vocabulary.labels.index(self.label)] < 0.2 * self.scores.max())

    def saw(self, scores: Vector) -> None:
        self._weigh(float(scores.max()))
        known = scores if self.scores is None else self.scores
        self.scores = known + (scores - known) / min(self._looks, _MEMORY_LOOKS)
        self._decide()

    def missed(self) -> None:
        """It was in plain sight and went undetected."""
        self._weigh(0.4 * min(self.strength, _EVEN_ODDS_SCORE))

    def viewed(self, crop_scores: CropScores) -> bool:
        """False if it has views enough."""
        if len(self.views) >= MAX_VIEWS:
            return False
        self.views.append(crop_scores)
        self._decide()
        return True

    def adopt(self, vocabulary: Vocabulary, views: list[CropScores]) -> None:
        """Carry the evidence over to other labels. `views` are its own, read again."""
        if self.scores is not None:
            old = {label: index for index, label in enumerate(self._vocabulary.labels)}
            kept = [old.get(label, -1) for label in vocabulary.labels]
            scores = np.append(self.scores, np.float32(_LEAST_SCORE))[kept]
            self.scores = scores if scores.max() > _LEAST_SCORE else None
        self._vocabulary, self.views, self._looks = vocabulary, views, 0
        self._decide()

    def resemblance(self, scores: Vector) -> float:
        """From 0 to 1: whether a detection's scores rank the labels as this thing's do."""
        own = self.scores
        return SAME_KIND if own is None else float(own @ scores / math.sqrt((own @ own) * (scores @ scores)))

    def entity(self, entity_id: str, attributes: Mapping[str, str]) -> Entity:
        real = self.real
        names = {
            label: round(share * real, 2) for label, share in self._others if share * real >= _MIN_OTHER_LABEL
        }
        return Entity(
            entity_id, self.label, attributes=attributes, confidence=round(real, 2), other_labels=names
        )

    def _weigh(self, score: float) -> None:
        self._looks += 1
        self.strength += (score - self.strength) / min(self._looks, _MEMORY_LOOKS)

    def _decide(self) -> None:
        vocabulary, views = self._vocabulary, self.views
        evidence = np.zeros(len(vocabulary.labels), np.float32)
        if self.scores is not None:
            weight = _DETECTOR_WEIGHT if views and not vocabulary.is_closed else _ALONE_WEIGHT
            evidence += weight * np.log(self.scores + _LEAST_SCORE)
        is_detected_as_such = self.scores is not None and vocabulary.is_closed
        if views and not is_detected_as_such:
            evidence += np.mean([view.labels for view in views], axis=0)
        if not is_detected_as_such and (
            np.mean([view.other_thing for view in views]) > _OTHER_THING_LOGITS
            if views
            else self.scores is None
        ):
            self.label, self.traits, self._others = UNNAMED, frozenset[str](), list[tuple[str, float]]()
            return
        best = int(evidence.argmax())
        self.label, self.traits = vocabulary.labels[best], vocabulary.traits[best]
        shares = np.exp(0.5 * (evidence - evidence.max()))
        others = (index for index in np.flatnonzero(shares >= _MIN_OTHER_LABEL) if index != best)
        self._others = [(vocabulary.labels[index], float(shares[index])) for index in others]
