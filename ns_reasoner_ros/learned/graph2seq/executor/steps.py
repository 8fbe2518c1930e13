"""A program and a scene as the network reads them.

The network sees no words: the lexicon compares a step's word with each node and edge. So one network
serves every vocabulary.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.estimate import NO, YES
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.operations.attributes import values_of
from ns_reasoner_ros.reasoning.operations.space import relate
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.reasoning.values import LIKELY, Floats, Things

MAX_NODES = 16

SELECTING = ("things", "having", "the", "relate", "same", "both", "either", "without")
_DECIDING = ("exists", "same_words", "equal", "more", "less")
OPS = (*SELECTING, "attribute", "count", *_DECIDING)
NODE_WIDTH, EDGE_WIDTH = 3, 2

# A step's scores are for no and yes, a value that no node has, each count, and each node.
TRUTHS, ABSENT = slice(0, 2), 2
COUNTS = slice(3, 4 + MAX_NODES)
NODES = slice(COUNTS.stop, COUNTS.stop + MAX_NODES)

_PASSING = ("present", "presumed")


@dataclass(frozen=True)
class GraphStep:
    """One operation of a program, as the layer's inputs."""

    program: Program
    op: int
    inputs: tuple[int, ...]
    """The places of the earlier steps that it works on."""
    height: int
    """How many steps must run one after another before it."""
    nodes: Array
    """(nodes, NODE_WIDTH): 1, how surely each is real, and how well it fits the step's word."""
    edges: Array
    """(nodes, nodes, EDGE_WIDTH): whether the step's relation holds, and whether the two are one."""


@dataclass(frozen=True)
class SceneProgram:
    """A program's steps on one scene, and the answers that it can give."""

    numbers: list[int]
    """Of the entities that are the nodes."""
    steps: list[GraphStep]
    slots: dict[str, list[int]]
    """Each possible answer, with the places of the last step's scores that vote for it."""


def scene_program(executor: Executor, program: Program) -> SceneProgram | None:
    """A program as the network reads it. None if it lacks an operation, or the scene is too big."""
    ops = {step.op for step in program.walk()}
    if program.op in (*SELECTING, *_PASSING) or not ops <= {*OPS, *_PASSING} or not _is_plain(program):
        return None
    context, at_end = executor.context, "present" in ops
    there = np.minimum(context.real, context.presence(at_end=True) if at_end else context.ever_there)
    numbers = np.flatnonzero(there >= LIKELY).tolist()
    if not 0 < len(numbers) <= MAX_NODES:
        return None
    scene = _Scene(executor, Things(there * (there >= LIKELY), at_end=at_end), numbers)
    scene.add(program)
    return SceneProgram(numbers, scene.steps, dict(scene.slots(program)))


def _is_plain(program: Program) -> bool:
    """Whether it is about one time throughout, and compares words only by one attribute."""
    steps = list(program.walk())
    finds = sum(step.op == "things" for step in steps)
    presents = [step for step in steps if step.op == "present"]
    is_all_present = len(presents) == finds and all(step.child().op == "things" for step in presents)
    has_one_key = program.op != "same_words" or program.child(0).args[1] == program.child(1).args[1]
    return (not presents or is_all_present) and has_one_key


class _Scene:
    def __init__(self, executor: Executor, everything: Things, numbers: list[int]) -> None:
        self.steps: list[GraphStep] = []
        self._executor, self._context = executor, executor.context
        self._everything, self._numbers = everything, numbers

    def add(self, program: Program) -> int:
        """Adds its steps, innermost first, and gives the place of the last."""
        if program.op in _PASSING:
            return self.add(program.child())
        self._context.budget.check()
        inputs = tuple(self.add(arg) for arg in program.args if isinstance(arg, Program))
        count, real = len(self._numbers), self._everything.p[self._numbers]
        nodes = np.stack([np.ones(count), real, self._fits(program)[self._numbers]], -1).astype(np.float32)
        edges = np.stack([self._links(program), np.eye(count)], -1).astype(np.float32)
        height = max((self.steps[place].height + 1 for place in inputs), default=0)
        self.steps.append(GraphStep(program, OPS.index(program.op), inputs, height, nodes, edges))
        return len(self.steps) - 1

    def slots(self, program: Program) -> Iterator[tuple[str, list[int]]]:
        if program.op == "count":
            yield from ((str(place - COUNTS.start), [place]) for place in range(COUNTS.start, COUNTS.stop))
        elif program.op == "attribute":
            values = self._values(str(program.args[1]))
            for value in filter(None, dict.fromkeys(values)):
                yield value, [NODES.start + place for place, own in enumerate(values) if own == value]
            yield "", [ABSENT, *(NODES.start + place for place, own in enumerate(values) if not own)]
        else:
            yield from ((NO, [TRUTHS.start]), (YES, [TRUTHS.start + 1]))

    def _fits(self, program: Program) -> Floats:
        if program.op == "things":
            found = self._executor.evaluate(program)
            assert isinstance(found, Things)
            return found.p
        if program.op == "having":
            return self._context.members(self._context.glossary.values(*map(str, program.args[1:])))
        return self._context.nothing()

    def _links(self, program: Program) -> Floats:
        everything, count = self._everything, len(self._numbers)
        if program.op == "relate":
            anchors = (everything.only([number]) for number in self._numbers)
            found = [relate(self._context, everything, str(program.args[1]), anchor).p for anchor in anchors]
            return np.array(found)[:, self._numbers].T
        if program.op in ("same", "same_words"):
            keyed = program if program.op == "same" else program.child()
            values = np.array(self._values(str(keyed.args[1])))
            return np.asarray((values[:, None] == values) & (values != ""), np.float64)
        return np.zeros((count, count))

    def _values(self, key: str) -> list[str]:
        values = values_of(self._context, self._everything, key)
        return [values.get(number, "") for number in self._numbers]


def scores_of(slots: dict[str, list[int]], scores: Array) -> Array:
    """Each possible answer's score, pooled from the places that vote for it."""
    return np.array([np.logaddexp.reduce(scores[places]) for places in slots.values()], np.float32)
