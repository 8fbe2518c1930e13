"""How a scene parser is getting on, for `camera_status` and for /diagnostics."""

from ns_reasoner_interfaces.msg import CameraStatus

from ns_reasoner_ros.nodes.managed import ERROR, OK, WARN, Health
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.meter import Meter
from ns_reasoner_ros.nodes.scene_parser.inbox import Inbox


class CameraReport:
    """Counts a camera's frames, and says what is wrong with them, if anything."""

    def __init__(self, camera: str, topic: str, inbox: Inbox, stale_after_sec: float) -> None:
        self._camera, self._topic, self._inbox = camera, topic, inbox
        self._stale_after_sec = stale_after_sec
        self.backend: str | None = None
        """None until the models have loaded."""
        self.arrived, self.parsed, self.broken = Meter(), Meter(), Meter()
        self.why_broken = ""
        self.is_covered = self.is_sideways = False

    def status(self, stamp: float) -> CameraStatus:
        state = CameraStatus.WATCHING if self.parsed.count else CameraStatus.WAITING
        state = state if self.backend else CameraStatus.LOADING
        return CameraStatus(
            stamp=to_time(stamp), camera=self._camera, topic=self._topic, state=state, **self.counts()
        )

    def counts(self) -> dict[str, int]:
        return {
            "received": self.arrived.count,
            "parsed": self.parsed.count,
            "dropped": self._inbox.dropped,
            "broken": self.broken.count,
        }

    def health(self) -> Health:
        values = {
            "topic": self._topic,
            "backend": self.backend,
            "input_rate_hz": self.arrived.rate_hz,
            "parsed_rate_hz": self.parsed.rate_hz,
            "latency_ms": self.parsed.latency_ms,
            "staleness_sec": self.parsed.idle_sec,
        }
        return Health(*self._verdict(), values | self.counts())

    def _verdict(self) -> tuple[bytes, str]:
        if not self.backend:
            return WARN, "Loading the models"
        if not self._lately(self.arrived):
            level = ERROR if self.arrived.count else WARN
            return level, f"No frames arrive on {self._topic}; run `ns-reasoner doctor`"
        if self._lately(self.broken):
            return WARN if self._lately(self.parsed) else ERROR, f"Frames are broken: {self.why_broken}"
        if not self._lately(self.parsed):
            level = ERROR if self.parsed.count else WARN
            return level, "Frames arrive but none is parsed; check their stamps, and any external detector"
        if self.is_covered:
            return WARN, "The picture is blank; check the lens and the light"
        if self.is_sideways:
            return WARN, "People are sideways or upside down in the picture; set scene.rotation_deg"
        return OK, "Watching"

    def _lately(self, meter: Meter) -> bool:
        idle_sec = meter.idle_sec
        return idle_sec is not None and idle_sec <= self._stale_after_sec
