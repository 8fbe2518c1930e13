"""Frames of a recording as small JPEGs, with the boxes that perception had at that time."""

import base64
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

import cv2

from ns_reasoner_ros.evaluation.cases import Recording
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.sources.upright import Upright
from ns_reasoner_ros.world.facts import PRESENT, Box
from ns_reasoner_ros.world.snapshot import Snapshot

_LONG_SIDE = 480
_JPEG_QUALITY = 75
_FRAME_PERIOD_SEC = 0.05
_SAME_FRAME_SEC = 0.02
_MIN_BYSTANDER_CONFIDENCE = 0.5


class Still(NamedTuple):
    """A frame as a JPEG that a page can hold inline."""

    width: int
    height: int
    data_url: str


class Mark(NamedTuple):
    """A labelled box to draw on a still."""

    label: str
    box: Box
    involved: bool


def best_moment(snapshot: Snapshot, entity_ids: list[str], start: float, end: float) -> float:
    """The time of the sighting that is nearest the middle, since a box is exact only when sighted."""
    middle = (start + end) / 2
    for entity_id in entity_ids:
        sightings = snapshot.sightings.get(entity_id, ())
        if times := [sighting.time for sighting in sightings if start <= sighting.time <= end]:
            return min(times, key=lambda time: abs(time - middle))
    return round(middle, 1)


def marks_at(snapshot: Snapshot, time: float, involved: list[str]) -> list[Mark]:
    """The boxes of the `involved` or, if there are none, of all that perception believed to be there."""
    presences = [fact for fact in snapshot.facts() if fact.predicate == PRESENT]
    begun = (fact for fact in presences if (fact.start or 0) <= time)
    here = {fact.subject for fact in begun if fact.end is None or time <= fact.end}
    gone = {fact.subject for fact in presences} - here
    marks = []
    for entity in snapshot.entities():
        believed = entity.id not in gone and entity.confidence >= _MIN_BYSTANDER_CONFIDENCE
        sightings = snapshot.sightings.get(entity.id, ())
        count = bisect_right(sightings, time + _SAME_FRAME_SEC, key=lambda sighting: sighting.time)
        if count and (entity.id in involved if involved else believed):
            marks.append(Mark(entity.label, sightings[count - 1].box, entity.id in involved))
    return marks


def take_stills(
    recording: Recording, origin: float, times: Iterable[float], scene: SceneSettings
) -> dict[float, Still]:
    """The nearest frame to each time, in seconds from the stamp `origin`. One pass, one frame in memory."""
    waiting, stills = sorted(set(times), reverse=True), {}
    previous: tuple[float, Image] | None = None
    path, topic, rate_hz = recording.path, recording.topic, scene.folder_rate_hz
    source = open_source(path, topic=topic, period_sec=_FRAME_PERIOD_SEC, folder_rate_hz=rate_hz)
    for frame in map(Upright(scene.rotation_deg, up_from_tf=scene.find_up).update, source.frames()):
        now = frame.stamp - origin
        while waiting and waiting[-1] <= now:
            time = waiting.pop()
            nearest = previous[1] if previous and time - previous[0] < now - time else frame.image
            stills[time] = _still(nearest)
        previous = now, frame.image
    if previous:
        stills.update(dict.fromkeys(waiting, _still(previous[1])))
    return stills


def _still(image: Image) -> Still:
    scale = _LONG_SIDE / max(image.shape[:2])
    width, height = (max(round(side * scale), 1) for side in image.shape[1::-1])
    small = cv2.cvtColor(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2BGR)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1]
    return Still(width, height, f"data:image/jpeg;base64,{base64.b64encode(jpeg.tobytes()).decode()}")
