"""How long a map takes to read and a route question to answer."""

import random
from collections.abc import Iterator
from statistics import median, median_low

from ns_reasoner_ros.evaluation.benchmarks.measuring import latency, timed
from ns_reasoner_ros.maps.generator import draw_network, random_network
from ns_reasoner_ros.maps.pictures.reader import require_diagram
from ns_reasoner_ros.maps.pictures.telling import world_of
from ns_reasoner_ros.reasoner import Reasoner

_QUESTIONS = (
    "How many stations are between {} and {}?",
    "Are {} and {} adjacent?",
    "How many other stations are two stops or closer to {}?",
    "How many distinct routes are there between {} and {}?",
    "Is {} part of a cycle?",
    "How many lines is {} on?",
    "Is there a station called {}?",
    "How do I get from {} to {} without passing {}?",
    "How do I get from {} to {} via {}?",
)


def measure(maps: int = 5, rounds: int = 5) -> Iterator[str]:
    """Times the paper's medium size: 5 lines of up to 8 stations, in a picture 1000 pixels wide."""
    generator, networks = random.Random(0), [random_network(seed) for seed in range(maps)]
    reads_ms: list[float] = []
    questions_ms: list[float] = []
    for network in networks:
        picture = draw_network(network)
        with timed(reads_ms):
            reasoner = Reasoner(world=world_of(require_diagram(picture)))
        for question in _QUESTIONS * (rounds + 1):
            text = question.format(*generator.sample(list(network.places), 3))
            with timed(questions_ms):
                reasoner.ask(text)
    stations = median_low(len(network.places) for network in networks)
    # The first map loads the text recogniser, and the first round the grammar and the solver.
    usual_sec, first_sec = median(reads_ms) / 1000, reads_ms[0] / 1000
    yield f"A map of {stations} stations is read in {usual_sec:.2f} s, and the first in {first_sec:.2f} s"
    yield f"A route question: {latency(questions_ms[len(_QUESTIONS) :])}"
