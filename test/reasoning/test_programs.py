from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ns_reasoner_ros.reasoning.answer import Question, Status
from ns_reasoner_ros.reasoning.program import ProgramError, call, read_program
from ns_reasoner_ros.reasoning.registry import OPERATIONS, check_types
from ns_reasoner_ros.reasoning.values import Events, Number, Things, Truth, Words
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.coverage import Camera, Coverage
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, Sighting, Span
from ns_reasoner_ros.world.file import load_world
from ns_reasoner_ros.world.world import World

RESPONDER = Responder(Settings())

ROOT = Path(__file__).parents[2]
TYPES = (Things, Events, Truth, Number, Words)
WORDS = [
    "cup",
    "box",
    "thing",
    "person",
    "tool",
    "take",
    "open",
    "hold",
    "do",
    "use",
    "color",
    "size",
    "red",
    "with",
    "on",
    "from",
    "near",
    "place",
    "lunch",
]
ODD = World.of(
    [Entity("p", "person"), Entity("c", "cup", confidence=0.5), Entity("d", "cup", attributes={"size": 2.5})],
    [
        Fact("timeless", FactKind.ACTION, "p", "take", "c", {"with": ("gone",)}),
        Fact("instant", FactKind.ACTION, "p", "take", "d", start=2, end=2, confidence=0.5),
        Fact("endless", FactKind.RELATION, "p", "holding", "d", start=2),
        Fact("startless", FactKind.STATE, "c", "open", end=3),
        Fact("dangling", FactKind.ACTION, "gone", "open", "gone", start=1, end=2),
    ],
    coverage=Coverage((Span(0, 5),), {"camera": Camera("run", 5, (Span(0, 5),))}),
    sightings=[Sighting("c", 1, "camera", (0, 0, 0.5, 0.5))],
)
WORLDS = (load_world(ROOT / "test/language/kitchen.json"), ODD, World(), World.of([]))


def random_program(generator, result, depth):
    def argument(wanted):
        if wanted in TYPES:
            return random_program(generator, wanted, depth - 1)
        return generator.choice(get_args(wanted) or (WORDS if wanted is str else [-1, 0, 1, 2, 50]))

    if depth <= 0 and result is Things:
        return generator.choice([call("anything"), *(call("things", noun) for noun in WORDS[:4])])
    simplest = {Events: "events", Truth: "exists", Number: "count", Words: "verbs"}
    fitting = [name for name, entry in OPERATIONS.items() if entry.result is result]
    op = generator.choice(fitting) if depth > 0 else simplest[result]
    if op in ("events", "ongoing"):
        return call(op, generator.choice(WORDS[5:10]), argument(Things), argument(Things))
    return call(op, *(argument(parameter.annotation) for parameter in OPERATIONS[op].parameters))


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.randoms(use_true_random=True), st.sampled_from(TYPES), st.sampled_from(WORLDS), st.integers(1, 3))
def test_a_well_typed_program_reads_back_and_runs_on_any_world(generator, result, world, depth):
    program = random_program(generator, result, depth)
    assert read_program(program.text) == program
    assert check_types(program) is result
    answer = RESPONDER.answer(world, Question(program.text))
    assert answer.status is not Status.NOT_UNDERSTOOD or len(program.text) > 1000
    assert 0 <= answer.confidence <= 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('cuont(things("cup"))', "no operation cuont. Did you mean count?"),
        ('times(things("cup"))', "times needs Events as events, not Things"),
        ("count()", r"count takes \(things\), not 0"),
        ('extreme(things("cup"), "best")', "needs one of left, right"),
        ("nth(changes(), 1.5)", "needs int as n"),
        ("negate(since(3, exists(anything())))", "must be outermost"),
        ("since(3)", "takes a program as its last argument"),
        ('things("")', "needs a word"),
        ('things("cup"', "cannot be read"),
        ('things(open("x").read())', "Column 8 of the program is not a call"),
        ("number(1e999)", "Column 8"),
        ("negate(" * 40 + "now()" + ")" * 40, "nested over 40 deep"),
        ("a(" * 300 + ")" * 300, "nested over 40 deep"),
    ],
)
def test_a_faulty_program_is_refused_before_it_runs(text, message):
    with pytest.raises(ProgramError, match=message):
        check_types(read_program(text))


def test_a_shared_sub_program_runs_once():
    cups = 'count(things("cup"))'
    trace = RESPONDER.answer(WORLDS[0], Question(f"equal({cups}, {cups})")).trace
    assert [step.result for step in trace] == ["cup1, cup2", "2", "yes"]
