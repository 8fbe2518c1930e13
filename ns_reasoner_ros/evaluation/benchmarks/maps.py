"""How long a map takes to read and a route question to answer."""

import random
import statistics
import time
from dataclasses import dataclass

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


@dataclass(frozen=True, slots=True)
class MapTimings:
    stations: int
    """On the median map."""
    first_read_sec: float
    """With the loading of the text recogniser."""
    read_sec: float
    question_median_ms: float
    question_p99_ms: float


def time_maps(maps: int = 5, rounds: int = 5) -> MapTimings:
    """On the paper's medium size: 5 lines of up to 8 stations, in a picture 1000 pixels wide."""
    generator = random.Random(0)
    sizes, reads, asks = [], [], []
    for seed in range(maps):
        network = random_network(seed)
        picture, began = draw_network(network), time.perf_counter()
        reasoner = Reasoner(world=world_of(require_diagram(picture)))
        reads.append(time.perf_counter() - began)
        sizes.append(len(network.places))
        for number, question in enumerate(_QUESTIONS * (rounds + 1)):
            text, began = question.format(*generator.sample(list(network.places), 3)), time.perf_counter()
            reasoner.ask(text)
            # The very first round loads the grammar and the solver.
            asks += [1000 * (time.perf_counter() - began)] * (seed > 0 or number >= len(_QUESTIONS))
    p99 = statistics.quantiles(asks, n=100, method="inclusive")[-1]
    return MapTimings(
        statistics.median_low(sizes), reads[0], statistics.median(reads), statistics.median(asks), p99
    )
