"""The messages of a bag, from as many of its parts as are sound. It needs no ROS."""

import re
import weakref
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.bag_part import BagPart
from ns_reasoner_ros.sources.source import Loss

_LISTED_PART = re.compile(r"^\s*- +[\"']?([^\n\"':]+\.(?:mcap|db3)(?:\.zstd)?)[\"']?\s*$", re.MULTILINE)
_REMEDY = "Copy it again, or repair it with `ros2 bag reindex`, `mcap recover` or `rosbag reindex`."


class BagFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        # The bag stays open for as long as this object lives: opening may mean unpacking all of it.
        resources = ExitStack()
        weakref.finalize(self, resources.close)
        self._paths = parts_of(path) if path.is_dir() else [path]
        self._parts: list[BagPart] = []
        for part in self._paths:
            try:
                self._parts.append(BagPart(part, resources))
            except Exception as error:  # Damage surfaces as errors of rosbags, SQLite, zstd, lz4 and struct.
                if part == self._paths[-1] and not self._parts:
                    raise self._refusal(error) from error
        self.topics = sorted({topic for part in self._parts for topic in part.topics})
        self._parts = [part for part in self._parts if part.connections or part.path == self._paths[0]]
        self.duration_sec = sum(max(part.end_sec - part.start_sec, 0.0) for part in self._parts)
        self.losses: list[Loss] = []
        """In times of receipt, as the latest reading for a camera has found them so far."""

    def first_messages(self, *types: str) -> dict[str, Any]:
        """By topic, for those that carry these types: the first message that is whole, or None."""
        topics = sorted({c.topic for part in self._parts for c in part.connections if c.msgtype in types})
        return {
            topic: next((message for *_, message in self.messages([topic], types) if message), None)
            for topic in topics
        }

    def messages(
        self, topics: Collection[str], types: Collection[str], camera: str | None = None
    ) -> Iterator[tuple[str, float, Any]]:
        """Each topic and time of receipt with its message, or with None where that is damaged."""
        parts = {part.path: part for part in self._parts}
        losses: list[Loss] = []
        if camera:
            self.losses = losses
        usual_sec = self.duration_sec / max(len(parts), 1)
        read_until: float | None = None
        for index, path in enumerate(self._paths):
            try:
                for row in parts[path].messages(topics, types, camera):
                    read_until = row[1]
                    yield row
            except Exception as error:
                if len(self._paths) == 1:
                    raise self._refusal(error) from error
                later = [parts[each] for each in self._paths[index + 1 :] if each in parts]
                end = next((part.start_sec for part in later if part.connections), None)
                start = read_until if read_until is not None else (end or 0.0) - usual_sec
                fault = "cut off or empty" if path.exists() else "missing"
                reason = f"the part {path.name} is {fault}, so its time went unobserved; copy or repair it"
                losses.append(Loss(start, start + usual_sec if end is None else max(start, end), reason))

    def _refusal(self, error: Exception) -> ReasonerError:
        cause = " ".join(str(error).split()).rstrip(".")
        return ReasonerError(f"{self._path} is cut off or not a bag ({cause}). {_REMEDY}")


def parts_of(folder: Path) -> list[Path]:
    """In the order of their numbers, with those that metadata.yaml lists and the folder lacks.

    Nothing else is taken from that file: a recorder that was killed leaves none, and reindexing spoils it.
    """
    metadata = folder / "metadata.yaml"
    listed = _LISTED_PART.findall(metadata.read_text(errors="replace")) if metadata.is_file() else []
    present = [each for each in folder.iterdir() if each.suffix in (".mcap", ".db3", ".zstd")]
    by_name = {Path(name).name.removesuffix(".zstd"): folder / Path(name).name for name in listed}
    series = {_series(name) for name in by_name}
    # `ros2 bag play` leaves an unpacked copy beside a compressed part.
    for part in sorted(present):
        name = part.name.removesuffix(".zstd")
        if not part.name.startswith(".") and (not series or _series(name) in series):
            by_name[name] = part
    if present and not any(part.exists() for part in by_name.values()):  # They have been renamed.
        by_name = {part.name.removesuffix(".zstd"): part for part in sorted(present)}
    if not by_name:
        raise ReasonerError(
            f"The folder {folder} is not a bag. Give a video file, a folder of numbered pictures, or a "
            "bag's own file or folder."
        )
    return [by_name[name] for name in sorted(by_name, key=_with_numbers_padded)]


def _series(name: str) -> str:
    return re.sub(r"\d+", "", name)


def _with_numbers_padded(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)
