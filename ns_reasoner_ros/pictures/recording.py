"""Reads a recording again, for the frames that did not fit in RAM when it was observed."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.key_frames import small_jpeg
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.sources.source import Source
from ns_reasoner_ros.sources.upright import Upright
from ns_reasoner_ros.world.intake import seconds_from
from ns_reasoner_ros.world.key_frames import KeptFrame

_REACH_SEC = 0.55
"""Just over half the longest period of frames, so that every watched moment has one."""


def _fingerprint_of(source: str | Path) -> list[tuple[Path, int, int]]:
    """The sizes and times of change of a recording's files. It is empty if they are gone."""
    path = Path(source).expanduser().resolve()
    path = path.parent if path.name == "metadata.yaml" else path
    with suppress(OSError):
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        return [(file, (status := file.stat()).st_size, status.st_mtime_ns) for file in files]
    return []


class RecordingReader:
    """Gives the very frames that perception had, as long as the recording has not changed since."""

    def __init__(
        self, source: str | Path, cameras: Mapping[str, Source], settings: SceneSettings, origin: float
    ) -> None:
        self._source, self._cameras, self._settings, self._origin = source, cameras, settings, origin
        self._fingerprint = _fingerprint_of(source)
        self._one_at_a_time = threading.Lock()

    def __call__(self, camera: str, times: Sequence[float]) -> list[KeptFrame]:
        if not self._fingerprint or _fingerprint_of(self._source) != self._fingerprint:
            return []
        upright = Upright(self._settings.rotation_deg, up_from_tf=self._settings.find_up)
        found: list[KeptFrame] = []
        with self._one_at_a_time, suppress(ReasonerError):
            for frame in map(upright.update, self._cameras[camera].frames()):
                time = seconds_from(self._origin, frame.stamp)
                if time > max(times) + _REACH_SEC:
                    break
                if any(abs(time - wanted) <= _REACH_SEC for wanted in times):
                    jpeg = small_jpeg(frame.image)
                    found.append(KeptFrame(camera, time, 1, len(jpeg), jpeg))
        return found
