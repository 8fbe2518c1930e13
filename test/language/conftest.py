from pathlib import Path

import pytest

from ns_reasoner_ros.language.asking import answer_question
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.world.file import load_world


@pytest.fixture(scope="session")
def kitchen():
    return load_world(Path(__file__).parent / "kitchen.json")


@pytest.fixture(scope="session")
def ask(kitchen):
    return lambda text, **options: answer_question(kitchen, Question(text, **options))
