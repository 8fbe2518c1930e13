"""When not having seen something says nothing, whatever the odds."""

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.glossary import covers_verb
from ns_reasoner_ros.reasoning.narration import tell
from ns_reasoner_ros.reasoning.search import FAINTEST, PREDICATES, Kind, Search
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt
from ns_reasoner_ros.reasoning.window import seconds
from ns_reasoner_ros.world.entity_table import LABEL, Term
from ns_reasoner_ros.world.facts import PERSON, POSTURES, UNEXPLAINED, UNNAMED

_PLAIN_CHANGE = 0.4
"""The score of an unexplained change that has the shape of a thing, and not of a shadow."""


def unearned_doubt(context: Context, search: Search, *, is_judged_by_looks: bool) -> Doubt | None:
    """A doubt if the camera's finding nothing does not show that nothing happened."""
    no_subject, no_object = (
        side.missed.never_found if side.missed else None for side in (search.subjects, search.objects)
    )
    if search.kind is Kind.STATE:
        return no_object or no_subject
    if search.kind is Kind.POSTURE and not is_judged_by_looks:
        no_seat = no_object if no_object and _rests_on_something_unseen(context, search) else None
        return no_subject or _posture_doubt(context, search) or no_seat
    if (
        no_object
        and search.kind in (Kind.HANDLING, Kind.SWITCHING)
        and (instead := _instead(context, search))
    ):
        return Doubt(Cause.LOW_CONFIDENCE, f"no {search.objects.noun} was found, {instead}")
    return None


def _instead(context: Context, search: Search) -> str:
    """What happened that could have been it."""
    columns, rows = context.columns, search.rows(context, PREDICATES[search.kind])
    may_be_it = np.maximum(search.objects.p, context.members([Term(LABEL, UNNAMED)])) >= FAINTEST
    if len(rows := rows[(columns.confidence[rows] >= LIKELY) & may_be_it[columns.object[rows]]]):
        return f"but {tell(context, int(rows[0]))}, which may have been one"
    changes = search.rows(context, [UNEXPLAINED])
    if len(changes := changes[columns.confidence[changes] >= _PLAIN_CHANGE]):
        return f"but something changed at {seconds(float(columns.start[changes[0]]))} that was not made out"
    if search.kind is Kind.HANDLING and context.wideness >= LIKELY:
        return "and from this far a thing in the hand is easily missed"
    return ""


def _posture_doubt(context: Context, search: Search) -> Doubt | None:
    if context.window.unsought("", lambda sought: sought.verbs >= POSTURES, ""):
        return None
    posed = context.columns.subject[search.rows(context, POSTURES)]
    persons = np.minimum(search.subjects.p, context.members([Term(LABEL, PERSON)]))
    unposed = np.setdiff1d(np.flatnonzero(persons * context.presence(at_end=search.at_end) >= LIKELY), posed)
    # A camera may take one human's arm for a further person, which says nothing of the past.
    if not len(unposed) or (len(posed) and not search.at_end):
        return None
    name = context.name(int(unposed[0]))
    return Doubt(Cause.OUT_OF_VIEW, f"too little of {name} shows to tell their posture")


def _rests_on_something_unseen(context: Context, search: Search) -> bool:
    for posture in ("sitting", "lying"):
        if covers_verb(frozenset({f"{posture} on"}), search.verb):
            spells, placed = (search.rows(context, [word]) for word in (posture, f"{posture} on"))
            return bool(len(spells) > np.count_nonzero(context.columns.confidence[placed] >= LIKELY))
    return False
