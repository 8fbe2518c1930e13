"""What was read, drawn over the picture, for checking by eye."""

import io
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.maps.pictures.shapes import Array, Diagram, usual_radius

_SURE = 0.8
_GREEN, _AMBER, _RED = (0, 120, 0), (230, 130, 0), (230, 0, 0)


def draw_diagram(diagram: Diagram) -> Array:
    """The RGB picture with sure readings in green, doubtful ones in amber and unread marks in red."""
    faded = cv2.convertScaleAbs(diagram.picture, alpha=0.35, beta=165)
    faded[diagram.unread] = _RED
    picture = Image.fromarray(faded)
    pen = ImageDraw.Draw(picture)
    size = max(12, round(0.8 * usual_radius(diagram.discs)))
    font = ImageFont.load_default(size)
    for line in diagram.lines:
        colour = tuple(round(255 * float(channel)) for channel in line.strokes[0].colour)
        for stroke in line.strokes:
            points = stroke.path.ravel().tolist()
            if stroke.confidence < _SURE:
                pen.line(points, _AMBER, round(stroke.width) + 6)
            pen.line(points, colour, 3)
    for (x, y, radius), label in zip(diagram.discs, diagram.labels, strict=True):
        ink = _RED if label is None else _GREEN if label.confidence >= _SURE else _AMBER
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), "white", ink, 2)
        if label:
            pen.rectangle(label.box, outline=ink)
        pen.text((x, y), label.text if label else "?", ink, font, "mm", stroke_width=2, stroke_fill="white")
    return np.asarray(picture)


def encoded(drawing: Array, kind: str) -> bytes:
    """The drawing as the bytes of a picture file of this kind."""
    buffer = io.BytesIO()
    Image.fromarray(drawing).save(buffer, kind)
    return buffer.getvalue()


def check_drawing_path(path: Path, original: Path | None) -> None:
    """Refuses a path that is no .png or .jpg, or that is the picture's own."""
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise ReasonerError(f"{path} is no name for a drawing. End it in .png or .jpg.")
    if original and path.resolve() == original.resolve():
        raise ReasonerError(f"The drawing would replace {original}. Give it another name.")


def save_drawing(drawing: Array, path: Path) -> None:
    """Writes the drawing, or says why it cannot."""
    try:
        Image.fromarray(drawing).save(path)
    except OSError as error:
        raise ReasonerError(f"{path} cannot be written: {error.strerror}. Choose another place.") from error
