from pathlib import Path

import pytest

from ns_reasoner_ros import Reasoner
from ns_reasoner_ros.world.file import load_world


@pytest.fixture(scope="session")
def kitchen():
    return load_world(Path(__file__).parent / "kitchen.json")


@pytest.fixture(scope="session")
def ask(kitchen):
    return lambda text, **options: Reasoner({"parser.enabled": False}, world=kitchen).ask(text, **options)
