"""The page's subject when that is a source that has been observed."""

import threading
from collections.abc import Sequence
from copy import copy
from pathlib import Path

from ns_reasoner_ros.pictures.gallery import Gallery
from ns_reasoner_ros.pictures.picture import EvidencePictures
from ns_reasoner_ros.procedures.procedure import Procedure
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.reasoning.window import seconds
from ns_reasoner_ros.view.content import end_of, pictures_content, timeline_content
from ns_reasoner_ros.view.subject import Asked, CaseSource, Content
from ns_reasoner_ros.world.coverage import Camera
from ns_reasoner_ros.world.database import is_memory


class RecordedSubject:
    """A Reasoner that has observed `source`, through `topics` if that is a bag."""

    def __init__(
        self, reasoner: Reasoner, source: str, topics: Sequence[str], procedure: Procedure | None
    ) -> None:
        self._reasoner, self._path, self._topics = reasoner, Path(source).expanduser(), topics
        self._procedure = procedure
        self._snapshot = reasoner.world.snapshot()
        self._end = end_of(self._snapshot)
        self._checks = [reasoner.check(procedure).to_dict()] if procedure else []
        self._copy: Path | None = None
        self._decoding = threading.Lock()

    def state(self, span_sec: float | None, around: float | None) -> Content:
        span_sec = min(span_sec or self._end, self._end)
        middle = self._end if around is None else around
        since = max(0.0, min(middle - span_sec / 2, self._end - span_sec))
        return {
            "title": self._path.resolve().name if self._path.exists() else str(self._path),
            "live": False,
            "problem": "",
            "timeline": timeline_content(self._snapshot, since, since + span_sec),
            "overlays": [],
            "health": [self._health_of(*camera) for camera in self._snapshot.coverage.cameras.items()],
            "procedures": self._checks,
        }

    def moment(self, time: float) -> Content:
        with self._decoding:
            gallery = Gallery(self._reasoner.world)
            found = [gallery.of_moment(time, camera) for camera in self._snapshot.coverage.cameras or [None]]
        checks = self._checks
        if self._procedure and time < self._end:
            # On a copy, since questions about steps mean the window that was last checked.
            checks = [copy(self._reasoner).check(self._procedure, until=time).to_dict()]
        pictures = pictures_content(picture for pictures in found for picture in pictures)
        return {"pictures": pictures, "why_missing": found[0].why_missing, "procedures": checks}

    def overlay(self, key: str, after: float) -> None:
        return None

    def ask(self, question: str) -> Answer:
        return self._reasoner.ask(question)

    def pictures(self, answer: Answer) -> EvidencePictures:
        with self._decoding:
            return self._reasoner.pictures(answer)

    def keep(self, asked: Asked, path: Path) -> CaseSource:
        # A camera cannot be replayed, a memory moves on, and a case names one topic.
        is_lasting = (self._path.is_file() or self._path.is_dir()) and not is_memory(self._path)
        if is_lasting and len(self._topics) < 2:
            return CaseSource(self._path, next(iter(self._topics), None))
        if not (self._copy and self._copy.exists()):
            self._reasoner.save(path)
            self._copy = path
        return CaseSource(self._copy)

    def _health_of(self, name: str, camera: Camera) -> Content:
        watched_sec = sum(end - start for start, end in camera.observed)
        faults = [lapse.reason for lapse in self._snapshot.coverage.lapses]
        if camera.sideways_until is not None:
            faults.append(f"the picture was sideways until {seconds(camera.sideways_until)}")
        if len(camera.observed) != 1:
            faults.append("there are gaps" if camera.observed else "it showed nothing usable")
        message = "; ".join([f"Watched {seconds(watched_sec)} of {seconds(self._end)}", *faults])
        return {"name": name, "level": "warning" if faults else "ok", "message": message, "values": {}}
