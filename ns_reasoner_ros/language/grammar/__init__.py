"""The grammar. Importing a module registers its rules; `chart.py` explains the notation."""

from ns_reasoner_ros.language.grammar import (  # noqa: F401
    clauses,
    count_questions,
    event_questions,
    instructions,
    place_questions,
    procedure_questions,
    sentences,
    sequences,
    steps,
    suppositions,
    time_questions,
)
