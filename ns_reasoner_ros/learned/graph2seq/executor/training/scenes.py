"""Random scenes and programs about them, and what a fallible scene parser would make of those scenes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from ns_reasoner_ros.learned.graph2seq.executor.steps import MAX_NODES
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.executor import Executor, window_for
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.summary import outcome_of
from ns_reasoner_ros.reasoning.values import Things
from ns_reasoner_ros.world.entity_table import spell
from ns_reasoner_ros.world.facts import AttributeValue, Entity
from ns_reasoner_ros.world.world import World

_LABELS = ("cup", "bottle", "book", "bowl")
_VALUES = {
    "size": ("small", "large"),
    "color": ("red", "green", "blue", "white", "black", "pink"),
    "material": ("metal", "plastic", "wood"),
}
_KEYS = ("type", *_VALUES)
_RELATIONS = ("left of", "right of", "behind", "in front of")
_KINDS = {"attribute": 4, "count": 3, "exists": 2, "same_words": 2, "equal": 0.7, "more": 0.5, "less": 0.5}
_BUDGET_SEC = 3600.0


@dataclass(frozen=True)
class Faults:
    """How often a scene parser errs."""

    wrong_value: float = 0.0
    """The chance that a label or an attribute is swapped for one that another thing has."""
    missed: float = 0.0

    def seen(self, things: Sequence[Entity], chance: Random) -> list[Entity]:
        def value_of(own: AttributeValue, others: Sequence[AttributeValue | None]) -> AttributeValue:
            wrong = [value for value in others if value is not None and value != own]
            return chance.choice(wrong) if chance.random() < self.wrong_value and wrong else own

        def misread(thing: Entity) -> Entity:
            label, attributes = value_of(thing.label, [other.label for other in things]), {}
            for key, own in thing.attributes.items():
                attributes[key] = value_of(own, [other.attributes.get(key) for other in things])
            return replace(thing, label=str(label), attributes=attributes)

        return [misread(thing) for thing in things if chance.random() >= self.missed]


@dataclass(frozen=True)
class SceneQuestion:
    """A program about some things, with its true answer."""

    things: list[Entity]
    program: Program
    answer: str
    truth: Executor
    """On the true scene, with each step's result."""


def executor_on(world: World, question: Question) -> Executor:
    """An exact executor on a world, with time to spare."""
    snapshot = world.snapshot()
    return Executor(snapshot, window_for(snapshot, question, AnswerSettings()), Budget(_BUDGET_SEC))


def scene_questions(seed: str, per_scene: int = 4) -> Iterator[SceneQuestion]:
    """Questions on random scenes, without end. A yes is about as common as a no."""
    chance = Random(seed)
    while True:
        generator = _QuestionGenerator(chance)
        for kind in chance.choices(list(_KINDS), list(_KINDS.values()), k=per_scene):
            unwanted = chance.choice(("yes", "no", "no")), chance.choice(("0", ""))
            with suppress(_NoneFitsError):
                for _ in range(3):
                    program = generator.question(kind)
                    answer = outcome_of(generator.truth.context, generator.truth.run(program)).text
                    if answer not in unwanted:
                        break
                yield SceneQuestion(generator.things, program, answer, generator.truth)


class _QuestionGenerator:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        labels = chance.sample(_LABELS, chance.randint(3, 4))
        count = chance.randint(3, chance.choice((10, 10, MAX_NODES)))
        self.things: list[Entity] = []
        for number in range(count):
            label = chance.choice(labels)
            attributes = {key: chance.choice(values) for key, values in _VALUES.items()}
            position = chance.uniform(-3, 3), chance.uniform(-3, 3), 0.0
            self.things.append(Entity(f"thing{number}", label, None, attributes, position))
        self.truth = executor_on(World.of(self.things), Question(""))

    def question(self, kind: str) -> Program:
        chance = self._chance
        depth, key = chance.choice((0, 1, 1, 2)), chance.choice(_KEYS)
        if kind == "attribute":
            return call(kind, self._one(depth, key), key)
        if kind == "same_words":
            things = (self._one(part_depth, key) for part_depth in (depth // 2, 0))
            return call(kind, *(call("attribute", thing, key) for thing in things))
        if kind in ("count", "exists"):
            return call(kind, self._some(depth))
        return call(kind, *(call("count", self._some(part_depth)) for part_depth in (depth // 2, 0)))

    def _some(self, depth: int) -> Program:
        chance = self._chance
        if not depth or chance.random() < 0.65:
            return self._described(chance.choice((0, 1, 1, 2, 3)), depth)
        op = chance.choice(("both", "either", "either", "without"))
        return call(op, self._some(depth - 1), self._some(chance.randint(0, depth - 1)))

    def _one(self, depth: int, unsaid: str = "") -> Program:
        """A description that only one thing fits."""
        for _ in range(12):
            program = self._described(self._chance.randint(1, 4), depth, unsaid)
            found = self.truth.evaluate(program)
            if isinstance(found, Things) and len(found.likely()) == 1:
                return call("the", program)
        raise _NoneFitsError

    def _described(self, words: int, depth: int, unsaid: str = "") -> Program:
        chance = self._chance
        like, keys = chance.choice(self.things), [key for key in chance.sample(_KEYS, words) if key != unsaid]
        program = call("present", call("things", like.label if "type" in keys else "thing"))
        for key in (key for key in keys if key in _VALUES):
            value = spell(like.attributes[key]) if chance.random() < 0.85 else chance.choice(_VALUES[key])
            program = call("having", program, key, value)
        if not depth:
            return program
        if chance.random() < 0.6:
            return call("relate", program, chance.choice(_RELATIONS), self._one(depth - 1))
        key = chance.choice([key for key in _KEYS if key != unsaid])
        return call("same", program, key, self._one(depth - 1, key))


class _NoneFitsError(Exception):
    """The scene has too many things alike for the question."""
