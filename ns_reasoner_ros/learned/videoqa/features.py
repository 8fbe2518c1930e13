"""What the networks see: for one person, a stream of features alone and one with each thing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.videoqa.ticks import (
    CHANGE_COLUMNS,
    HIDDEN_COLUMN,
    JOINT_COLUMNS,
    LOOSE_COLUMN,
    PERSON_COLUMNS,
    THING_COLUMNS,
    Tick,
)

GEOMETRY_WIDTH = 66 + 1 + JOINT_COLUMNS + CHANGE_COLUMNS
"""New columns go last, since a network reads only as many as there were when it was trained."""
APPEARANCE_WIDTH = 16
WIDTH = GEOMETRY_WIDTH + APPEARANCE_WIDTH
SLOTS = 8
"""The person alone, and the seven things that have lately been nearest to them."""
RELATION_TICKS = 5
ACTION_TICKS = 40

_LATELY_TICKS = 14
_NEWS_SEC = 1.5
_FAR = 1e3


@dataclass(frozen=True)
class Streams:
    """One person's features through time: stream 0 alone, and each other with one thing."""

    things: tuple[str | None, ...]
    geometry: Array
    """(streams, ticks, GEOMETRY_WIDTH)"""
    distance: Array
    """(streams, ticks), in the person's own sizes."""
    known: NDArray[np.bool_]
    """(streams, ticks): whether its thing, or for stream 0 the person, was being tracked."""
    news: Array
    """(streams, ticks): the middle of a change that has just been reported, or else NaN."""

    def nearest(self, tick: int) -> NDArray[np.intp]:
        """The streams that get the slots at this tick."""
        lately = self.distance[:, max(tick + 1 - _LATELY_TICKS, 0) : tick + 1].min(axis=1)
        order = np.argsort(lately, kind="stable")[:SLOTS]
        return np.asarray(order[lately[order] < _FAR])

    def window(self, streams: NDArray[np.intp], tick: int, length: int, looks: Array) -> Array:
        """(streams, length, WIDTH), ending at `tick`. What came before the first tick is zero."""
        first = max(tick + 1 - length, 0)
        window = np.zeros((len(streams), length, WIDTH), np.float32)
        window[:, first - tick - 1 :, :GEOMETRY_WIDTH] = self.geometry[streams, first : tick + 1]
        window[:, first - tick - 1 :, GEOMETRY_WIDTH:] = looks[first : tick + 1]
        return window

    def slots(self, tick: int, length: int, looks: Array) -> tuple[NDArray[np.intp], Array]:
        """The nearest streams, and their window with zeros for the empty slots."""
        nearest = self.nearest(tick)
        window = np.zeros((SLOTS, length, WIDTH), np.float32)
        window[: len(nearest)] = self.window(nearest, tick, length, looks)
        return nearest, window


def streams_of(ticks: Sequence[Tick], person: str) -> Streams:
    """A person's streams over these ticks."""
    names = (None, *dict.fromkeys(name for tick in ticks for name in tick.things))
    nobody, nothing = np.zeros(PERSON_COLUMNS, np.float32), np.zeros(THING_COLUMNS, np.float32)
    rows = np.array([tick.persons.get(person, nobody) for tick in ticks])
    thing_rows = np.array([[tick.things.get(name or "", nothing) for tick in ticks] for name in names])
    handlers = np.array([[tick.handlers.get(name or "", "") for tick in ticks] for name in names])
    body, things = _Boxes(rows[:, :4]), _Boxes(thing_rows[..., :4])
    hands = _Boxes(rows[:, 4:8]), _Boxes(rows[:, 8:12])

    changes, news = _change_columns(ticks, person, names)
    together = body.known & things.known
    hand_gaps = [np.where(hand.known, things.gap(hand) / hand.size, _FAR) for hand in hands]
    pair = _pair_columns(body, things, np.minimum(hand_gaps[0], hand_gaps[1]))
    columns = [
        np.arange(len(names))[:, None] == 0,
        *_person_columns(body, hands),
        *rows[:, 12:HIDDEN_COLUMN].T,
        *thing_rows[..., 4:].transpose(2, 0, 1),
        handlers == person,
        (handlers != person) & (handlers != ""),
        *(column * together for column in pair),
        *rows[:, HIDDEN_COLUMN:].T,
        *changes.transpose(2, 0, 1),
    ]
    geometry = np.empty((len(names), len(ticks), GEOMETRY_WIDTH), np.float32)
    for number, column in zip(range(GEOMETRY_WIDTH), columns, strict=True):
        geometry[..., number] = column

    apart = things.gap(body) + 0.3 * np.hypot(things.x - body.x, things.y - body.y)
    # In a cluttered room, what moves must not lose its slot to what merely lies behind the person.
    stirred = 0.3 * (handlers == person) + 0.5 * thing_rows[..., LOOSE_COLUMN]
    distance = np.where(together, apart / body.size - stirred, _FAR).astype(np.float32)
    distance[things.known & ~np.isnan(news)] = -0.9  # Its handler may have gone by the time that it shows.
    known = things.known.copy()
    known[0], distance[0] = body.known, -1.0
    return Streams(names, geometry.clip(-3, 3), distance, known, news)


def _change_columns(ticks: Sequence[Tick], person: str, names: Sequence[str | None]) -> tuple[Array, Array]:
    columns = np.zeros((len(names), len(ticks), CHANGE_COLUMNS), np.float32)
    news = np.full(columns.shape[:2], np.nan, np.float32)
    for number, tick in enumerate(ticks):
        for (handler, name), report in tick.changes.items():
            if handler == person and name in names:
                columns[names.index(name), number] = report.row
                if tick.stamp - report.stamp < _NEWS_SEC and name == report.change.thing:
                    news[names.index(name), number] = (report.change.start + report.change.end) / 2
    return columns, news


class _Boxes:
    """Ticks run along the last axis. A row of zeros is a box that is not known."""

    def __init__(self, boxes: Array) -> None:
        self.left, self.top, self.right, self.bottom = np.moveaxis(boxes, -1, 0)
        self.known: NDArray[np.bool_] = self.right > self.left
        self.x, self.y = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        self.width = np.maximum(self.right - self.left, 0.01)
        self.height = np.maximum(self.bottom - self.top, 0.01)
        self.size = np.sqrt(self.width * self.height)

    def change(self, value: Array, ticks: int = 1) -> Array:
        change = np.zeros_like(value)
        unbroken = self.known[..., ticks:] & self.known[..., :-ticks]
        change[..., ticks:] = (value[..., ticks:] - value[..., :-ticks]) * unbroken
        return change

    def overlap(self, other: "_Boxes") -> tuple[Array, Array]:
        """Across and down; negative for a gap."""
        return (
            np.minimum(self.right, other.right) - np.maximum(self.left, other.left),
            np.minimum(self.bottom, other.bottom) - np.maximum(self.top, other.top),
        )

    def gap(self, other: "_Boxes") -> Array:
        across, down = self.overlap(other)
        return np.asarray(np.hypot(np.minimum(across, 0), np.minimum(down, 0)))


def _person_columns(body: _Boxes, hands: Sequence[_Boxes]) -> list[Array]:
    def speed(value: Array, ticks: int = 1) -> Array:
        return np.asarray(8 / ticks * body.change(value, ticks) / body.size)

    columns = [np.ones_like(body.x), np.log(body.width / body.height), np.log(body.size)]
    columns += [speed(body.x), abs(speed(body.x)), speed(body.top), speed(body.bottom), speed(body.width)]
    columns += [abs(speed(body.x, 4)), speed(body.top, 4), abs(speed(body.bottom, 4))]
    for hand in hands:
        across, down = (hand.x - body.x) / body.size, (hand.y - body.top) / body.height
        moved = np.hypot(hand.change(across), hand.change(down))
        place = (np.ones_like(across), 2 * across, 2 * abs(across), 3 * down - 1.5, 4 * moved)
        columns += [column * hand.known for column in place]
    return [column * body.known for column in columns]


def _pair_columns(body: _Boxes, things: _Boxes, hand_gap: Array) -> list[Array]:
    across, down = things.overlap(body)
    shared = np.maximum(across, 0) * np.maximum(down, 0)
    moved_x, moved_y = things.change(things.x), things.change(things.y)
    slipped = np.hypot(moved_x - body.change(body.x), moved_y - body.change(body.y))
    return [
        (things.x - body.x) / body.size,
        abs(things.x - body.x) / body.size,
        2 * (things.y - body.y) / body.height,
        np.log(things.size / body.size) / 2,
        shared / things.size**2,
        shared / body.size**2,
        np.exp(-4 * things.gap(body) / body.size),
        np.exp(-2 * hand_gap),
        8 * np.hypot(moved_x, moved_y) / body.size,
        8 * moved_y / body.size,
        8 * slipped / body.size,
        2 * (things.bottom - body.bottom) / body.height,
    ]
