"""From an answer or a moment to the pictures that show it."""

from collections.abc import Sequence

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.pictures.drawing import outlined
from ns_reasoner_ros.pictures.picture import EvidencePicture, EvidencePictures, check_time
from ns_reasoner_ros.pictures.shots import Shot, shots_of
from ns_reasoner_ros.pictures.whereabouts import outlines_of
from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.window import seconds
from ns_reasoner_ros.world.facts import Span
from ns_reasoner_ros.world.key_frames import NEAR_SEC, KeptFrame
from ns_reasoner_ros.world.world import World

_NEAR_A_MOMENT_SEC = 2.0
"""Wider than for evidence, since such a picture claims only to be of its own time."""
_MAX_TIMES_NAMED = 4
_WHY_DROPPED = "it was never parsed, or was erased, or was dropped for age or room (memory.pictures_mb)"


class Gallery:
    """The pictures of a World as it is now."""

    def __init__(self, world: World) -> None:
        self.snapshot, self._frames = world.snapshot_with_frames()
        self._reread, self._why_none = world.key_frames.reread, world.key_frames.why_none
        if self._reread or any(self._frames.values()):
            self._why_none = ""
        elif not self._why_none and not self.snapshot.coverage.cameras:
            self._why_none = "No camera has sent a frame."

    def of_answer(self, answer: Answer) -> EvidencePictures:
        """The frames at each fact's start and end or, for a "no", those of the thing lying still."""
        if self._why_none:
            return EvidencePictures((), self._why_none)
        shots, notes = shots_of(self.snapshot, answer)
        pictures, missed = [], []
        for shot, frame in zip(shots, self._frames_for(shots, NEAR_SEC), strict=True):
            if picture := self._picture(shot, frame):
                pictures.append(picture)
            else:
                missed.append(shot.time)
        return EvidencePictures(pictures, " ".join(dict.fromkeys([*notes, *self._why_missed(missed)])))

    def of_moment(self, time: float, camera: str | None = None) -> EvidencePictures:
        """The one nearest frame, from that camera or from any, with all that is known outlined."""
        check_time(time)
        if self._why_none:
            return EvidencePictures((), self._why_none)
        cameras = self.snapshot.coverage.cameras
        if camera and camera not in cameras:
            raise ReasonerError(f"There is no camera {camera!r:.60}. The cameras are {', '.join(cameras)}.")
        span = Span(time - _NEAR_A_MOMENT_SEC, time + _NEAR_A_MOMENT_SEC)
        shots = [
            Shot("what was in view", name, time, span, None) for name in ([camera] if camera else cameras)
        ]
        frames = self._frames_for(shots, _NEAR_A_MOMENT_SEC)
        found = [(shot, frame) for shot, frame in zip(shots, frames, strict=True) if frame]
        # Among cameras that are all near enough, always the first, so that scrubbing does not flicker.
        for shot, frame in sorted(found, key=lambda pair: max(abs(pair[1].time - time), NEAR_SEC)):
            if picture := self._picture(shot, frame):
                return EvidencePictures([picture])
        return EvidencePictures((), " ".join(self._why_missed([time])))

    def _frames_for(self, shots: Sequence[Shot], near_sec: float) -> list[KeptFrame | None]:
        """A recording is read again, once for each camera, only for what is no longer in RAM."""
        chosen = [_best(self._frames.get(shot.camera, ()), shot) for shot in shots]
        lacking = [
            shot
            for shot, frame in zip(shots, chosen, strict=True)
            if not (frame and abs(frame.time - shot.time) <= near_sec) and self._was_watched(shot)
        ]
        if not (self._reread and lacking):
            return chosen
        frames = {camera: list(kept) for camera, kept in self._frames.items()}
        for camera in {shot.camera for shot in lacking}:
            times = [shot.time for shot in lacking if shot.camera == camera]
            frames.setdefault(camera, []).extend(self._reread(camera, times))
        return [_best(frames.get(shot.camera, ()), shot) for shot in shots]

    def _was_watched(self, shot: Shot) -> bool:
        spans = self.snapshot.coverage.cameras[shot.camera].observed
        return any(start - NEAR_SEC <= shot.time <= end + NEAR_SEC for start, end in spans)

    def _picture(self, shot: Shot, frame: KeptFrame | None) -> EvidencePicture | None:
        if frame is None:
            return None
        snapshot = self.snapshot
        outlines = outlines_of(snapshot, shot.outlined, frame.camera, frame.time)
        if not (jpeg := frame.read()) or not (jpeg := outlined(jpeg, outlines)):
            return None
        source = f", from {frame.camera}" if len(snapshot.coverage.cameras) > 1 else ""
        return EvidencePicture(
            f"{shot.caption}, at {seconds(frame.time)}{source}", frame.time, frame.camera, jpeg
        )

    def _why_missed(self, times: Sequence[float]) -> list[str]:
        if not times:
            return []
        named = listed(list(dict.fromkeys(map(seconds, sorted(times))))[:_MAX_TIMES_NAMED], "or")
        spans = self.snapshot.coverage.observed or ()
        if not any(start <= time <= end for time in times for start, end in spans):
            return [f"No camera was watching at {named}."]
        if self._reread:
            return [f"No frame of {named} can be read from the recording; it may have been moved or changed."]
        return [f"No frame of {named} is kept: {_WHY_DROPPED}."]


def _best(frames: Sequence[KeptFrame], shot: Shot) -> KeptFrame | None:
    within = (frame for frame in frames if shot.span.start <= frame.time <= shot.span.end)
    return min(within, key=lambda frame: abs(frame.time - shot.time), default=None)
