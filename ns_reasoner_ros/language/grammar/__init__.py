"""The grammar. Importing a module registers its rules; `parser.py` explains the notation."""

from ns_reasoner_ros.language.grammar import (
    adjuncts,
    clauses,
    count_questions,
    descriptions,
    event_questions,
    noun_phrases,
    occasions,
    place_questions,
    scene_questions,
    sentences,
    sequences,
    time_questions,
)

__all__ = [
    "adjuncts",
    "clauses",
    "count_questions",
    "descriptions",
    "event_questions",
    "noun_phrases",
    "occasions",
    "place_questions",
    "scene_questions",
    "sentences",
    "sequences",
    "time_questions",
]
