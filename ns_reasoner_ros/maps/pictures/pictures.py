"""Looking for a diagram in a source."""

from pathlib import Path

from ns_reasoner_ros.maps.pictures.reader import read_diagram
from ns_reasoner_ros.maps.pictures.shapes import Diagram
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.open import is_picture, open_source


def picture_at(source: str | Path) -> Image:
    """The first frame of a source."""
    return next(open_source(source).frames()).image


def diagram_in(source: str | Path, *, threads: int = 0) -> Diagram | None:
    """The diagram in a source. None unless the source is a picture, and shows one."""
    return read_diagram(picture_at(source), threads=threads) if is_picture(source) else None
