"""A room whose frames say which moment and camera they are of, so that a wrong picture is plain."""

import io
import logging

import numpy as np
import pytest
from PIL import Image

from ns_reasoner_ros import Entity, Fact, FactKind, Reasoner
from ns_reasoner_ros.perception.key_frames import small_jpeg
from ns_reasoner_ros.world.facts import PRESENT, LookedFor, Sighting, Span, Update
from ns_reasoner_ros.world.key_frames import KeyFrame
from ns_reasoner_ros.world.memory import Memory
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.telling import Telling

ORIGIN = 1_700_000_000.0
SOUGHT = LookedFor(frozenset({"person", "cup", "box", "knife"}), frozenset({"take", "holding", PRESENT}))
BOXES = {"person": (0.1, 0.5, 0.3, 0.9), "cup": (0.4, 0.5, 0.6, 0.9), "box": (0.7, 0.5, 0.9, 0.9)}
BITS = 16


class Room:
    """A memory, and cameras that send it five frames a second. Times are seconds from the first frame."""

    def __init__(self, **settings):
        self.memory = Memory(MemorySettings(**settings))
        self.reasoner = Reasoner({"parser.enabled": False}, world=self.memory.world)
        self.run, self.origin, self._ticks, self._began = "a", ORIGIN, -1, 0.0
        self._facts, self._entities, self._unsighted = {}, {}, []

    @property
    def now(self):
        return self._ticks / 5

    def enter(self, name, camera="front"):
        self._entities[name] = camera
        self._unsighted.append(name)
        self.note(FactKind.STATE, name, PRESENT, start=self.now + 0.2)

    def leave(self, name):
        start = self._facts[f"{name} {PRESENT} None"].start - self.origin
        self.note(FactKind.STATE, name, PRESENT, start=start, end=self.now)

    def note(self, kind, subject, predicate, thing=None, *, start, end=None):
        times = (self.origin + start, end and self.origin + end)
        name = f"{subject} {predicate} {thing}"
        self._facts[name] = Fact(name, kind, subject, predicate, thing, {}, *times, 0.97, "camera")

    def take(self, thing, start, end, person="person"):
        self.note(FactKind.ACTION, person, "take", thing, start=start, end=end)

    def restart(self, run, now):
        """As parsers that start afresh do."""
        self.run, self._ticks, self._began = run, round(5 * now) - 1, now
        self._facts, self._entities = {}, {}

    def film(self, seconds, cameras=("front",), *, with_frames=True, with_updates=True):
        for _ in range(round(5 * seconds)):
            self._ticks += 1
            for camera in cameras:
                if with_frames:
                    self.memory.world.offer_frame(self._frame(camera))
                if with_updates:
                    self.memory.world.apply(self._update(camera))

    def retract(self, name):
        self.memory.tell(Telling(retracted=(name,)), self.origin + self.now)

    def pictures(self, question, **window):
        return self.reasoner.pictures(self.reasoner.ask(question, **window))

    def shown(self, question, **window):
        """The moments that the pictures' own pixels say."""
        return [self.read(picture)[0] for picture in self.pictures(question, **window)]

    @staticmethod
    def read(picture):
        """The time, the camera and the run that are painted into it."""
        pixels = np.array(Image.open(io.BytesIO(picture.jpeg)).convert("L"))
        code = sum(1 << bit for bit in range(BITS) if pixels[4, 16 * bit + 8] > 128)
        return (code >> 2) / 5, ("front", "back")[code & 1], "ab"[code >> 1 & 1]

    @staticmethod
    def outlined(picture):
        pixels = np.array(Image.open(io.BytesIO(picture.jpeg)), int)
        edges = {name: pixels[150, round(256 * box[0])] for name, box in BOXES.items()}
        return {name for name, colour in edges.items() if colour.max() > 100}

    def _frame(self, camera):
        code = self._ticks << 2 | (self.run == "b") << 1 | (camera == "back")
        image = np.zeros((192, 16 * BITS, 3), np.uint8)
        image[:16] = np.repeat([255 * (code >> bit & 1) for bit in range(BITS)], 16)[:, None]
        return KeyFrame(camera, self.run, self.origin + self.now, small_jpeg(image))

    def _update(self, camera):
        stamp, own = self.origin + self.now, [name for name, by in self._entities.items() if by == camera]
        news = [name for name in self._unsighted if name in own]
        self._unsighted = [name for name in self._unsighted if name not in own]
        return Update(
            camera,
            self.run + "token",
            stamp,
            Span(self.origin + self._began, stamp),
            SOUGHT,
            tuple(Entity(name, name.rstrip("2")) for name in own),
            tuple(fact for fact in self._facts.values() if fact.subject in own),
            sightings=tuple(Sighting(name, stamp, camera, BOXES[name.rstrip("2")]) for name in news),
        )


@pytest.fixture
def room_with(tmp_path, monkeypatch):
    """room_with(**memory settings): a person, there from 10 s to 16 s, takes the cup from 12 s to 13 s."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("ns_reasoner_ros"), "handlers", [])
    rooms = []

    def make(*, is_empty=False, **settings):
        rooms.append(room := Room(**settings))
        if not is_empty:
            room.enter("cup")
            room.enter("box")
            room.film(10)
            room.enter("person")
            room.film(6.2)
            room.leave("person")
            room.take("cup", 12, 13)
            room.film(10)
        return room

    yield make
    for room in rooms:
        room.memory.close()


@pytest.fixture
def room(room_with):
    return room_with()
