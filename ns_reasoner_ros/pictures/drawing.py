"""Drawing outlines on a frame, and laying pictures out on one sheet."""

import io
import math
from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw, ImageFont

from ns_reasoner_ros.pictures.picture import EvidencePictures
from ns_reasoner_ros.pictures.whereabouts import Outline
from ns_reasoner_ros.printable import printable

_PERSON_COLOUR, _THING_COLOUR = (70, 160, 255), (255, 216, 61)
_JPEG_QUALITY = 85
_MAX_LABEL_LENGTH = 50

_CELL = (640, 480)
_COLUMNS = 2
_MARGIN = 16
_TEXT_SIZE, _LINE_HEIGHT = 20, 27
_MAX_LINES = 4
_PAPER, _INK, _FAINT_INK = "white", "black", (90, 90, 90)


def outlined(jpeg: bytes, outlines: Sequence[Outline]) -> bytes | None:
    """The JPEG with persons in blue and things in yellow, or None if it is damaged."""
    try:
        canvas = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).convert("RGB")
    except (OSError, Image.DecompressionBombError):
        return None
    if not outlines:
        return jpeg
    pen, scale = ImageDraw.Draw(canvas), max(canvas.size) / 640
    font = ImageFont.load_default(max(round(16 * scale), 9))
    for label, box, is_person, is_of_this_frame in sorted(
        outlines, key=lambda outline: not outline.is_person
    ):
        left, top, right, bottom = (
            min(max(round(edge * side), 0), side - 1) for edge, side in zip(box, canvas.size * 2, strict=True)
        )
        if right <= left or bottom <= top:
            continue
        colour, text = _PERSON_COLOUR if is_person else _THING_COLOUR, _one_line(label)[:_MAX_LABEL_LENGTH]
        thickness = max(round(3 * scale), 1) if is_of_this_frame else 1
        pen.rectangle((left, top, right, bottom), outline=colour, width=thickness)
        _, _, width, height = pen.textbbox((0, 0), text, font)
        x, y = max(min(left, canvas.width - width - 6), 0), max(top - height - 3, 0)
        pen.rectangle((x, y, x + width + 6, y + height + 3), fill=colour)
        pen.text((x + 3, y), text, _INK, font)
    return _encoded(canvas, "JPEG", quality=_JPEG_QUALITY)


def sheet_of(pictures: EvidencePictures, headings: Sequence[str]) -> bytes:
    """A PNG with the headings, then the pictures in pairs over their captions, then what is missing."""
    frames = [Image.open(io.BytesIO(picture.jpeg)) for picture in pictures]
    scales = [min(_CELL[0] / frame.width, _CELL[1] / frame.height) for frame in frames]
    sizes = [(math.ceil(f.width * s), math.ceil(f.height * s)) for f, s in zip(frames, scales, strict=True)]
    cell_width = max(_CELL[0] // 2, *(width for width, _ in sizes))
    width = max(min(len(frames), _COLUMNS) * (cell_width + _MARGIN), _CELL[0] + _MARGIN) + _MARGIN
    paragraphs = len(headings) + len(frames) + 1
    most_height = len(frames) * (_CELL[1] + _MARGIN) + paragraphs * (_MAX_LINES * _LINE_HEIGHT + _MARGIN)
    sheet = Image.new("RGB", (width, most_height), _PAPER)
    pen, y = ImageDraw.Draw(sheet), _MARGIN
    for number, heading in enumerate(headings):
        y = _write(pen, heading, _MARGIN, y, width - 2 * _MARGIN, _FAINT_INK if number else _INK)
    for first in range(0, len(frames), _COLUMNS):
        top = y + _MARGIN
        for column, place in enumerate(range(first, min(first + _COLUMNS, len(frames)))):
            x = _MARGIN + column * (cell_width + _MARGIN)
            sheet.paste(frames[place].resize(sizes[place]), (x, top))
            y = max(y, _write(pen, pictures[place].caption, x, top + sizes[place][1] + 4, cell_width, _INK))
    if pictures.why_missing:
        y = _write(pen, pictures.why_missing, _MARGIN, y + _MARGIN, width - 2 * _MARGIN, _FAINT_INK)
    return _encoded(sheet.crop((0, 0, width, y + _MARGIN)), "PNG", compress_level=3)


def _write(
    pen: ImageDraw.ImageDraw, text: str, x: int, y: int, width: int, ink: str | tuple[int, ...]
) -> int:
    """Gives the height at which the next line would start."""
    font = ImageFont.load_default(_TEXT_SIZE)
    lines = list(_wrapped(text, font, width))
    for line in lines if len(lines) <= _MAX_LINES else [*lines[: _MAX_LINES - 1], "..."]:
        pen.text((x, y), line, ink, font)
        y += _LINE_HEIGHT
    return y


def _wrapped(text: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, width: int) -> Iterator[str]:
    line = ""
    for word in _one_line(text).split():
        if line and font.getlength(f"{line} {word}") > width:
            yield line
            line = ""
        line = f"{line} {word}".lstrip()
    yield line


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _encoded(image: Image.Image, kind: str, **options: int) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, kind, **options)
    return encoded.getvalue()
