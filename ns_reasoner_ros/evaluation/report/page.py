"""Works out what the page shows of each recording, and fills the template."""

import base64
import re
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from ns_reasoner_ros.evaluation.deeds import last_moment
from ns_reasoner_ros.evaluation.report.stills import Mark, Still, best_moment, marks_at, take_stills
from ns_reasoner_ros.evaluation.report.timeline import Axis, Lane, lanes_of, times_text, worded_facts
from ns_reasoner_ros.evaluation.results import Results
from ns_reasoner_ros.evaluation.run import Outcome, Replay
from ns_reasoner_ros.evaluation.summary import findings, tallies
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.pictures.gallery import Gallery
from ns_reasoner_ros.pictures.picture import EvidencePictures
from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.world.database import is_memory
from ns_reasoner_ros.world.file import is_world_file
from ns_reasoner_ros.world.snapshot import Snapshot

_MAX_STILLS = 120
"""For each recording, at about 25 kB each. Misses are served first."""
_MAX_FIGURES_OF_A_KIND = 3


class _Figure(NamedTuple):
    time: float
    caption: str
    origin: str
    marks: list[Mark]


class _Card(NamedTuple):
    outcome: Outcome
    lanes: list[Lane]
    figures: list[_Figure]
    labels: dict[str, str]
    """Of the entities that the trace names by id."""
    pictures: EvidencePictures = EvidencePictures()
    """From a memory's own frames."""


class Section(NamedTuple):
    """What the page shows of one recording."""

    title: str
    error: str | None
    axis: Axis
    actions: list[Lane]
    other_facts: list[Lane]
    cards: list[_Card]
    stills: dict[float, Still]


def render_page(title: str, results: Results, sections: list[Section]) -> str:
    """The whole page. Autoescaping keeps every label and question as text."""
    loader = PackageLoader(__package__, ".")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    # The misses that no missed part explains are the ones to read first.
    outcomes = (card.outcome for section in sections if not section.error for card in section.cards)
    misses = {outcome.case.key: outcome.case for outcome in outcomes if outcome.is_miss}
    return environment.get_template("page.html").render(
        title=title,
        tallies=tallies(results),
        findings=findings(results),
        has_misses=results.overall.right.count < results.overall.right.of,
        root_misses={key for key, case in misses.items() if misses.keys().isdisjoint(map(str, case.parts))},
        cases={case.id: case for case in results.cases},
        anchors={case.id: f"case-{number}" for number, case in enumerate(results.cases)},
        sections=sorted(sections, key=lambda section: not section.cards[0].outcome.is_miss),
        times_text=times_text,
        base64=lambda content: base64.b64encode(content).decode(),
    )


def section_of(replay: Replay, scene: SceneSettings) -> Section:
    """Takes what the page needs from a replay. `scene` says which way up its frames are, and when."""
    outcomes = sorted(replay.outcomes, key=lambda outcome: not outcome.is_miss)
    title = " ".join(filter(None, (outcomes[0].case.source, replay.recording.topic)))
    if replay.world is None:
        cards = [_Card(outcome, [], [], {}) for outcome in outcomes]
        return Section(title, replay.error, Axis(0.0), [], [], cards, {})
    snapshot = replay.world.snapshot()
    truth = replay.truth.snapshot() if replay.truth else None
    axis = Axis(max(last_moment(snapshot), last_moment(truth) if truth else 0.0))
    has_frames = not is_world_file(replay.recording.path)
    cards = [_card(snapshot, outcome, has_frames) for outcome in outcomes]
    if is_memory(replay.recording.path):
        cards = _with_pictures(cards, Gallery(replay.world))
    times = list(dict.fromkeys(figure.time for card in cards for figure in card.figures))[:_MAX_STILLS]
    stills = take_stills(replay.recording, snapshot.time_origin or 0.0, times, scene) if times else {}
    other_facts = lanes_of("perceived", worded_facts(snapshot, actions=False))
    return Section(title, None, axis, _action_lanes(snapshot, truth), other_facts, cards, stills)


def _with_pictures(cards: list[_Card], gallery: Gallery) -> list[_Card]:
    pictured, count = [], 0
    for card in cards:
        left_out = EvidencePictures((), "The pictures are left out, to keep this page small.")
        pictures = gallery.of_answer(card.outcome.answer) if count < _MAX_STILLS else left_out
        count += len(pictures)
        pictured.append(card._replace(pictures=pictures))
    return pictured


def _action_lanes(snapshot: Snapshot, truth: Snapshot | None) -> list[Lane]:
    spans = snapshot.coverage.observed
    lanes = [Lane("camera watching", "watched", [(*span, 1.0) for span in spans])] if spans else []
    lanes += lanes_of("true", worded_facts(truth, actions=True)) if truth else []
    return _paired(lanes + lanes_of("perceived", worded_facts(snapshot, actions=True)))


def _card(snapshot: Snapshot, outcome: Outcome, has_frames: bool) -> _Card:
    lanes = []
    for origin, answer in (("true", outcome.on_truth), ("perceived", outcome.answer)):
        lanes += lanes_of(origin, ((shown.text, shown.fact) for shown in answer.evidence) if answer else ())
    if window := outcome.case.window:
        lanes.append(Lane("asked about", "watched", [(*window, 1.0)]))
    words = (word for step in outcome.answer.trace for word in re.findall(r"[^\s,]+", step.result))
    named = filter(None, map(snapshot.entity, words))
    labels = {entity.id: entity.label for entity in named if entity.id != entity.label}
    return _Card(outcome, _paired(lanes), _figures(snapshot, outcome) if has_frames else [], labels)


def _paired(lanes: list[Lane]) -> list[Lane]:
    """Each perceived lane goes under the true one with the same words."""
    places = {text: place for place, text in enumerate(dict.fromkeys(lane.text for lane in lanes))}
    return sorted(lanes, key=lambda lane: places[lane.text])


def _figures(snapshot: Snapshot, outcome: Outcome) -> list[_Figure]:
    figures = _evidence_figures(snapshot, outcome.answer) or _referent_figures(snapshot, outcome.answer)
    for shown in outcome.on_truth.evidence[:_MAX_FIGURES_OF_A_KIND] if outcome.on_truth else ():
        if shown.fact.start is not None:
            time = round((shown.fact.start + (shown.fact.end or shown.fact.start)) / 2, 1)
            figures.append(_Figure(time, shown.text, "true", marks_at(snapshot, time, [])))
    if figures or not (outcome.is_miss or outcome.case.answer is None):
        return figures
    since, until = outcome.case.window or (None, None)
    time = round(((since or 0.0) + (last_moment(snapshot) if until is None else until)) / 2, 1)
    return [_Figure(time, "no evidence; this was in view", "watched", marks_at(snapshot, time, []))]


def _evidence_figures(snapshot: Snapshot, answer: Answer) -> list[_Figure]:
    figures = []
    for shown in answer.evidence[:_MAX_FIGURES_OF_A_KIND]:
        fact, involved = shown.fact, shown.fact.participants
        end = last_moment(snapshot) if fact.end is None else fact.end
        time = best_moment(snapshot, [*involved[1:], fact.subject], fact.start or 0.0, end)
        caption = f"{shown.text}, {times_text(fact.start, fact.end)}"
        figures.append(_Figure(time, caption, "perceived", marks_at(snapshot, time, involved)))
    return figures


def _referent_figures(snapshot: Snapshot, answer: Answer) -> list[_Figure]:
    """For an answer about things and not events."""
    involved = [entity.id for entity in answer.entities]
    if not involved:
        return []
    time = best_moment(snapshot, involved, 0.0, answer.as_of or 0.0)
    caption = ", ".join(dict.fromkeys(entity.label for entity in answer.entities))
    return [_Figure(time, caption, "perceived", marks_at(snapshot, time, involved))]
