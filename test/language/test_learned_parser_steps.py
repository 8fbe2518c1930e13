"""Programs as tokens, and the types that constrain them."""

from random import Random

import pytest

from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, read_model
from ns_reasoner_ros.learned.graph2seq.parser.card import ENCODER, Card
from ns_reasoner_ros.learned.graph2seq.parser.steps import (
    OPENING,
    Step,
    fits,
    program_of,
    slots_after,
    steps_of,
)
from ns_reasoner_ros.reasoning.program import read_program
from ns_reasoner_ros.reasoning.registry import check_types


@pytest.mark.parametrize(
    "text",
    [
        'count(having(present(things("cup")), "color", "red"))',
        'count(either(present(things("cup")), things("box")))',
        'in_last(2.5, happened(events("take", anyone(), things("cup"))))',
        'happened(before(events("take", anyone(), anything()), changes(), "subject"))',
        'times(role(events("lift", anyone(), anything()), "with", things("hand"), 2))',
        'times(role(changes(), "with", things("hand")))',
    ],
)
def test_a_program_comes_back_from_its_tokens(text):
    steps = steps_of(read_program(text))
    assert all(fits(token, slot) for slot, token in steps)
    assert program_of([step.token for step in steps]).text == text


def test_any_row_of_tokens_that_fit_is_a_well_typed_program():
    tokens = [
        *read_model(SHIPPED_DIR, ENCODER, Card).card.tokens,
        'name "ana"',
        'mark "lunch"',
        'state "on"',
        'word "red"',
    ]
    random, finished = Random(0), 0
    for _ in range(150):
        row, waiting = [], [OPENING]
        while waiting and len(row) < 30:
            slot = waiting.pop()
            row.append(random.choice([it for it in tokens if fits(it, slot)]))
            waiting += reversed(slots_after(Step(slot, row[-1])))
        if not waiting and (program := program_of(row)):
            check_types(program)
            finished += 1
    assert finished > 10
