import json

import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.facts import (
    Appearance,
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Sighting,
    Span,
    Update,
    Viewpoint,
)
from ns_reasoner_ros.world.file import load_world, save_world, world_from_json
from ns_reasoner_ros.world.telling import Telling
from ns_reasoner_ros.world.world import World

MINIMAL = {"format": "ns-world/1", "entities": [{"id": "p", "label": "person"}]}


def test_a_round_trip_loses_nothing(tmp_path):
    vector = np.random.default_rng(0).normal(size=16).astype(np.float32)
    cup = Entity("c", "cup", "Séan's", {"color": "red", "full": True, "ml": 2}, (1, 2, 3), 0.7, {"jar": 0.4})
    world = World()
    world.apply(
        Update(
            "front",
            "run",
            12.0,
            Span(10.0, 12.0),
            LookedFor(frozenset({"cup"}), frozenset({"take"}), frozenset({"color"})),
            (Entity("p", "person"), cup),
            (
                Fact("a", FactKind.RELATION, "p", "holding", "c", start=11.0, source="camera"),
                Fact("b", FactKind.ACTION, "p", "take", "c", {"from": ("p",)}, 10.5, 11.0, 0.25),
                Fact("s", FactKind.STATE, "c", "open"),
            ),
            sightings=(Sighting("c", 11.0, "front", (0.1, 0.2, 0.3, 0.4)),),
            appearances=(Appearance("p", 11.0, "model", vector),),
            viewpoint=Viewpoint("front", 12.0, (0.1, 0.0)),
        )
    )
    world.tell(Telling(marks={"lunch": 11.0}), 12.0)
    save_world(world, tmp_path / "world.json")
    saved, loaded = world.snapshot(), load_world(tmp_path / "world.json").snapshot()
    assert loaded.entities() == saved.entities()
    assert loaded.facts_with_cameras() == saved.facts_with_cameras()
    for part in ("coverage", "sightings", "viewpoints", "marks", "time_origin"):
        assert getattr(loaded, part) == getattr(saved, part)
    assert np.array_equal(loaded.appearances["p"][0].vector, vector)
    assert [path.name for path in tmp_path.iterdir()] == ["world.json"]


def test_an_unwatched_world_does_not_become_a_complete_description(tmp_path):
    save_world(World(), tmp_path / "world.json")
    assert load_world(tmp_path / "world.json").snapshot().coverage.observed == ()


def test_a_file_from_windows_loads(tmp_path):
    path = tmp_path / "world.json"
    path.write_bytes(json.dumps(MINIMAL, indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_world(path).snapshot().entities() == [Entity("p", "person")]


def test_stray_spaces_and_separate_accents_make_no_difference():
    entity = {"id": "p", "label": " person", "name": "Se\u0301an ", "attributes": {"hat ": " red", "age": 1}}
    action = {"subject": "p", "verb": "go ", "roles": {"to ": ["p"]}}
    snapshot = world_from_json(json.dumps(MINIMAL | {"entities": [entity], "actions": [action]})).snapshot()
    assert snapshot.entities() == [Entity("p", "person", "Séan", {"hat": "red", "age": 1})]
    assert [(fact.predicate, *fact.roles) for fact in snapshot.facts()] == [("go", "to")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "ns-world/2", "novelty": 1}, "format: .*upgrade"),
        ({"entities": [{"id": "p"}]}, "entities.0.label: Field required"),
        ({"entities": MINIMAL["entities"] * 2}, 'entities.1.id: "p" is used twice'),
        (
            {"actions": [{"subject": "p", "verb": "take", "object": "x"}]},
            'actions.0.object: no entity .* "x"',
        ),
        ({"actions": [{"subject": "p", "verb": "go", "roles": {"to": ["x"]}}]}, "actions.0.roles.to"),
        ({"actions": [{"subject": "p", "verb": "go", "start": 2, "end": 1}]}, "actions.0: its end .* before"),
        ({"actions": [{"subject": "p", "verb": "go", "start": float("nan")}]}, "actions.0.start: .*finite"),
        ({"states": [{"subject": "p", "state": "open", "kind": "state"}]}, "states.0.kind: there is no such"),
        ({"observed": [[3, 1]]}, "observed.0: its end"),
        ({"action": []}, "action: there is no such name"),
    ],
)
def test_a_mistake_is_named(tmp_path, change, message):
    path = tmp_path / "world.json"
    path.write_text(json.dumps(MINIMAL | change))
    with pytest.raises(ReasonerError, match=message):
        load_world(path)


@pytest.mark.parametrize("content", [b"", b'{"format": "ns-wo', b"\xff\xfe\x00", b"[]", b"[" * 100_000])
def test_other_content_is_refused_in_one_line(tmp_path, content):
    (tmp_path / "world.json").write_bytes(content)
    with pytest.raises(ReasonerError, match=r"^[^\n]*world\.json[^\n]*$"):
        load_world(tmp_path / "world.json")


def test_unusable_paths_are_named(tmp_path):
    with pytest.raises(ReasonerError, match="Cannot read"):
        load_world(tmp_path / "absent.json")
    with pytest.raises(ReasonerError, match="Cannot write"):
        save_world(World(), tmp_path / "absent" / "world.json")
