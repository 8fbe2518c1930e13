"""A posture word before a place is asked of a person, and passed over for a thing."""

import json

import pytest

from ns_reasoner_ros.reasoner import Reasoner

ENTITIES = [
    {"id": "ana", "label": "person", "name": "Ana"},
    {"id": "rex", "label": "toy", "name": "Rex"},
    {"id": "sofa", "label": "sofa"},
]


@pytest.mark.parametrize(
    ("told", "question", "expected"),
    [
        ("sitting on", "Is Ana sitting on the sofa?", "yes"),
        ("sitting on", "Is Ana sitting in the sofa?", "yes"),
        ("sitting on", "Is Ana on the sofa?", "yes"),
        ("sitting on", "Is Ana lying on the sofa?", "no"),
        ("sitting on", "Is anyone standing on the sofa?", "no"),
        ("sitting on", "Is the toy lying on the sofa?", "yes"),
        ("sitting on", "Is Rex lying on the sofa?", "yes"),
        ("on", "Is Ana sitting on the sofa?", "yes"),
    ],
)
def test_postures_in_a_written_world(tmp_path, told, question, expected):
    facts = [
        {"subject": "ana", "predicate": told, "object": "sofa"},
        {"subject": "rex", "predicate": "on", "object": "sofa"},
    ]
    path = tmp_path / "world.json"
    path.write_text(json.dumps({"format": "ns-world/1", "entities": ENTITIES, "relations": facts}))
    reasoner = Reasoner()
    reasoner.observe(path)
    assert reasoner.ask(question).answer == expected
