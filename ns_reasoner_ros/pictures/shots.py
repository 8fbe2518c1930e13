"""Which moments show an answer's evidence, in which camera, and whom to outline there."""

import math
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import ns_reasoner_ros.reasoning.operations  # noqa: F401 (registers them)
from ns_reasoner_ros.pictures.whereabouts import Whereabouts, name_of
from ns_reasoner_ros.reasoning.answer import SUPPOSED, Answer, Evidence, Method, Status
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.inflection import plural
from ns_reasoner_ros.reasoning.program import ProgramError, read_program
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.values import LIKELY, Things
from ns_reasoner_ros.world.facts import PERSON, TOLD, Entity, Fact, Span
from ns_reasoner_ros.world.key_frames import NEAR_SEC
from ns_reasoner_ros.world.snapshot import Snapshot

MAX_FACTS = 6
_MAX_STAYS = 3
_REVISED_SEC = 2.0
"""A fact that now starts further than this from where the answer says is another fact."""
_SHORTEST_STILLNESS_SEC = 1.0
_WINDOW = re.compile(r"\(from (-?[\d.]+) s to -?[\d.]+ s\)")
"""An answer says where its window starts only in its reason."""


class Shot(NamedTuple):
    """A picture that is wanted: the frame within `span` that is nearest to `time`."""

    caption: str
    camera: str
    time: float
    span: Span
    outlined: list[Entity] | None
    """None means all that is known."""


class Shots(NamedTuple):
    """The pictures that an answer calls for, and a sentence on each thing that has none."""

    wanted: list[Shot]
    notes: list[str]


class _Stay(NamedTuple):
    camera: str
    still: Span
    """Up to the last moment in view. It is just that moment for a person, or a thing that has just moved."""


def shots_of(snapshot: Snapshot, answer: Answer) -> Shots:
    """Each fact's start and end. Where no likely fact is the ground, the things that the answer is about."""
    shots = Shots([], [])
    is_supposed = answer.method is Method.EXACT or any(
        shown.fact.source == SUPPOSED for shown in answer.evidence
    )
    has_grounds = any(shown.fact.confidence >= LIKELY for shown in answer.evidence)
    if answer.status is Status.ANSWERED and not has_grounds and not is_supposed:
        _add_things(shots, snapshot, answer)
    for shown in answer.evidence[-MAX_FACTS:]:
        _add_fact(shots, snapshot, shown, answer.as_of)
    if len(answer.evidence) > MAX_FACTS:
        shots.notes.append(f"Only the last {MAX_FACTS} of the {len(answer.evidence)} facts are shown.")
    if not shots.wanted and not shots.notes:
        if answer.status is not Status.ANSWERED:
            shots.notes.append("The question got no answer, so there is no evidence to show.")
        elif is_supposed:
            shots.notes.append("What is only supposed has no pictures.")
        else:
            shots.notes.append("The answer rests on nothing that a camera saw.")
    return shots


def _add_fact(shots: Shots, snapshot: Snapshot, shown: Evidence, as_of: float | None) -> None:
    if shown.fact.source in (TOLD, SUPPOSED):
        shots.notes.append(f'"{shown.text}" was {shown.fact.source}, and not seen.')
        return
    fact, camera = _as_held(snapshot, shown.fact)
    if fact is None or camera is None or fact.start is None:
        shots.notes.append(f'The memory does not hold "{shown.text}" as something that a camera saw.')
        return
    text = shown.text if fact.confidence >= LIKELY else f"{shown.text} (unsure)"
    moments = [(f"{text}: start", fact.start)]
    watched_until = snapshot.coverage.cameras[camera].watched_until
    now = watched_until if as_of is None else min(as_of, watched_until)
    if fact.end is not None and (shown.fact.end is not None or fact.end <= now):
        moments = [*moments, (f"{text}: end", fact.end)] if fact.end > fact.start else [(text, fact.start)]
    elif now > fact.start:
        moments.append((f"{text}: still so", now))
    # The table that a cup came from would only hide the cup.
    involved = fact.participants if fact.object is None else [fact.subject, fact.object]
    outlined = [entity for entity in map(snapshot.entity, dict.fromkeys(involved)) if entity]
    for caption, time in moments:
        shots.wanted.append(Shot(caption, camera, time, Span(time - NEAR_SEC, time + NEAR_SEC), outlined))


def _as_held(snapshot: Snapshot, fact: Fact) -> tuple[Fact | None, str | None]:
    """The fact as the memory has it now, and its camera. An answer may be older than a reset."""
    columns, cameras = snapshot.columns, snapshot.coverage.cameras
    if not all(map(snapshot.entity, filter(None, (fact.subject, fact.object)))):
        return None, None
    for row in columns.current_rows(columns.subject == snapshot.index.numbers[fact.subject]):
        held, camera = columns.facts[row], columns.camera_names[columns.camera[row]]
        if held.id == fact.id and (held.predicate, held.object) == (fact.predicate, fact.object):
            is_same = abs((held.start or 0.0) - (fact.start or 0.0)) <= _REVISED_SEC
            return (held, camera) if is_same and camera in cameras else (None, None)
    # What is read from a person's looks at the time of asking is not stored, and its id starts with theirs.
    looks = snapshot.sightings.get(fact.subject)
    if looks and fact.id.startswith(f"{fact.subject}-{fact.predicate}-") and looks[0].camera in cameras:
        return fact, looks[0].camera
    return None, None


def _add_things(shots: Shots, snapshot: Snapshot, answer: Answer) -> None:
    until = answer.as_of
    if until is None or until > snapshot.coverage.latest + NEAR_SEC:
        return
    since = _window_start(answer, until)
    entities = [entity for entity in _asked_about(snapshot, answer) if snapshot.sightings.get(entity.id)]
    things = [entity for entity in entities if entity.label != PERSON]
    stays: dict[_Stay, list[Entity]] = {}
    for entity in things or entities:
        if stay := _stay_of(snapshot, entity, Span(since, until)):
            stays.setdefault(stay, []).append(entity)
    is_denial = answer.truth is False or answer.number == 0
    for (camera, still), together in list(stays.items())[:_MAX_STAYS]:
        names, middle = _names_of(together), (still.start + still.end) / 2
        if is_denial and still.end > still.start:
            first, last = Span(still.start, middle), Span(middle, still.end)
            shots.wanted.append(Shot(f"{names} lying still", camera, still.start, first, together))
            shots.wanted.append(Shot(f"{names} still in the same place", camera, still.end, last, together))
        else:
            caption = f"{names} in view" if still.end >= until - NEAR_SEC else f"{names} last in view"
            span = Span(min(still.start, still.end - NEAR_SEC), still.end)
            shots.wanted.append(Shot(caption, camera, still.end, span, together))
    if not stays:
        window = Span(min(since, until - NEAR_SEC), until)
        shots.wanted.extend(
            Shot("what was in view", camera, until, window, None) for camera in snapshot.coverage.cameras
        )


def _stay_of(snapshot: Snapshot, entity: Entity, window: Span) -> _Stay | None:
    camera = snapshot.sightings[entity.id][-1].camera
    if camera not in snapshot.coverage.cameras:
        return None
    whereabouts = Whereabouts(snapshot, entity, camera)
    last = whereabouts.last_in_view(min(window.end, snapshot.coverage.cameras[camera].watched_until))
    if last is None or last < window.start:
        return None
    first = last if entity.label == PERSON else max(whereabouts.undisturbed(last).start, window.start)
    return _Stay(camera, Span(first if last - first >= _SHORTEST_STILLNESS_SEC else last, last))


def _names_of(entities: list[Entity]) -> str:
    counts = Counter(map(name_of, entities))
    return listed([name if count == 1 else f"{count} {plural(name)}" for name, count in counts.items()])


def _window_start(answer: Answer, until: float) -> float:
    if stated := _WINDOW.search(answer.reason):
        with suppress(ValueError):
            return float(stated[1])
    return until if answer.program.startswith(("at(", "ago(")) else -math.inf


def _asked_about(snapshot: Snapshot, answer: Answer) -> list[Entity]:
    """Those that the answer names, or else that its noun phrases were found to mean."""
    ids = [referent.id for referent in answer.entities]
    if not ids:
        phrases = {step.program: step.result for step in answer.trace if _is_noun_phrase(step.program)}
        # "The red cup" means no cup if the only one is blue.
        whole = (text for text in phrases if not any(text in other != text for other in phrases))
        ids = [word for text in whole for word in re.findall(r"[^\s,]+", phrases[text])]
    return [entity for entity in map(snapshot.entity, dict.fromkeys(ids)) if entity]


def _is_noun_phrase(text: str) -> bool:
    try:
        return check_types(read_program(text)) is Things
    except ProgramError:
        return False
