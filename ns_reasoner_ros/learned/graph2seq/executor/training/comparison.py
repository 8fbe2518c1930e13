"""Scores the graph executor beside the exact one, as wrong attributes and missed objects rise."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from ns_reasoner_ros.evaluation.cases import Case, load_cases
from ns_reasoner_ros.learned.graph2seq.executor.training.scenes import Faults, scene_questions
from ns_reasoner_ros.learned.training import Progress
from ns_reasoner_ros.learned.training.scoring import Labelled, responder_with, score_lines, with_worlds
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.world import World

TEST_SCENE_CASES = 600

_FAULTS = (Faults(), Faults(0.05), Faults(0.1), Faults(0.2), Faults(0, 0.1), Faults(0, 0.2), Faults(0.1, 0.1))
_MODES = {"exact": "never", "graph": "always", "fallback": "fallback"}


def compare(cases: Path | None, model: str, progress: Progress) -> Iterator[str]:
    """Each mode's score at each rate of faults, on the cases or else on generated ones."""
    settings = Settings()
    if cases:
        labelled = with_worlds(load_cases(cases), cases.parent, settings, progress)
    else:
        labelled = generated_scene_cases(TEST_SCENE_CASES)
    responders = {
        name: responder_with(settings, graph_executor=mode, executor_model=model)
        for name, mode in _MODES.items()
    }
    for faults in _FAULTS:
        yield f"{faults.wrong_value:.0%} of values wrong, {faults.missed:.0%} of objects missed"
        yield from score_lines(responders, with_faults(labelled, faults))


def generated_scene_cases(count: int) -> Labelled:
    """Cases whose questions are programs that no training has seen."""
    labelled = []
    for place, asked in enumerate(islice(scene_questions("test"), count)):
        case = Case(id=place, source="generated", question=asked.program.text, answer=asked.answer)
        labelled.append((case, World.of(asked.things)))
    return labelled


def with_faults(labelled: Labelled, faults: Faults) -> Labelled:
    """The cases with only the entities of each world, and the same faults at every call."""
    chance = Random("faults")
    return [(case, World.of(faults.seen(world.snapshot().entities(), chance))) for case, world in labelled]
