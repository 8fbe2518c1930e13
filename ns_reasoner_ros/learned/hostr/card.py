"""What a model was taught, and how its outputs are read as answers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from ns_reasoner_ros.inference.model_file import ModelCard
from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.estimate import Calibration
from ns_reasoner_ros.learned.hostr.tracks import InputLayout
from ns_reasoner_ros.learned.hostr.wordings import gist_of
from ns_reasoner_ros.schema import Schema

PART = "answers"

Head = Literal["open", "choice", "count"]


class TaughtQuestion(Schema):
    """One taught question: how it is answered, and what its cases were like."""

    question: str
    words: tuple[str, ...]
    """Kept as they were read in training, since a later lexicon may read them otherwise."""
    head: Head
    answers: tuple[str, ...]
    """All that it can say when it is given no choices."""
    shortest_sec: float
    longest_sec: float
    cases: int
    labels: tuple[str, ...]
    """Of the things that were in every one of its windows."""
    has_learned: bool = False
    """Whether, on cases that were kept back, it was clearly better than a guess."""
    calibration: Calibration = Calibration()


class AnswersCard(ModelCard):
    """What a model was taught. Its outputs are a count, and scores for `answers` and for `pieces`."""

    part: Literal["answers"] = "answers"
    senses: InputLayout
    lessons: tuple[TaughtQuestion, ...]
    """These two keep the names that they have in users' files."""
    words: tuple[str, ...]
    """Of the questions."""
    answers: tuple[str, ...]
    """Of the open questions."""
    pieces: tuple[str, ...]
    """Of the choices."""

    @property
    def output_width(self) -> int:
        return 1 + len(self.answers) + len(self.pieces)

    def query(self, taught: TaughtQuestion, duration_sec: float) -> Array:
        """Which question it is, its words, which like questions share, and how long its window is."""
        which = (other.question == taught.question for other in self.lessons)
        length = duration_sec / max(other.longest_sec for other in self.lessons)
        return np.array([*which, *(word in taught.words for word in self.words), length], np.float32)

    def readers(self, taught: TaughtQuestion, candidates: Sequence[str]) -> Array:
        """A row for each open answer or choice, whose product with the outputs is its score."""
        rows = np.zeros((len(candidates), self.output_width), np.float32)
        for row, text in zip(rows, candidates, strict=True):
            if taught.head == "open":
                row[1 + self.answers.index(text)] = 1
            elif pieces := pieces_of(text):
                row[1 + len(self.answers) :] = np.isin(self.pieces, pieces) / len(pieces) ** 0.5
        return rows

    def scores(self, taught: TaughtQuestion, candidates: Sequence[str], outputs: Array) -> Array:
        if taught.head == "count":
            return np.asarray(-((np.array(candidates, np.float32) - outputs[0]) ** 2))
        return self.readers(taught, candidates) @ outputs


def pieces_of(choice: str) -> list[str]:
    """A choice's words, and their pairs, which keep the order."""
    gist = gist_of(choice) or (choice.strip().lower(),)
    return [*gist, *map(" ".join, pairwise(gist))]
