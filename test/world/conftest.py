import logging
from dataclasses import replace

import numpy as np
import pytest

from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import (
    OUT_OF_VIEW,
    PRESENT,
    Appearance,
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Sighting,
    Span,
    Update,
)
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.telling import Telling
from ns_reasoner_ros.world.world import World

RESPONDER = Responder(Settings(parser={"enabled": False}))
SOUGHT = LookedFor(frozenset({"person", "cup"}), frozenset({"take", "holding", PRESENT}))


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("ns_reasoner_ros"), "handlers", [])


@pytest.fixture
def frame():
    """frame(stamp) is an update in which `person`, there since `began`, has just taken the cup."""

    def make(stamp, *, began=1000.0, run="1", person="p", camera="front"):
        look = np.random.default_rng([round(10 * stamp), *person.encode()]).random(768, np.float32)
        return Update(
            camera,
            run,
            stamp,
            Span(began, stamp),
            SOUGHT,
            (Entity(person, "person"), Entity("c", "cup")),
            (
                Fact(f"{run}-{person}-there", FactKind.STATE, person, PRESENT, start=began, source="camera"),
                Fact(f"take{stamp:g}", FactKind.ACTION, person, "take", "c", {}, stamp, stamp, 0.9, "camera"),
            ),
            sightings=(Sighting(person, stamp, camera, (0.1, 0.2, 0.3, 0.4)),),
            appearances=(Appearance(person, stamp, "model", look),),
        )

    return make


class Kitchen:
    """A live World on default settings, and cameras that repeat how things stand. Times are from 0."""

    SOUGHT = LookedFor(
        frozenset({"person", "cup", "knife", "box", "counter", "bowl"}),
        frozenset({"take", "put down", "holding", "on", "in", "open", "closed", PRESENT, OUT_OF_VIEW}),
        frozenset({"color"}),
    )

    def __init__(self):
        self.world = World(MemorySettings())
        self.now = 0.0
        self._entities, self._going, self._watching = {}, {}, {}

    def put(self, name, camera="front", left=0.1):
        self._entities.setdefault(camera, []).append(
            Entity(name, name.rstrip("2"), attributes={"color": "red"})
        )
        self.begin(FactKind.STATE, name, PRESENT, camera=camera)
        self.frame(camera, sightings=(Sighting(name, self.now, camera, (left, 0.4, left + 0.1, 0.5)),))

    def begin(self, kind, subject, predicate, obj=None, camera="front"):
        fact = Fact(f"{subject} {predicate} {obj} {self.now}", kind, subject, predicate, obj, {}, self.now)
        self._going.setdefault(camera, []).append(replace(fact, source="camera"))

    def end(self, subject, predicate):
        going = self._going["front"]
        ended = [fact for fact in going if (fact.subject, fact.predicate) == (subject, predicate)]
        self._going["front"] = [fact for fact in going if fact not in ended]
        self.frame(facts=tuple(replace(fact, end=self.now) for fact in ended))

    def take(self, thing, camera="front"):
        times = (self.now, self.now)
        self.frame(
            camera,
            facts=(Fact(f"take {thing} {self.now}", FactKind.ACTION, "person", "take", thing, {}, *times),),
        )

    def frame(self, camera="front", facts=(), **news):
        began, last = self._watching.get(camera, (self.now, self.now))
        began = began if self.now - last <= 500 else self.now
        self._watching[camera] = began, self.now
        entities, going = self._entities.get(camera, ()), self._going.get(camera, ())
        span = Span(began, self.now)
        self.world.apply(
            Update(camera, "1", self.now, span, self.SOUGHT, (*entities,), (*going, *facts), **news)
        )

    def wait(self, seconds, cameras=("front",)):
        until = self.now + seconds
        while self.now < until:
            self.now = min(until, self.now + 500)
            for camera in cameras:
                self.frame(camera)

    def unplug(self, camera):
        self._watching[camera] = (-1e9, -1e9)

    def tell(self, *facts, **more):
        return self.world.tell(Telling(facts=facts, **more), self.now)

    def ask(self, question, **window):
        return RESPONDER.answer(self.world, Question(question, now=self.now, **window))

    def said(self, question, **window):
        answer = self.ask(question, **window)
        return answer.answer or (answer.cause or answer.status).value


@pytest.fixture
def kitchen():
    """A person, a box, a knife, and a cup that is on the counter."""
    kitchen = Kitchen()
    for place, label in enumerate(("person", "counter", "cup", "knife", "box")):
        kitchen.put(label, left=place / 6)
    kitchen.begin(FactKind.RELATION, "cup", "on", "counter")
    kitchen.begin(FactKind.STATE, "box", "closed")
    kitchen.wait(9)
    return kitchen
