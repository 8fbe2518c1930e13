"""From the stamps of an update to the times of an epoch."""

import sys
from dataclasses import replace
from functools import partial

from ns_reasoner_ros.world.facts import RESEND_SEC, Fact, Sighting, Span, Update, compact_fact


def seconds_from(origin: float, stamp: float) -> float:
    # The inner rounding removes a large stamp's float error, which would otherwise decide ties.
    return round(round(stamp - origin, 5), 3) + 0.0


def in_seconds(update: Update, origin: float) -> Update:
    seconds = partial(seconds_from, origin)

    def optional(stamp: float | None) -> float | None:
        return None if stamp is None else seconds(stamp)

    def stored(fact: Fact) -> Fact:
        details = (fact.roles, optional(fact.start), optional(fact.end), fact.confidence, fact.source)
        return compact_fact(fact.id, fact.kind, fact.subject, fact.predicate, fact.object, *details)

    observed, viewpoint = update.observed, update.viewpoint
    return replace(
        update,
        camera=sys.intern(update.camera),
        stamp=seconds(update.stamp),
        observed=Span(seconds(min(observed)), seconds(observed.end)) if observed else None,
        facts=tuple(map(stored, update.facts)),
        sightings=tuple(
            Sighting(it.entity, seconds(it.time), it.camera, it.box, it.position) for it in update.sightings
        ),
        appearances=tuple(replace(it, time=seconds(it.time)) for it in update.appearances),
        viewpoint=replace(viewpoint, time=seconds(viewpoint.time)) if viewpoint else None,
    )


def within_epoch(update: Update) -> Update:
    """Less what it says of the time before 0, which belongs to another epoch or was erased."""
    observed = update.observed
    if observed and observed.start < 0:
        # Until the parser has repeated what is there, the World cannot say that something is not.
        observed = Span(RESEND_SEC, observed.end) if observed.end >= RESEND_SEC else None
    facts = tuple(
        replace(fact, start=0.0) if fact.start is not None and fact.start < 0 else fact
        for fact in update.facts
        if fact.end is None or fact.end >= 0
    )
    return replace(update, observed=observed, facts=facts)
