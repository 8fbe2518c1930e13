"""Lists of steps, asked about in other words than they were written in."""

import pytest

from ns_reasoner_ros import Reasoner
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World

STEPS = [
    ("pick up", "hex key", {"from": "drawer"}),
    ("loosen", "screw", {"with": "hex key", "on": "pump"}),
    ("remove", "screw", {"from": "housing"}),
    ("put down", "hex key", {"on": "cart"}),
    ("pick up", "funnel", {}),
    ("pour", "coolant", {"into": "tank"}),
    ("put down", "funnel", {"on": "cart"}),
    ("hold", "filter", {"in": "left hand"}),
    ("wipe", "filter", {"with": "rag"}),
    ("pull", "hose", {"out of": "tank"}),
    ("cut", "hose", {"with": "snips"}),
    ("pick up", "relay", {"with": "left hand"}),
    ("tap", "relay", {"on": "pump"}),
    ("tap", "relay", {"on": "pump"}),
    ("brush", "housing", {"with": "grease"}),
    ("tap", "housing", {}),
]
LABELS = sorted({"person", *(word for _, obj, roles in STEPS for word in (obj, *roles.values()))})
WORLD = World.of(
    [Entity(label, label) for label in LABELS],
    [
        Fact(str(n), FactKind.ACTION, "person", verb, obj, {k: (v,) for k, v in roles.items()}, n, n + 0.9)
        for n, (verb, obj, roles) in enumerate(STEPS)
    ],
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Which hand held the filter?", "left hand"),
        ("Which object received the coolant?", "tank"),
        ("Which object was the source of the hex key?", "drawer"),
        ("What was the last thing picked up before the disassembly?", "hex key"),
        ("Which object needed wiping?", "filter"),
        ("Which object remained in the left hand?", "filter"),
        ("What was tapped twice in a row?", "relay"),
        ("Which action was performed three times?", "pick up, tap"),
        ("Which part of the pump was tapped?", "relay"),
        ("What was picked up with one hand?", "relay"),
        ("Which object was placed on the cart after the hex key was laid there?", "funnel"),
        ("Which action ended the sequence?", "tap"),
        ("What went into the tank?", "coolant"),
    ],
)
def test_other_wording(text, expected):
    answer = Reasoner(world=WORLD).ask(text)
    assert (answer.answer, answer.confidence) == (expected, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Which tool was used to loosen the pump?", "hex key"),
        ("Which object was loosened from the housing?", "screw"),
        ("Which object was wiped before the hose was pulled out?", "filter"),
        ("Which tool was picked up before the pump screw was removed?", "hex key"),
        ("What was brushed on the housing?", "grease"),
    ],
)
def test_what_a_question_takes_for_granted_is_found_loosely_and_says_so(text, expected):
    answer = Reasoner(world=WORLD).ask(text)
    assert (answer.answer, answer.confidence) == (expected, 0.75)
    assert answer.reason.startswith("Nothing fits to the letter")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Where was the funnel discarded?", "cart"),
        ("Which object was used to pour the coolant?", "funnel"),
        ("Which electrical component was picked up after the hose was cut?", "relay"),
        ("What was the first thing wiped during the gardening sequence?", "filter"),
    ],
)
def test_a_last_try_is_less_sure_still(text, expected):
    answer = Reasoner(world=WORLD).ask(text)
    assert (answer.leaning, answer.leaning_confidence) == (expected, 0.6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What did the person drop?", "nothing"),
        ("What did the person discard after pouring?", "nothing"),
        ("What was tapped three times in a row?", "nothing"),
        ("Did the person discard the funnel?", "no"),
        ("Did the person install the hex key?", "no"),
        ("Did the person slice the hose?", "unknown"),
        ("Did the person put the hex key back?", "no"),
        ("Did the person return the funnel?", "yes"),
        ("Who removed the housing?", "nobody"),
        ("Who loosened the tank screw?", "unknown"),
        ("What did the person loosen with the funnel?", "nothing"),
        ("Who rewiped the filter?", "nobody"),
        ("Did the person loosen the pump?", "no"),
        ("Did the person pour the coolant with the funnel?", "no"),
        ("Which object was put down on the drawer?", "unknown"),
        ("When did the person pick up the drawer?", "unknown"),
        ("Which hose was picked up right after the screw was removed?", "unknown"),
        ("When did the person wipe the coffee filter?", "unknown"),
        ("Which object was used to pull the hose?", "unknown"),
    ],
)
def test_loose_readings_go_no_further(text, expected):
    answer = Reasoner(world=WORLD).ask(text)
    assert (answer.answer or answer.status.value) == expected
