"""What is read from a diagram. Lengths are in pixels, and colours are RGB with the paper at 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Disc(NamedTuple):
    """A node."""

    x: float
    y: float
    radius: float


def centres_of(discs: Sequence[Disc]) -> Array:
    """Their centres, of shape (n, 2)."""
    return np.array(discs)[:, :2]


def usual_radius(discs: Sequence[Disc]) -> float:
    """The median of their radii."""
    return float(np.median([disc.radius for disc in discs]))


@dataclass(frozen=True, slots=True, eq=False)
class Stroke:
    """A line between two discs, which are given by their places in the list."""

    ends: tuple[int, int]
    path: Array
    """(n, 2) points along its middle."""
    width: float
    colour: Array
    confidence: float


class Label(NamedTuple):
    """A node's name as it was read."""

    text: str
    confidence: float
    box: tuple[int, int, int, int]
    """Left, top, right and bottom."""
    excess: float = 1.0
    """How many times wider the box is than so many letters usually are. The rest was not read."""


class Line(NamedTuple):
    """The strokes of one colour."""

    colour_name: str
    strokes: tuple[Stroke, ...]
    confidence: float
    """That it is one line, and all of it."""


@dataclass(frozen=True, slots=True, eq=False)
class Diagram:
    """All that was read from one picture."""

    picture: Array
    """At the size at which it was read."""
    discs: tuple[Disc, ...]
    labels: tuple[Label | None, ...]
    """One for each disc."""
    lines: tuple[Line, ...]
    unread: Array
    """The mask of what looks like a line or a node, but was read as neither."""
    confidence: float
    """That no node or stroke was missed."""
    is_the_subject: bool
    """False for a map that is a small part of a busy picture, as on the wall of a room."""
    has_arrows: bool = False
    """Whether some line is one-way. Which way is not read."""
