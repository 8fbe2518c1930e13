"""From what the user typed to a Source."""

import os
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.source import Source

FOLDER_RATE_HZ = 10.0

_BAG_SUFFIXES = (".bag", ".mcap", ".db3", ".zstd")
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".ppm", ".pgm")


def open_source(
    source: str | Path,
    *,
    topic: str | None = None,
    period_sec: float = 0.0,
    fixed_frame: str = "",
    folder_rate_hz: float = FOLDER_RATE_HZ,
    with_detections: bool = False,
) -> Source:
    """Open a video, a bag, a camera (an index or a device), a picture or a folder of numbered ones.

    `topic` picks one camera of a bag that has several, and other sources ignore it. With `period_sec`,
    only the frames that a FrameChooser wants are decoded and given. `fixed_frame` is the frame
    that a bag's transforms are followed to, and `with_detections` asks for its Detection2DArrays.
    """
    # Each kind imports its own library, so that a question on a stored world pays for none of them.
    path = Path(source).expanduser()
    if str(source).isdigit() and not path.exists():
        path = Path(f"/dev/video{source}")
    if str(path).startswith(("/dev/video", "/dev/v4l/")):
        from ns_reasoner_ros.sources.camera import CameraSource

        return CameraSource(path, period_sec)

    _check_readable(path)
    if path.name == "metadata.yaml":
        path = path.parent
    if path.is_dir() and (pictures := pictures_in(path)):
        from ns_reasoner_ros.sources.pictures import PictureSource, timed_pictures

        return PictureSource(path, timed_pictures(path, pictures, folder_rate_hz), period_sec)
    if path.is_dir() or path.suffix in _BAG_SUFFIXES:
        from ns_reasoner_ros.sources.bag import BagSource

        return BagSource(path, topic, period_sec, fixed_frame, with_detections=with_detections)
    if is_picture(path):
        from ns_reasoner_ros.sources.pictures import PictureSource

        return PictureSource(path, [(0.0, path)], period_sec)
    from ns_reasoner_ros.sources.video import VideoSource

    return VideoSource(path, period_sec)


def is_picture(source: str | Path) -> bool:
    """Whether the name is that of a picture file."""
    return Path(source).suffix.lower() in _PICTURE_SUFFIXES


def pictures_in(folder: Path) -> list[Path]:
    """A folder's picture files, or none if it is a bag's folder."""
    files = sorted(file for file in folder.iterdir() if not file.name.startswith("."))
    return [] if any(file.suffix in _BAG_SUFFIXES for file in files) else list(filter(is_picture, files))


def _check_readable(path: Path) -> None:
    if not os.access(path, os.F_OK):
        raise ReasonerError(f"{path} does not exist. Check the path.")
    if not os.access(path, os.R_OK):
        raise ReasonerError(f"This user may not read {path}. Check its permissions.")
    if path.is_file() and path.stat().st_size == 0:
        raise ReasonerError(f"{path} is empty. Copy or record it again.")
