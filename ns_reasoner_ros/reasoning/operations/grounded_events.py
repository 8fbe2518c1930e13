"""Facts that the grounder finds when a question asks for them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ns_reasoner_ros.reasoning.context import Context, GroundedFact
from ns_reasoner_ros.reasoning.operations.intervals import best_overlapping
from ns_reasoner_ros.reasoning.operations.stored_events import events_at, joined
from ns_reasoner_ros.reasoning.values import LIKELY, Events, Ints, Things
from ns_reasoner_ros.world.entity_table import NOBODY
from ns_reasoner_ros.world.facts import Candidate

_SAME_ACTION_SEC = 3.0
"""A grounded action this near to a likely stored one is the same action."""


def grounded(context: Context, verb: str, noun: str | None, *, at_end: bool) -> Events | None:
    """When persons did `verb` to a `noun`, by how they looked. None if the grounder cannot tell."""
    if context.grounder is not None and (verb, noun) not in context.grounded_rows:
        with context.budget.paused():
            candidates = context.grounder.ground(verb, noun)
        found = _weighed(context, candidates or (), verb, noun)
        is_telling = candidates is not None and (
            context.grounder.can_deny(noun) or any(deed.fact.confidence >= LIKELY for deed in found)
        )
        context.grounded_rows[verb, noun] = _add_rows(context, found) if is_telling else None
    rows = context.grounded_rows.get((verb, noun))
    return (
        None
        if rows is None
        else _with_weighing(context, events_at(context, context.in_window(rows, at_end=at_end)))
    )


def with_grounded(context: Context, found: Events, by_looks: Events, subjects: Things) -> Events:
    """The stored events, and those grounded ones of `subjects` that are not among them already."""
    is_known = best_overlapping(context, by_looks, found.likely(), "none", _SAME_ACTION_SEC).p > 0
    further = _with_weighing(context, by_looks.capped(subjects.p[by_looks.subjects] * ~is_known))
    return joined(found, further).but(weighing=(further if further.best > found.best else found).weighing)


def _with_weighing(context: Context, events: Events) -> Events:
    """That of the best of these grounded events, unless something else has since lowered its probability."""
    best = context.grounded[int(events.rows[events.p.argmax()])] if len(events.rows) else None
    return events.but(weighing=best.weighing if best and events.best >= best.fact.confidence else None)


def _weighed(
    context: Context, candidates: Sequence[Candidate], verb: str, noun: str | None
) -> list[GroundedFact]:
    """The likely ones, and each person's best."""
    found, predicate = [], f"{verb} {noun}" if noun else verb
    for candidate in candidates:
        _, weighing = context.weigh(candidate.calibrator, candidate.signs)
        fact = replace(candidate.fact, predicate=predicate, confidence=weighing.probability)
        found.append(GroundedFact(fact, verb, noun, weighing))
    best = {deed.fact.subject: deed for deed in sorted(found, key=lambda deed: deed.fact.confidence)}
    return [deed for deed in found if deed.fact.confidence >= LIKELY or deed is best[deed.fact.subject]]


def _add_rows(context: Context, found: Sequence[GroundedFact]) -> Ints:
    old, numbers = context.columns, context.snapshot.index.numbers
    facts = [deed.fact for deed in found]

    def longer(name: str, values: Iterable[float]) -> "np.ndarray":
        column = getattr(old, name)
        return np.concatenate([column, np.array(list(values), column.dtype)])

    context.columns = replace(
        old,
        predicate=longer("predicate", (len(old.predicates) for _ in facts)),
        subject=longer("subject", (numbers.get(fact.subject, NOBODY) for fact in facts)),
        object=longer("object", (NOBODY for _ in facts)),
        camera=longer("camera", (len(old.cameras) for _ in facts)),
        start=longer("start", (-np.inf if fact.start is None else fact.start for fact in facts)),
        end=longer("end", (np.inf if fact.end is None else fact.end for fact in facts)),
        confidence=longer("confidence", (fact.confidence for fact in facts)),
    )
    context.grounded.update(enumerate(found, len(old.start)))
    return np.arange(len(old.start), len(context.columns.start))
