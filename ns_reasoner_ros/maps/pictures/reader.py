"""A picture in, a Diagram out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.maps.pictures.arrowheads import has_one_way_stroke
from ns_reasoner_ros.maps.pictures.bends import bent_strokes
from ns_reasoner_ros.maps.pictures.discs import disc_mask, disc_sets
from ns_reasoner_ros.maps.pictures.overlaps import with_overlaps_doubted
from ns_reasoner_ros.maps.pictures.paper import Sheet, brightest_patch, resized, round_kernel, sheet_of
from ns_reasoner_ros.maps.pictures.plates import as_discs, plates_in
from ns_reasoner_ros.maps.pictures.shapes import Array, Diagram, Disc, Label, Stroke, centres_of, usual_radius
from ns_reasoner_ros.maps.pictures.strokes import straight_strokes, stroke_mask

_MAX_SIDE = 1800
_SMALL_RADIUS, _GOOD_RADIUS = 11, 16
_MIN_FIT = 0.4
_GOOD_FIT = 0.6
_MAX_INK = 0.45
_MIN_DISC_INK = 0.15
_MIN_EXTENT = 0.3
_LEGIBLE = 0.75
_BLANK = 0.03
_COMPLETE = 0.95


class _Figure(NamedTuple):
    """A diagram without its names."""

    sheet: Sheet
    discs: list[Disc]
    strokes: list[Stroke]
    fit: float
    """The share of the ink around it that it accounts for."""


def read_diagram(picture: Array, *, threads: int = 0) -> Diagram | None:
    """The diagram in an RGB picture, or None. Only one that shows a diagram loads the text recogniser."""
    if picture.shape[:2] == (1, 1):  # OpenCV 4.5 fails on a single colour pixel.
        return None
    if diagram := _diagram_in(picture, threads):
        return diagram
    patch = brightest_patch(picture)
    if patch is None or not (diagram := _diagram_in(patch, threads)):
        return None
    return replace(diagram, is_the_subject=patch.size > _MIN_EXTENT * picture.size)


def _diagram_in(picture: Array, threads: int) -> Diagram | None:
    picture = resized(picture, min(1.0, _MAX_SIDE / max(picture.shape[:2])))
    sheets = _sheets_of(picture)
    diagram = _of_discs(picture, sheets, threads)
    if diagram and diagram.confidence > _COMPLETE and all(diagram.labels):
        return diagram
    readings = [*(_of_plates(picture, sheet, threads) for sheet in sheets), diagram]
    return max(filter(None, readings), key=_worth, default=None)


def _worth(diagram: Diagram) -> float:
    return diagram.confidence * sum(label.confidence for label in diagram.labels if label)


def _of_discs(picture: Array, sheets: Sequence[Sheet], threads: int) -> Diagram | None:
    figure = _figure_in(sheets)
    if figure and (radius := usual_radius(figure.discs)) < _SMALL_RADIUS:
        larger = resized(picture, min(_GOOD_RADIUS / radius, 1.4 * _MAX_SIDE / max(picture.shape[:2])))
        if closer := _figure_in(_sheets_of(larger)):
            picture, figure = larger, closer
    if not figure or not (diagram := _named(picture, figure, _labels_of(figure, threads))):
        return None
    return _with_arrows(diagram, figure.sheet, disc_mask(figure.sheet.ink.shape, diagram.discs, 1))


def _of_plates(picture: Array, sheet: Sheet, threads: int) -> Diagram | None:
    plates = plates_in(sheet)
    if not plates or not (figure := _figure_of(*as_discs(sheet, plates))) or figure.fit < _GOOD_FIT:
        return None
    from ns_reasoner_ros.maps.pictures.labels import read_plate
    from ns_reasoner_ros.maps.pictures.ocr import text_reader

    grey = sheet.grey()
    diagram = _named(picture, figure, [read_plate(text_reader(threads), grey, plate) for plate in plates])
    nodes = cv2.fillPoly(np.zeros_like(sheet.ink), plates, (1,))
    return diagram and _with_arrows(diagram, sheet, nodes)


def _with_arrows(diagram: Diagram, sheet: Sheet, nodes: Array) -> Diagram:
    strokes = [stroke for line in diagram.lines for stroke in line.strokes if stroke.confidence >= 0.5]
    return replace(diagram, has_arrows=has_one_way_stroke(sheet, nodes, strokes))


def require_diagram(picture: Array, *, threads: int = 0) -> Diagram:
    """The diagram in an RGB picture. Raises `ReasonerError` if there is none."""
    if diagram := read_diagram(picture, threads=threads):
        return diagram
    raise ReasonerError(
        "The picture shows no diagram of named nodes and lines. Show the whole map, in focus. "
        "Floor plans are not read: tell which places are connected instead."
    )


def _sheets_of(picture: Array) -> list[Sheet]:
    sheets = [sheet_of(picture)]
    if np.median(picture[::8, ::8]) < 100:
        # Light on dark: turn the lightness over, and keep the hues.
        turned = 255 - picture.max(axis=2, keepdims=True) + (picture - picture.min(axis=2, keepdims=True))
        sheets.append(sheet_of(turned))
    return sheets


def _figure_in(sheets: Sequence[Sheet]) -> _Figure | None:
    return next(filter(None, map(_best_figure, sheets)), None)


def _best_figure(sheet: Sheet) -> _Figure | None:
    best = None
    for discs in disc_sets(sheet.ink):
        figure = _figure_of(sheet, discs)
        if figure and figure.fit > (best.fit if best else _MIN_FIT):
            best = figure
        if best and best.fit > _GOOD_FIT:
            break
    return best


def _figure_of(sheet: Sheet, discs: list[Disc], known: Sequence[Stroke] = ()) -> _Figure | None:
    around = sheet.ink[_surroundings(sheet, discs) > 0]
    # These spare a photograph of things the costly search for lines.
    in_discs = disc_mask(sheet.ink.shape, discs, 1.2).sum()
    if around.mean() > _MAX_INK or in_discs < _MIN_DISC_INK * around.sum():
        return None
    strokes = straight_strokes(sheet, discs)
    straight = {stroke.ends for stroke in strokes}
    strokes += [stroke for stroke in known if stroke.ends not in straight]
    strokes += bent_strokes(sheet, discs, strokes)
    joined = {end for stroke in strokes if stroke.confidence > 0.7 for end in stroke.ends}
    if len(joined) < 0.6 * len(discs):
        return None
    ink = sheet.ink & _surroundings(sheet, [discs[end] for end in joined])
    return _Figure(sheet, discs, strokes, float((ink & _drawn(sheet, discs, strokes)).sum() / ink.sum()))


def _surroundings(sheet: Sheet, discs: Sequence[Disc]) -> Array:
    mask = disc_mask(sheet.ink.shape, discs, 3)
    cv2.fillConvexPoly(mask, cv2.convexHull(centres_of(discs).astype(np.int32)), (1,))
    return mask


def _drawn(sheet: Sheet, discs: Sequence[Disc], strokes: Sequence[Stroke]) -> Array:
    return np.asarray(disc_mask(sheet.ink.shape, discs, 1.25, 2) | stroke_mask(sheet.ink.shape, strokes, 2.5))


def _labels_of(figure: _Figure, threads: int) -> list[Label | None]:
    from ns_reasoner_ros.maps.pictures.labels import read_labels
    from ns_reasoner_ros.maps.pictures.lettering import lettering
    from ns_reasoner_ros.maps.pictures.ocr import text_reader

    grey = figure.sheet.grey()
    return read_labels(text_reader(threads), lettering(grey, figure.discs, figure.strokes), figure.discs)


def _named(picture: Array, figure: _Figure, labels: list[Label | None]) -> Diagram | None:
    from ns_reasoner_ros.maps.pictures.colours import lines_of

    found = figure.discs
    figure, labels = _without_specks(figure, labels)
    if not figure.strokes or sum(label.confidence > 0.5 for label in labels if label) <= len(labels) / 2:
        return None
    unread, pieces = _unread(figure, labels)
    alone = len(labels) - len({end for stroke in figure.strokes for end in stroke.ends})
    around = _surroundings(figure.sheet, figure.discs)
    dropped = sum(int(around[round(disc.y), round(disc.x)]) for disc in found if disc not in figure.discs)
    confidence = 0.99 * 0.8**pieces * 0.9 ** (alone + dropped)
    # Unread lines that touch are one piece, however many they are.
    read = (figure.sheet.ink & stroke_mask(unread.shape, figure.strokes, 2.5)).sum()
    confidence *= float(read / max(read + unread.sum(), 1))
    extent = (np.ptp(centres_of(figure.discs), axis=0) / picture.shape[1::-1]).max()
    is_the_subject = bool(extent > _MIN_EXTENT or figure.sheet.ink.mean() < _BLANK)
    lines = lines_of(with_overlaps_doubted(figure.discs, figure.strokes))
    return Diagram(picture, tuple(figure.discs), tuple(labels), lines, unread, confidence, is_the_subject)


def _without_specks(figure: _Figure, labels: list[Label | None]) -> tuple[_Figure, list[Label | None]]:
    """Blobs that no line joins to any legible name are no nodes."""
    named = {place for place, label in enumerate(labels) if label and label.confidence > _LEGIBLE}
    links = [stroke.ends for stroke in figure.strokes]
    while more := {end for link in links if named.intersection(link) for end in link} - named:
        named |= more
    kept = sorted(named)
    strokes = [
        replace(stroke, ends=(kept.index(stroke.ends[0]), kept.index(stroke.ends[1])))
        for stroke in figure.strokes
        if stroke.ends[0] in named
    ]
    discs = [figure.discs[place] for place in kept]
    return figure._replace(discs=discs, strokes=strokes), [labels[place] for place in kept]


def _unread(figure: _Figure, labels: Sequence[Label | None]) -> tuple[Array, int]:
    """The long marks that start at the diagram and are no part of it, and their number."""
    sheet, discs, strokes, _ = figure
    radius, width = usual_radius(discs), np.median([stroke.width for stroke in strokes])
    drawn = _drawn(sheet, discs, strokes)
    left: Array = sheet.ink & ~drawn
    for label in (label for label in labels if label and label.excess < 2):
        x0, y0, x1, y1 = label.box
        left[max(y0 - 3, 0) : y1 + 3, max(x0 - 3, 0) : x1 + 3] = 0
    left = cv2.morphologyEx(left, cv2.MORPH_OPEN, round_kernel(0.4 * width))
    # Closing joins the dashes of a dashed line, and the pieces of one that is crossed.
    _, parts, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(left, round_kernel(2 * width + 4)))
    touching = np.unique(parts[disc_mask(left.shape, discs, 1.6, width + 2) > 0])
    long = [part for part in touching if part and np.hypot(*stats[part, 2:4]) > 2.5 * radius + 3 * width]
    return np.isin(parts, long) & (left > 0), len(long)
