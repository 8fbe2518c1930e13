"""How long a simulated step and a plan take."""

import random
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from ns_reasoner_ros.effects.results import Action, Plan, Prediction, Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.measuring import timed
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World

_COLORS = ("red", "green", "blue", "yellow", "purple", "cyan", "gray", "brown", "black", "white")
_LABELS = ("cup", "bottle", "book", "plate", "bowl", "ball", "jar", "phone", "apple", "spoon")
_SIX_STEP_GOAL = "the red cup and the red book are in the box and the box is closed"


class _Timings(NamedTuple):
    typed_step_ms: float
    english_step_ms: float
    plan_ms: float
    first_plan_ms: float


def measure() -> Iterator[str]:
    """A step from the World to the Prediction, and a plan from the English goal to the checked steps."""
    typed, english, plan, first_plan = time_effects()
    yield f"A step among 100 objects: {typed:.2f} ms typed, {english:.2f} ms from English"
    yield f"A plan of 6 steps among 10 objects: {plan:.0f} ms, and {first_plan:.0f} ms for the first"


def time_effects(*, repeats: int = 200, plans: int = 9) -> _Timings:
    """The median times. The first plan is apart, since it loads unified-planning."""
    crowded, small = Reasoner(world=_tabletop(100)), Reasoner(world=_tabletop(10))
    things = crowded.world.snapshot().entities()[2:]
    typed_ms: list[float] = []
    english_ms: list[float] = []
    plans_ms: list[float] = []
    for number in range(repeats):
        thing = things[number % len(things)]
        words = f"the {thing.attributes['color']} {thing.label}"
        action, text = (
            (Action("take", (thing.id,)), f"take {words}"),
            (Action("remove", (thing.id,)), f"remove {words}"),
            (Action("change", (thing.id,), values={"color": "pink"}), f"paint {words} pink"),
        )[number % 3]
        with timed(typed_ms):
            _check(crowded.predict([action]), steps=1)
        with timed(english_ms):
            _check(crowded.predict(text), steps=1)
    for _ in range(plans + 1):
        with timed(plans_ms):
            _check(small.plan(_SIX_STEP_GOAL), steps=6)
    return _Timings(median(typed_ms), median(english_ms), median(plans_ms[1:]), plans_ms[0])


def _tabletop(objects: int) -> World:
    """A table, a closed box, and on the table things that a colour and a label tell apart."""
    chance = random.Random(0)
    entities = [Entity("table", "table"), Entity("box", "box")]
    for number in range(objects - len(entities)):
        label, color = _LABELS[number % len(_LABELS)], _COLORS[number // len(_LABELS) % len(_COLORS)]
        position = (chance.uniform(0, 2), chance.uniform(-1, 1), 0.8)
        entities.append(Entity(f"{label}{number}", label, None, {"color": color}, position))
    facts = [Fact(f"{thing.id} on", FactKind.RELATION, thing.id, "on", "table") for thing in entities[1:]]
    return World.of(entities, [*facts, Fact("closed", FactKind.STATE, "box", "closed")])


def _check(result: Prediction | Plan, steps: int) -> None:
    if result.status is not Verdict.OK or len(result.steps) != steps:
        raise ReasonerError(f"The benchmark got {len(result.steps)} steps, not {steps}. {result.reason}")
