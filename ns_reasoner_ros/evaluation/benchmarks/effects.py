"""How long a simulated step and a plan take."""

import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ns_reasoner_ros.effects.results import Action, Plan, Prediction, Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World

_COLORS = ("red", "green", "blue", "yellow", "purple", "cyan", "gray", "brown", "black", "white")
_LABELS = ("cup", "bottle", "book", "plate", "bowl", "ball", "jar", "phone", "apple", "spoon")

SIX_STEP_GOAL = "the red cup and the red book are in the box and the box is closed"


@dataclass(frozen=True, slots=True)
class EffectTimings:
    """Medians. A step is timed from the World to the Prediction, among 100 objects."""

    typed_step_ms: float
    english_step_ms: float
    plan_ms: float
    """Of six steps among ten objects, from the English goal to the checked steps."""
    first_plan_ms: float
    """The same, with the loading of unified-planning if this process had not planned before."""


def tabletop(objects: int, seed: int = 0) -> World:
    """A table, a closed box, and on the table things that a colour and a label tell apart."""
    chance = random.Random(seed)
    entities = [Entity("table", "table"), Entity("box", "box")]
    for number in range(objects - len(entities)):
        label, color = _LABELS[number % len(_LABELS)], _COLORS[number // len(_LABELS) % len(_COLORS)]
        position = (chance.uniform(0, 2), chance.uniform(-1, 1), 0.8)
        entities.append(Entity(f"{label}{number}", label, None, {"color": color}, position))
    facts = [Fact(f"{it.id} on", FactKind.RELATION, it.id, "on", "table") for it in entities[1:]]
    return World.of(entities, [*facts, Fact("closed", FactKind.STATE, "box", "closed")])


def _ms(work: Callable[[], Prediction | Plan], clock: Callable[[], float], steps: int = 1) -> float:
    began = clock()
    result = work()
    taken = 1000 * (clock() - began)
    if result.status is not Verdict.OK or len(result.steps) != steps:
        raise ReasonerError(f"The benchmark got {len(result.steps)} steps, not {steps}. {result.reason}")
    return taken


def time_effects(
    *, repeats: int = 200, plans: int = 9, clock: Callable[[], float] = time.perf_counter
) -> EffectTimings:
    crowded, small = Reasoner(world=tabletop(100)), Reasoner(world=tabletop(10))
    things = crowded.world.snapshot().entities()[2:]
    typed, english = [], []
    for number in range(repeats):
        thing = things[number % len(things)]
        words = f"the {thing.attributes['color']} {thing.label}"
        edit = Action("change", (thing.id,), values={"color": "pink"})
        action, text = (
            (Action("take", (thing.id,)), f"take {words}"),
            (Action("remove", (thing.id,)), f"remove {words}"),
            (edit, f"paint {words} pink"),
        )[number % 3]
        typed.append(_ms(partial(crowded.predict, [action]), clock))
        english.append(_ms(partial(crowded.predict, text), clock))
    first, *others = (_ms(partial(small.plan, SIX_STEP_GOAL), clock, steps=6) for _ in range(plans + 1))
    return EffectTimings(
        statistics.median(typed), statistics.median(english), statistics.median(others), first
    )
