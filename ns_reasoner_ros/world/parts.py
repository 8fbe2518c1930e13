"""Parts of a World, each a small World of its own: its present state, and what it was told."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.world.coverage import Coverage
from ns_reasoner_ros.world.fact_table import NO_ROWS, TELLER, Predicate
from ns_reasoner_ros.world.facts import PRESENT, FactKind
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

_PRESENT_SEC = 5.0
"""Long enough to show that the cameras are watching, and for what."""


def told_part(snapshot: Snapshot) -> World:
    """The told entities and the facts told of them, which are known whatever the cameras do."""
    columns = snapshot.columns
    lasting = dict.fromkeys(name for name, told in snapshot.told.items() if told.lasting)
    rows = columns.current_rows(columns.camera == columns.cameras.get(TELLER, -1))
    rows = [row for row in rows if all(name in lasting for name in columns.facts[row].participants)]
    coverage = Coverage(observed=(), told_until=snapshot.coverage.told_until or 0.0)
    return _part(snapshot, lasting, rows, coverage)


def present_of(snapshot: Snapshot, history_sec: float = 0.0) -> World:
    """Who and what is there, the facts that hold, and the last action and state of each kind for each thing.

    Those last are what tells whether a box is open. The cost hardly grows with the history.
    All the facts of the latest `history_sec` come too.
    """
    coverage = snapshot.coverage
    horizon = -math.inf
    if coverage.observed is not None:
        watched_until = coverage.observed[-1].end if coverage.observed else coverage.latest
        horizon = max(watched_until - max(_PRESENT_SEC, history_sec), coverage.forgotten_until or -math.inf)
        coverage = coverage.forgetting(horizon) if horizon > 0 else coverage
    rows, numbers = _kept(snapshot, horizon)
    names = [entity.id for number in numbers if (entity := snapshot.index.by_number[number])]
    sightings = [snapshot.sightings[name][-1] for name in names if snapshot.sightings.get(name)]
    viewpoints = [series[-1] for series in snapshot.viewpoints.values()]
    viewpoints += filter(None, map(snapshot.viewpoint_of, sightings))
    return _part(snapshot, names, rows, coverage, sightings=sightings, viewpoints=viewpoints)


def _part(
    snapshot: Snapshot, ids: Collection[str], rows: list[int], coverage: Coverage, **samples: Any
) -> World:
    columns, cameras = snapshot.columns, snapshot.columns.camera_names
    return World.of(
        filter(None, map(snapshot.entity, ids)),
        (columns.facts[row] for row in rows),
        coverage=coverage,
        seen_by={columns.facts[row].id: name for row in rows if (name := cameras[columns.camera[row]])},
        marks=snapshot.marks,
        told={name: snapshot.told[name] for name in ids if name in snapshot.told},
        time_origin=snapshot.time_origin,
        frame_id=snapshot.frame_id,
        **samples,
    )


def _kept(snapshot: Snapshot, horizon: float) -> tuple[list[int], list[int]]:
    """The rows of the facts, and the numbers of the entities."""
    columns = snapshot.columns
    presences = columns.rows_of(Predicate(FactKind.STATE, PRESENT))
    here = np.ones(len(snapshot.index.by_number), np.bool_)
    here[columns.subject[presences]] = False
    here[columns.subject[presences[columns.end[presences] >= horizon]]] = True

    def last_of_each(rows: NDArray[np.intp], owners: NDArray[np.intp]) -> NDArray[np.intp]:
        rows = rows[here[owners[rows]] & (owners[rows] != 0) & (columns.confidence[rows] >= 0.5)]
        rows = rows[np.argsort(columns.start[rows], kind="stable")][::-1]
        lasts: NDArray[np.intp] = rows[np.unique(owners[rows], return_index=True)[1]]
        return lasts

    parts = [NO_ROWS]
    for (kind, _), rows in zip(columns.predicates, columns.by_predicate, strict=True):
        parts.append(rows[columns.end[rows] >= horizon])
        if kind is not FactKind.RELATION:
            parts.append(last_of_each(rows, columns.object if kind is FactKind.ACTION else columns.subject))
    kept = np.concatenate(parts)
    # Whoever took part stays, with the presences that show them to have gone.
    named = np.zeros_like(here)
    named[columns.subject[kept]] = named[columns.object[kept]] = True
    named[columns.role_entity[np.isin(columns.role_row, kept)]] = True
    gone = presences[(named & ~here)[columns.subject[presences]]]
    return np.union1d(kept, gone).tolist(), np.flatnonzero(here | named).tolist()
