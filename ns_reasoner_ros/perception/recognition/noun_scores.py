"""Scores any noun against the stored views of things."""

import threading
from collections.abc import Collection, Container, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer
from ns_reasoner_ros.perception.recognition.prompts import LOGIT_SCALE, thing_prompt
from ns_reasoner_ros.perception.vocabulary import load_vocabulary
from ns_reasoner_ros.world.facts import Appearance

_FAIR_WITHIN = 1.0
"""A noun that is this many logits short of a thing's best name is as likely a fair one as not."""
_BEST_THING_GAIN = 0.2
"""The asker probably means something, so the thing that fits best gets the benefit of the doubt."""
_STEEPNESS = 1.5

_Floats = NDArray[np.float32]


class NounScorer:
    """Scores how well a noun fits each thing's stored views. Safe to share between threads."""

    def __init__(self, phrases: PhraseScorer) -> None:
        self._phrases = phrases
        self._lock = threading.Lock()
        self._things: dict[str, tuple[Appearance, _Floats, _Floats]] = {}

    def prepare(self) -> None:
        """Embed what every question needs, into the model folder."""
        _ = self._usual_nouns

    def fairness(
        self, noun: str, same: Collection[str], views: Mapping[str, Sequence[Appearance]]
    ) -> dict[str, float]:
        """For each thing, the probability that the noun is a fair name. So are the labels in `same`."""
        rivals = np.array([rival not in same for rival, _ in self._nouns])
        with self._lock:
            vectors, logits = map(np.stack, zip(*map(self._looks, views.values()), strict=True))
        asked = LOGIT_SCALE * vectors @ self._phrases.embed(thing_prompt(noun))
        best = np.column_stack([asked, logits[:, ~rivals]]).max(axis=1)
        margins = best - logits[:, rivals].max(axis=1)
        plainness = logits.max(axis=1) - logits.mean(axis=1)
        slack = _FAIR_WITHIN + _BEST_THING_GAIN * plainness * np.exp(2 * (margins - margins.max()))
        return dict(zip(views, (1 / (1 + np.exp(-_STEEPNESS * (margins + slack)))).tolist(), strict=True))

    def keep_only(self, entities: Container[str]) -> None:
        with self._lock:
            self._things = {name: scores for name, scores in self._things.items() if name in entities}

    def _looks(self, views: Sequence[Appearance]) -> tuple[_Floats, _Floats]:
        """A thing's mean view, and its logit for each of the usual nouns."""
        last = views[-1]
        if last.entity not in self._things or self._things[last.entity][0] is not last:
            vector = np.mean([view.vector for view in views], axis=0)
            self._things[last.entity] = last, vector, LOGIT_SCALE * self._usual_nouns @ vector
        return self._things[last.entity][1:]

    @cached_property
    def is_fixed(self) -> dict[str, bool]:
        """For each label of the shipped vocabulary."""
        vocabulary = load_vocabulary()
        return {
            label: "fixed" in traits
            for label, traits in zip(vocabulary.labels, vocabulary.traits, strict=True)
        }

    @cached_property
    def _nouns(self) -> list[tuple[str, str]]:
        """Each label of the shipped vocabulary with each of its descriptions."""
        return [(group[0], description) for group in load_vocabulary().descriptions for description in group]

    @cached_property
    def _usual_nouns(self) -> _Floats:
        return self._phrases.embed_and_keep([thing_prompt(noun) for _, noun in self._nouns])
