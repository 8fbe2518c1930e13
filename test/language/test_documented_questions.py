import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = [
    example
    for page in ("guide/2-asking.md", "reference/questions.md", "reference/programs.md")
    for example in re.findall(
        r"^\| `?([^|]+?[?)])`? \| `([^`|]+)` \|$", (DOCS / page).read_text(), re.MULTILINE
    )
]


def test_the_examples_were_found():
    assert len(EXAMPLES) > 80


@pytest.mark.parametrize(("text", "expected"), EXAMPLES)
def test_example(ask, text, expected):
    answer = ask(text)
    assert (answer.answer or answer.status.value) == expected
