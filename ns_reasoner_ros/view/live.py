"""The page's subject when that is the running nodes. They are listened to only while a page is open."""

import logging
import shutil
import threading
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.client.client import ReasonerClient
from ns_reasoner_ros.nodes.tools.page_listener import PageListener
from ns_reasoner_ros.pictures.picture import EvidencePictures
from ns_reasoner_ros.procedures.procedure import Procedure
from ns_reasoner_ros.reasoning.answer import Answer, Status
from ns_reasoner_ros.view.content import pictures_content, timeline_content
from ns_reasoner_ros.view.progress import Progress
from ns_reasoner_ros.view.subject import Asked, CaseSource, Content

MAX_SPAN_SEC = 1800.0
_OPEN_SEC = 2.5
"""A page counts as open for this long after it last asked for the state."""
_ASK_SEC = 60.0

logger = logging.getLogger(__name__)


class LiveSubject:
    """The nodes in one namespace. `procedure` is checked from the moment that this is made."""

    def __init__(self, namespace: str, procedure: Procedure | None) -> None:
        self._namespace = namespace
        self._client = ReasonerClient(namespace=namespace)
        self._began_at = time.monotonic()
        self._wanted_at: dict[float, float] = {}
        """When a page last asked for each span."""
        self._listener: PageListener | None = None
        self._progress = Progress(namespace, procedure, self._since_start) if procedure else None
        self._is_closed = False
        self._opened = threading.Event()
        self._thread = threading.Thread(target=self._run, name="listening", daemon=True)
        self._thread.start()

    def state(self, span_sec: float | None, around: float | None) -> Content:
        span_sec = min(span_sec or MAX_SPAN_SEC, MAX_SPAN_SEC)
        self._wanted_at = self._wanted() | {span_sec: time.monotonic()}
        self._opened.set()
        content = {"title": self._namespace or "/", "live": True, "problem": "", "timeline": None}
        content |= {"overlays": [], "health": [], "procedures": []}
        if not (listener := self._listener):
            return content
        if recent := listener.recent:
            content["timeline"] = timeline_content(
                recent.snapshot, max(0.0, recent.now - span_sec), recent.now
            )
        health = [asdict(camera) for camera in listener.rig.cameras()]
        if (memory := listener.memory_health) and memory.level != "ok":
            health.append(asdict(memory) | {"name": "memory", "values": {}})
        overlays = [
            {"key": key, "camera": overlay.camera, "age_sec": time.monotonic() - overlay.heard_at}
            for key, overlay in sorted(listener.rig.overlays.copy().items())
        ]
        content |= {"problem": listener.problem, "overlays": overlays, "health": health}
        return content | self._procedures(listener)

    def moment(self, time: float) -> Content:
        client = self._reached()
        recent = listener.recent if (listener := self._listener) else None
        cameras = recent.snapshot.coverage.cameras if recent else [None]
        pictures = [client.picture_at(time, camera=camera) for camera in cameras]
        return {"pictures": pictures_content(pictures), "why_missing": "No picture of this time is kept."}

    def overlay(self, key: str, after: float) -> tuple[float, bytes] | None:
        overlay = listener.rig.overlays.get(key) if (listener := self._listener) else None
        return (overlay.heard_at, overlay.jpeg) if overlay and overlay.heard_at > after else None

    def ask(self, question: str) -> Answer:
        return self._reached().ask(question, timeout_sec=_ASK_SEC)

    def pictures(self, answer: Answer) -> EvidencePictures:
        return self._reached().pictures(answer)

    def keep(self, asked: Asked, path: Path) -> CaseSource:
        """The memory as it is now, with a window that ends where the answer's did."""
        client, (question, answer) = self._reached(), asked
        if answer.as_of is None:
            raise ReasonerError("Nothing was looked up for this answer, so there is no moment to keep.")
        again = client.ask(question, until=answer.as_of, timeout_sec=_ASK_SEC)
        if answer.status is Status.ANSWERED and again.answer != answer.answer:
            raise ReasonerError("The memory has changed since this answer. Ask again, and mark the new one.")
        saved = Path(client.save(path.name))
        try:
            # The folder is the question service's choice, but the file must be the one that was asked for.
            shutil.move(saved.with_name(path.name), path)
        except OSError:
            note = f"Before using it, copy {saved} from the question service's machine to {path}."
            return CaseSource(path, until=answer.as_of, note=note)
        return CaseSource(path, until=answer.as_of)

    def close(self) -> None:
        self._is_closed = True
        self._opened.set()
        self._thread.join()
        if self._progress:
            self._progress.close()
        self._client.close()

    def _reached(self) -> ReasonerClient:
        """Spares the page a long wait for nodes that are known to be gone."""
        if (listener := self._listener) and listener.problem:
            raise ReasonerError(listener.problem)
        return self._client

    def _procedures(self, listener: PageListener) -> Content:
        progress, theirs = self._progress, listener.procedure
        own = progress.check if progress else None
        if own and theirs and [step.text for step in own.steps] == [step.text for step in theirs.steps]:
            own = None  # Theirs counts the runs.
        checks = [check.to_dict() for check in (own, theirs) if check]
        return {"procedures": checks, "procedure_problem": progress.problem if progress else ""}

    def _since_start(self) -> float | None:
        """When this was made, in the memory's time. None unless a page is open and the nodes are there."""
        recent = listener.recent if (listener := self._listener) else None
        return max(0.0, recent.now - (recent.heard_at - self._began_at)) if recent else None

    def _wanted(self) -> dict[float, float]:
        horizon = time.monotonic() - _OPEN_SEC
        return {span_sec: asked_at for span_sec, asked_at in self._wanted_at.items() if asked_at > horizon}

    def _run(self) -> None:
        while self._opened.wait() and not self._is_closed:
            self._opened.clear()
            try:
                self._listen()
            except Exception:  # The next request starts afresh, where a dead thread would freeze the page.
                logger.exception("Listening to the nodes failed, and begins again")
                time.sleep(_OPEN_SEC)

    def _listen(self) -> None:
        if not self._wanted():
            return
        with closing(PageListener(self._namespace)) as listener:
            self._listener = listener
            try:
                while not self._is_closed and (spans := self._wanted()):
                    listener.update(max(spans))
            finally:
                self._listener = None
