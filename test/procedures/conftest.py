import json

import pytest

from ns_reasoner_ros import Entity, Fact, FactKind, Reasoner
from ns_reasoner_ros.world.file import world_from_json, world_to_json
from ns_reasoner_ros.world.world import World

LABELS = ["box", "cup", "book", "lamp", "knife", "drawer", "shelf", "screw", "bottle", "button"]


def after(deeds, *, states=(), observed=None):
    """One every 10 s: "verb thing", then optionally " on shelf", " @seconds" and " ?confidence"."""
    facts = []
    for number, deed in enumerate(deeds.split(", ") if isinstance(deeds, str) else deeds):
        deed, _, confidence = deed.partition(" ?")
        deed, _, time = deed.partition(" @")
        words, roles = deed.split(), {}
        if len(words) > 3:
            *words, role, place = words
            roles = {role: (place,)}
        start = float(time or 10 * (number + 1))
        verb, thing = " ".join(words[:-1]), words[-1]
        facts.append(
            Fact(
                f"f{number}",
                FactKind.ACTION,
                "ana",
                verb,
                thing,
                roles,
                start,
                start + 2,
                float(confidence or 1),
            )
        )
    for number, (thing, state, start, end) in enumerate(states):
        facts.append(Fact(f"s{number}", FactKind.STATE, thing, state, start=start, end=end))
    entities = [Entity("ana", "person", "Ana"), *(Entity(label, label) for label in LABELS)]
    world = World.of(entities, facts)
    if observed:
        world = world_from_json(json.dumps(json.loads(world_to_json(world)) | {"observed": observed}))
    return Reasoner(world=world)


@pytest.fixture(name="after", scope="session")
def after_fixture():
    return after
