"""Scores a phrase along a person's stored appearance."""

import threading
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.recognition.prompts import (
    PERSON_ALONE,
    PERSON_IN_A_ROOM,
    POSTURES,
    Cues,
    person_prompt,
    thing_prompt,
    use_prompts,
)
from ns_reasoner_ros.perception.vocabulary import load_vocabulary, with_article
from ns_reasoner_ros.world.facts import Appearance

if TYPE_CHECKING:
    from ns_reasoner_ros.inference.phrases import PhraseEncoder

Curve = NDArray[np.float32]

_KEPT_PHRASES = 1024
_SMOOTHING_SEC = 1.0
_ROOM_WEIGHT = 35.0
"""Every crop shows some of the room, which favours furniture over small things by about this much."""
_HABIT_WEIGHT = 0.5
"""The share of a stream's median score that is put down to the place, and not to what is held."""


@dataclass(frozen=True, eq=False)
class Stream:
    """One person's embeddings, scaled so that a phrase scores in deviations above the usual phrase."""

    first: Appearance
    times: NDArray[np.float64]
    vectors: NDArray[np.float32]
    postures: NDArray[np.float32]
    """A column for each of POSTURES."""

    def smooth(self, curve: Curve) -> Curve:
        weights = np.exp(-0.5 * (np.diff(self.times) / _SMOOTHING_SEC) ** 2)
        total, weight = curve.astype(np.float32), np.ones_like(curve)
        total[1:] += weights * curve[:-1]
        total[:-1] += weights * curve[1:]
        weight[1:] += weights
        weight[:-1] += weights
        return np.asarray(total / weight, np.float32)

    def posture(self, name: str) -> Curve:
        return self.postures[:, list(POSTURES).index(name)]


class PhraseScorer:
    """Scores phrases along streams. The first phrase loads the text model. Threads may share it."""

    def __init__(self, settings: InferenceSettings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._streams: dict[str, Stream] = {}
        self._embed: Callable[[str], Curve] = lru_cache(_KEPT_PHRASES)(lambda text: self._encoder.embed(text))

    def prepare(self) -> None:
        """Put all that scoring needs in the model folder."""
        _ = self._usual_phrases, self._usual_thing, self._room, self._postures

    def stream(self, appearances: Sequence[Appearance]) -> Stream:
        """Only those that are new since the last call are worked on."""
        first = appearances[0]
        with self._lock:
            known = self._streams.get(first.entity)
            if known is None or known.first is not first or len(known.times) > len(appearances):
                known = self._stream_of(appearances)
            elif new := appearances[len(known.times) :]:
                more = self._stream_of(new)
                parts = ("times", "vectors", "postures")
                known = Stream(
                    first, *(np.concatenate([getattr(known, part), getattr(more, part)]) for part in parts)
                )
            self._streams[first.entity] = known
            return known

    def keep_only(self, entities: Container[str]) -> None:
        """A question visits every stream, so a cache of fixed size would miss on all once it was full."""
        with self._lock:
            self._streams = {name: stream for name, stream in self._streams.items() if name in entities}

    def embed(self, phrase: str) -> Curve:
        with self._lock:
            return self._embed(phrase)

    def embed_and_keep(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        with self._lock:
            return self._encoder.embed_and_keep(phrases)

    def score(self, stream: Stream, doing: str) -> Curve:
        with self._lock:
            phrase = self._embed(person_prompt(doing)) - self._usual_phrase
        return stream.smooth(stream.vectors @ phrase)

    def score_having(self, stream: Stream, noun: str) -> Curve:
        """How much the person seems to have a thing."""
        with self._lock:
            held = self._embed(person_prompt(f"holding {with_article(noun)}")) - self._usual_phrase
            phrase = np.mean([held, self._embed(thing_prompt(noun)) - self._usual_thing], axis=0)
            room = float(phrase @ self._room)
        curve = stream.smooth(stream.vectors @ phrase)
        return curve - np.float32(_ROOM_WEIGHT * room + _HABIT_WEIGHT * np.median(curve))

    def _stream_of(self, appearances: Sequence[Appearance]) -> Stream:
        vectors = np.stack([appearance.vector for appearance in appearances])
        spread = (vectors @ self._usual_phrases.T).std(axis=1) + 1e-6
        times = np.array([appearance.time for appearance in appearances])
        postures = self._postures.probabilities(vectors)
        return Stream(appearances[0], times, vectors / spread[:, None], postures)

    @cached_property
    def _encoder(self) -> "PhraseEncoder":
        from ns_reasoner_ros.inference.phrases import AppearancePhrases

        return AppearancePhrases(self._settings)

    @cached_property
    def _usual_phrases(self) -> NDArray[np.float32]:
        """Always from the shipped vocabulary, so that a site's own does not move the scale."""
        return self._encoder.embed_and_keep(use_prompts(load_vocabulary()))

    @cached_property
    def _usual_phrase(self) -> Curve:
        return np.asarray(self._usual_phrases.mean(axis=0), np.float32)

    @cached_property
    def _usual_thing(self) -> Curve:
        return self._mean([thing_prompt(label) for label in load_vocabulary().labels])

    @cached_property
    def _room(self) -> Curve:
        return self._mean(PERSON_IN_A_ROOM) - self._mean(PERSON_ALONE)

    def _mean(self, phrases: Sequence[str]) -> Curve:
        return np.asarray(self._encoder.embed_and_keep(phrases).mean(axis=0), np.float32)

    @cached_property
    def _postures(self) -> Cues:
        return Cues(POSTURES, self._encoder.embed_and_keep)
