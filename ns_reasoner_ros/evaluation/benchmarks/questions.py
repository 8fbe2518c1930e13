"""How long a question takes, from its text to its answer, on a large memory."""

import random
import time
from collections.abc import Iterator

from ns_reasoner_ros.evaluation.benchmarks.measuring import Clock, check_answered, latency, timed
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.coverage import Camera, Coverage, Search
from ns_reasoner_ros.world.facts import PERSON, PRESENT, Entity, Fact, FactKind, LookedFor, Span, Update
from ns_reasoner_ros.world.world import World

_NOUNS = (
    *("cup", "bottle", "jar", "can", "box", "book", "laptop", "phone", "bag", "towel", "blanket", "pillow"),
    *("shoe", "sandwich", "plate", "bowl", "spoon", "knife", "key", "pen", "remote", "apple", "hammer"),
)
_SURFACES = ("table", "shelf", "counter", "desk")
_COLORS = ("red", "green", "blue", "white", "black")
_USES = ("open", "close", "drink", "eat", "carry")
_SOUGHT = LookedFor(
    frozenset({PERSON, *_NOUNS, *_SURFACES}),
    frozenset({"take", "put down", "walk", "sit down", "holding", "on", *_USES}),
    frozenset({"color"}),
)
_CAMERA, _RUN = "camera", "benchmark"
_THINGS, _PEOPLE = 500, 5
_EPISODE_SEC = 20.0

QUESTIONS = (
    "Did the person take the {a}?",
    "Did the person take the {a} before opening the {b}?",
    "Did anyone put down the {a} after picking it up?",
    "Did the person take the {a} before or after opening the {b}?",
    "Did the person hold a {a} while walking?",
    "Was the red {a} opened in the last five minutes?",
    "How many times did the person pick up the {a}?",
    "How many red things are there?",
    "Is there a blue {a} on the table?",
    "What is the person holding?",
    "What did the person take first?",
    "What did they take right after closing the {a}?",
    "What happened in the last two minutes?",
    "Who had the {a} last?",
    "When did the person last put down the {a}?",
    "How long did the person hold the {a}?",
    "Where was the green {a} last seen?",
    "What color is the thing that they took last?",
    "Where did they put the {a} last?",
    "What is the leftmost thing?",
)


def measure(facts: int = 100_000, *, rounds: int = 20, clock: Clock = time.perf_counter) -> Iterator[str]:
    """Asks each of `QUESTIONS` `rounds` times, of a World of `facts` facts and of one ten times as large."""
    for size in (facts, 10 * facts):
        generator, responder = random.Random(0), Responder(Settings())
        world, now = _busy_household(size, generator)
        responder.answer(world, Question(QUESTIONS[-1]))
        times_ms: list[float] = []
        for template in QUESTIONS * rounds:
            # An update comes first, as on a live robot, so that no question finds a snapshot ready.
            now += 0.2
            held = Fact("held", FactKind.RELATION, "person0", "holding", "thing0", start=now - 1)
            world.apply(Update(_CAMERA, _RUN, now, Span(0, now), _SOUGHT, facts=(held,)))
            text = template.format(a=generator.choice(_NOUNS), b=generator.choice(_NOUNS))
            with timed(times_ms, clock):
                answer = responder.answer(world, Question(text, now=now))
            check_answered(text, answer)
        yield f"{len(times_ms)} questions on {size:,} facts: {latency(times_ms)}"


def _busy_household(size: int, generator: random.Random) -> tuple[World, float]:
    """People take things, use them, walk and put them down, over and over."""

    def thing(entity_id: str, label: str) -> Entity:
        position = (generator.uniform(0, 5), generator.uniform(-3, 3), 0.8)
        return Entity(entity_id, label, attributes={"color": generator.choice(_COLORS)}, position=position)

    people = [Entity(f"person{n}", PERSON) for n in range(_PEOPLE)]
    things = [thing(f"thing{n}", _NOUNS[n % len(_NOUNS)]) for n in range(_THINGS)]
    entities = [*people, *things, *(thing(label, label) for label in _SURFACES)]
    facts = [
        Fact(f"present {entity.id}", FactKind.STATE, entity.id, PRESENT, start=0.0) for entity in entities
    ]
    now = 0.0
    while len(facts) < size:
        who, what = generator.choice(people).id, generator.choice(things).id
        where = generator.choice(_SURFACES)
        for kind, subject, predicate, obj, roles, start, end in (
            (FactKind.ACTION, who, "take", what, {}, 0, 1),
            (FactKind.RELATION, who, "holding", what, {}, 1, 12),
            (FactKind.ACTION, who, generator.choice(_USES), what, {}, 2, 5),
            (FactKind.ACTION, who, "walk", None, {}, 6, 10),
            (FactKind.ACTION, who, "put down", what, {"on": (where,)}, 11, 12),
            (FactKind.RELATION, what, "on", where, {}, 12, 19),
        ):
            details = (obj, roles, now + start, now + end, round(generator.uniform(0.2, 1), 2))
            facts.append(Fact(str(len(facts)), kind, subject, predicate, *details))
        now += _EPISODE_SEC
    watched = (Span(0, now),)
    coverage = Coverage(watched, {_CAMERA: Camera(_RUN, now, watched)}, (Search(_SOUGHT, watched),))
    return World.of(entities, facts, coverage=coverage, time_origin=0.0), now
