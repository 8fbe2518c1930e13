"""Costs that must grow no faster than the job: each at one size, and at ten times that."""

import random
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ns_reasoner_ros.evaluation.benchmarks.measuring import check_answered, timed
from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.world.coverage import Coverage, Search
from ns_reasoner_ros.world.facts import PERSON, Appearance, Entity, Fact, FactKind, LookedFor, Sighting, Span
from ns_reasoner_ros.world.file import load_world, save_world
from ns_reasoner_ros.world.world import World

_VISIT_SEC = 60
_TIMED_VISITS = 1800
_PHRASE_QUESTIONS = ("did the person play the guitar", "did anyone drink", "did the person take the broom")
_SOUGHT = LookedFor(frozenset({PERSON, "cup", "thing"}), frozenset({"take", "hold"}))


def measure() -> Iterator[str]:
    """The cost of three jobs, at both sizes."""
    peaks = _compared(near_count_mb(900), near_count_mb(9000), "MB")
    yield f"The peak of a count of what is near, on 900 and 9,000 things: {peaks}"
    times = _compared(_phrase_question_ms(60), _phrase_question_ms(600), "ms")
    yield f"A repeated phrase question, on 60 and 600 visits of a minute: {times}"
    (base, small), (tenfold, large) = export_mb(30), export_mb(300)
    yield f"The peak of an export of {small:.1f} and {large:.1f} MB: {_compared(base, tenfold, 'MB')}"


def _compared(base: float, tenfold: float, unit: str) -> str:
    return f"{base:.1f} and {tenfold:.1f} {unit}, {tenfold / base:.1f} times as much"


def near_count_mb(things: int) -> float:
    """The peak of a count of cups near a bowl, among as many cups as bowls."""
    chance = random.Random(0)
    places = [(chance.uniform(0, 99), chance.uniform(0, 99), 0) for _ in range(things)]
    entities = [Entity(f"thing{n}", ("cup", "bowl")[n % 2], position=place) for n, place in enumerate(places)]
    reasoner = Reasoner(world=World.of(entities, ()))
    _ask(reasoner, "how many cups are there")
    return _peak_mb(lambda: _ask(reasoner, "how many cups are near a bowl"))


def _phrase_question_ms(visits: int) -> float:
    """The mean CPU time of a question about a phrase that has been asked before."""
    reasoner = Reasoner(world=visited(visits))
    for question in _PHRASE_QUESTIONS:
        _ask(reasoner, question)
    # As much work at every size, or only the large one would meet the collector and other processes.
    times_ms: list[float] = []
    for question in _PHRASE_QUESTIONS * max(_TIMED_VISITS // visits, 1):
        with timed(times_ms, time.thread_time):
            _ask(reasoner, question)
    return float(np.mean(times_ms))


def export_mb(visits: int) -> tuple[float, float]:
    """The peak of reading a memory and writing it as a world file, and that file's size."""
    with TemporaryDirectory() as folder:
        memory, output = Path(folder, "memory.db"), Path(folder, "world.json")
        save_world(visited(visits), memory)
        return _peak_mb(lambda: save_world(load_world(memory), output)), output.stat().st_size / 1e6


def visited(visits: int) -> World:
    """A world in which one person after another stands in view for a minute, and holds a cup."""
    entities, facts, sightings, looks = [], [], [], []
    generator = np.random.default_rng(0)
    for number in range(visits):
        person, cup, start = f"person{number}", f"cup{number}", float(number * _VISIT_SEC)
        entities += [Entity(person, PERSON), Entity(cup, "cup")]
        facts += [
            Fact(f"stand{number}", FactKind.STATE, person, "standing", start=start, end=start + _VISIT_SEC),
            Fact(f"hold{number}", FactKind.ACTION, person, "hold", cup, start=start + 5, end=start + 9),
        ]
        vectors = generator.normal(size=(_VISIT_SEC + 1, 768)).astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        looks.append(Appearance(cup, start, SIGLIP.id, vectors[-1]))
        for second in range(_VISIT_SEC):
            sightings.append(Sighting(person, start + second, "camera", (0.2, 0.1, 0.5, 0.9)))
            looks.append(Appearance(person, start + second, SIGLIP.id, vectors[second]))
    watched = (Span(0, visits * _VISIT_SEC),)
    coverage = Coverage(watched, {}, (Search(_SOUGHT, watched),))
    return World.of(entities, facts, coverage=coverage, sightings=sightings, appearances=looks)


def _ask(reasoner: Reasoner, question: str) -> None:
    check_answered(question, reasoner.ask(question, timeout_sec=60))


def _peak_mb(work: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
