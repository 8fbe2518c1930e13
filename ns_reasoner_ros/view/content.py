"""Timelines and pictures, as the page's script takes them."""

import base64
from collections.abc import Iterable
from dataclasses import asdict

from ns_reasoner_ros.evaluation.report.timeline import Lane, lanes_of, worded_facts
from ns_reasoner_ros.pictures.picture import EvidencePicture
from ns_reasoner_ros.view.subject import Content
from ns_reasoner_ros.world.coverage import clip_spans
from ns_reasoner_ros.world.snapshot import Snapshot

MAX_FACTS = 400
"""Of actions, and of other facts."""


def timeline_content(snapshot: Snapshot, since: float, until: float) -> Content:
    """Lanes of the times watched, the actions and the other facts. Of too many, the latest are kept."""
    lanes, left_out = [], 0
    for name, camera in snapshot.coverage.cameras.items():
        spans = clip_spans(camera.observed, since, until)[-MAX_FACTS:]
        lanes.append(Lane(f"{name} watching", "watched", [(start, end, 1.0) for start, end in spans]))
    for kind in ("action", "state"):
        facts = [
            (text, fact)
            for text, fact in worded_facts(snapshot, actions=kind == "action")
            if (fact.start or 0.0) <= until and (fact.end is None or fact.end >= since)
        ]
        facts.sort(key=lambda pair: until if pair[1].end is None else pair[1].end)
        lanes += lanes_of(kind, facts[-MAX_FACTS:])
        left_out += len(facts[:-MAX_FACTS])
    return {
        "since": since,
        "until": until,
        "known_until": end_of(snapshot),
        "lanes": [{"text": text, "kind": kind, "bars": bars} for text, kind, bars in lanes],
        "left_out": left_out,
    }


def end_of(snapshot: Snapshot) -> float:
    """The last time of which anything is known."""
    if snapshot.coverage.observed is not None:
        return snapshot.coverage.latest
    return max((fact.end or fact.start or 0.0 for fact in snapshot.facts()), default=0.0)


def pictures_content(pictures: Iterable[EvidencePicture | None]) -> list[Content]:
    """Each picture that there is, with its JPEG in base64."""
    return [
        asdict(picture) | {"jpeg": base64.b64encode(picture.jpeg).decode()} for picture in pictures if picture
    ]
