"""Dropping what is old: first the details of how things looked and moved, and later what happened."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

import numpy as np

from ns_reasoner_ros.world.contents import Contents, time_of
from ns_reasoner_ros.world.facts import (
    IMPLIED,
    MAX_VIEWS,
    PERSON,
    PRESENT,
    Appearance,
    Fact,
    Sighting,
    is_long_unseen,
)

_OLD_MARKS_KEPT = 100
"""A question about one of these is told that its time is forgotten, and not that there is no such mark."""


def forget(contents: Contents, horizon: float) -> None:
    """Drop all that was over by `horizon`, and whatever has been out of view since before it."""
    facts = list(contents.facts)
    unseen = {fact.subject for fact, _ in facts if is_long_unseen(fact, horizon)}
    # A presence that is implied goes with the told place that implied it.
    lasting = {name + IMPLIED + PRESENT for name in contents.lasting_facts}

    def is_old(fact: Fact, camera: str | None) -> bool:
        if fact.end is not None:
            return fact.end < horizon
        if IMPLIED in fact.id:
            return (fact.start or 0.0) < horizon and fact.id not in lasting
        return is_long_unseen(fact, horizon) or bool(camera and unseen.intersection(fact.participants))

    old = {fact.id for fact, camera in facts if is_old(fact, camera)}
    needed = {each for fact, _ in facts if fact.id not in old for each in fact.participants}
    presences = [fact for fact, _ in facts if fact.predicate == PRESENT]
    come_and_go = {fact.subject for fact in presences}
    absent = come_and_go - {fact.subject for fact in presences if fact.id not in old}
    # An entity with no presence counts as always there, so one that is still needed keeps its last.
    by_end = sorted((fact for fact in presences if fact.subject in absent), key=lambda fact: fact.end or 0.0)
    old -= set({fact.subject: fact.id for fact in by_end if fact.subject in needed}.values())
    old -= {fact.id for fact, _ in facts if fact.subject in needed and is_long_unseen(fact, horizon)}
    needed |= {name for name, told in contents.told.items() if told.lasting and name not in come_and_go}
    contents.mentioned = {name: time for name, time in contents.mentioned.items() if time >= horizon}
    needed |= contents.mentioned.keys() - come_and_go
    entities = {each.id: each for each in contents.entities if each.id in needed}
    contents.fill(entities.values(), (item for item in facts if item[0].id not in old))
    contents.told = {name: told for name, told in contents.told.items() if name in entities}
    contents.sightings = {name: seen for name, seen in contents.sightings.items() if name in entities}
    if horizon > contents.details_since:
        forget_details(contents, horizon)
    contents.appearances = {name: looks for name, looks in contents.appearances.items() if name in entities}
    old_marks = sorted((time, name) for name, time in contents.marks.items() if time < horizon)
    for _, name in old_marks[:-_OLD_MARKS_KEPT]:
        del contents.marks[name]
    coverage = contents.coverage.forgetting(horizon)
    cameras = {
        name: camera
        for name, camera in coverage.cameras.items()
        if camera.stamp >= horizon or not coverage.is_unplugged(camera)
    }
    contents.coverage = replace(coverage, cameras=cameras)


def forget_details(contents: Contents, horizon: float) -> None:
    """Before `horizon`, keep only each entity's last sighting and one view of each thing."""
    is_lost = False
    for name, sightings in contents.sightings.items():
        # Each holds until the next, so the last before the horizon stays.
        if (first := bisect_left(sightings, horizon, key=time_of) - 1) > 0:
            contents.sightings[name], is_lost = sightings[first:], True
    for name, looks in list(contents.appearances.items()):
        if looks[0].time >= horizon:
            continue
        entity = contents.entities.get(name)
        if entity and entity.label != PERSON and len(looks) <= MAX_VIEWS:
            if len(looks) > 1 and looks[-1].time < horizon:
                contents.appearances[name] = [_mean_view(looks)]
            continue
        contents.appearances[name], is_lost = looks[bisect_left(looks, horizon, key=time_of) :], True
        if not contents.appearances[name]:
            del contents.appearances[name]
    _forget_viewpoints(contents, [seen[0] for seen in contents.sightings.values()], horizon)
    contents.retracted = {name: time for name, time in contents.retracted.items() if time >= horizon}
    contents.details_since = horizon
    if is_lost:
        contents.coverage = replace(contents.coverage, details_forgotten_until=horizon)


def _mean_view(views: list[Appearance]) -> Appearance:
    """A thing is named from the mean of its views, so that names it as well as they did."""
    alike = [view.vector for view in views if view.model == views[-1].model]
    return replace(views[-1], vector=np.mean(alike, axis=0))


def _forget_viewpoints(contents: Contents, sightings: list[Sighting], horizon: float) -> None:
    """Those that `sightings` were made from stay."""
    for camera, viewpoints in contents.viewpoints.items():
        first = max(0, bisect_left(viewpoints, horizon, key=time_of) - 1)
        times = (sighting.time for sighting in sightings if sighting.camera == camera)
        used = {bisect_right(viewpoints, time, key=time_of) - 1 for time in times}
        older = [viewpoints[place] for place in sorted(used) if 0 <= place < first]
        contents.viewpoints[camera] = older + viewpoints[first:]
