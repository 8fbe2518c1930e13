"""What the page shows of one recording."""

import re
from dataclasses import dataclass, field

from ns_reasoner_ros.evaluation.deeds import last_moment
from ns_reasoner_ros.evaluation.report.stills import (
    Mark,
    Still,
    marks_at,
    participants,
    take_stills,
    telling_moment,
)
from ns_reasoner_ros.evaluation.report.timeline import Axis, Lane, times_text, told
from ns_reasoner_ros.evaluation.run import Outcome, Replay
from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.world.file import is_world_file
from ns_reasoner_ros.world.snapshot import Snapshot

_MAX_STILLS = 120
"""For each recording, at about 25 kB each. Misses are served first."""
_MAX_FIGURES_OF_A_KIND = 3


@dataclass(frozen=True)
class Figure:
    time: float
    caption: str
    origin: str
    marks: list[Mark]


@dataclass(frozen=True)
class Card:
    outcome: Outcome
    lanes: list[Lane]
    figures: list[Figure]
    labels: dict[str, str] = field(default_factory=dict)
    """Of the entities that the trace names by id."""


@dataclass(frozen=True)
class Section:
    title: str
    error: str | None
    axis: Axis
    actions: list[Lane]
    other_facts: list[Lane]
    cards: list[Card]
    stills: dict[float, Still]


def section_of(replay: Replay) -> Section:
    outcomes = sorted(replay.outcomes, key=lambda outcome: not outcome.is_miss)
    title = " ".join(filter(None, (outcomes[0].case.source, replay.recording.topic)))
    if replay.world is None:
        return Section(title, replay.error, Axis(0.0), [], [], [Card(it, [], []) for it in outcomes], {})
    snapshot = replay.world.snapshot()
    truth = replay.truth.snapshot() if replay.truth else None
    axis = Axis(max(last_moment(snapshot), last_moment(truth) if truth else 0.0))
    has_frames = not is_world_file(replay.recording.path)
    cards = [
        Card(it, _lanes(axis, it), _figures(snapshot, it) if has_frames else [], _labels(snapshot, it.answer))
        for it in outcomes
    ]
    times = list(dict.fromkeys(figure.time for card in cards for figure in card.figures))[:_MAX_STILLS]
    stills = take_stills(replay.recording, snapshot.time_origin or 0.0, times, replay.scene) if times else {}
    other_facts = axis.lanes("perceived", told(snapshot, actions=False))
    return Section(title, None, axis, _action_lanes(axis, snapshot, truth), other_facts, cards, stills)


def _action_lanes(axis: Axis, snapshot: Snapshot, truth: Snapshot | None) -> list[Lane]:
    lanes = axis.lanes("true", told(truth, actions=True)) if truth else []
    lanes += axis.lanes("perceived", told(snapshot, actions=True))
    watched = [axis.watched(snapshot.coverage.observed)] if snapshot.coverage.observed else []
    return watched + _paired(lanes)


def _lanes(axis: Axis, outcome: Outcome) -> list[Lane]:
    lanes = []
    for origin, answer in (("true", outcome.on_truth), ("perceived", outcome.answer)):
        lanes += axis.lanes(origin, ((it.text, it.fact) for it in answer.evidence) if answer else ())
    if window := outcome.case.window:
        lanes.append(Lane("asked about", "watched", [axis.bar(*window)]))
    return _paired(lanes)


def _labels(snapshot: Snapshot, answer: Answer) -> dict[str, str]:
    words = (word for step in answer.trace for word in re.findall(r"[^\s,]+", step.result))
    return {it.id: it.label for it in map(snapshot.entity, words) if it and it.id != it.label}


def _paired(lanes: list[Lane]) -> list[Lane]:
    """Each perceived lane goes under the true one with the same words."""
    places = {text: place for place, text in enumerate(dict.fromkeys(lane.text for lane in lanes))}
    return sorted(lanes, key=lambda lane: places[lane.text])


def _figures(snapshot: Snapshot, outcome: Outcome) -> list[Figure]:
    figures = _evidence_figures(snapshot, outcome.answer) or _referent_figures(snapshot, outcome.answer)
    for item in outcome.on_truth.evidence[:_MAX_FIGURES_OF_A_KIND] if outcome.on_truth else ():
        if item.fact.start is not None:
            time = round((item.fact.start + (item.fact.end or item.fact.start)) / 2, 1)
            figures.append(Figure(time, item.text, "true", marks_at(snapshot, time, [])))
    if figures or not (outcome.is_miss or outcome.case.answer is None):
        return figures
    since, until = outcome.case.window or (None, None)
    time = round(((since or 0.0) + (last_moment(snapshot) if until is None else until)) / 2, 1)
    return [Figure(time, "no evidence; this was in view", "watched", marks_at(snapshot, time, []))]


def _evidence_figures(snapshot: Snapshot, answer: Answer) -> list[Figure]:
    figures = []
    for item in answer.evidence[:_MAX_FIGURES_OF_A_KIND]:
        fact, involved = item.fact, participants(item.fact)
        end = last_moment(snapshot) if fact.end is None else fact.end
        time = telling_moment(snapshot, [*involved[1:], fact.subject], fact.start or 0.0, end)
        caption = f"{item.text}, {times_text(fact.start, fact.end)}"
        figures.append(Figure(time, caption, "perceived", marks_at(snapshot, time, involved)))
    return figures


def _referent_figures(snapshot: Snapshot, answer: Answer) -> list[Figure]:
    """For an answer about things and not events."""
    involved = [entity.id for entity in answer.entities]
    if not involved:
        return []
    time = telling_moment(snapshot, involved, 0.0, answer.as_of or 0.0)
    caption = ", ".join(dict.fromkeys(entity.label for entity in answer.entities))
    return [Figure(time, caption, "perceived", marks_at(snapshot, time, involved))]
