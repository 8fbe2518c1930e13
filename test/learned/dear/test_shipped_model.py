"""The shipped model of scene edits, and what all learned models share."""

import random
import subprocess
import sys
from dataclasses import replace

import pytest

from ns_reasoner_ros.effects.state import Atom, State
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.dear.edits import apply_edit, find_edit
from ns_reasoner_ros.learned.dear.graphs import encode_graph
from ns_reasoner_ros.learned.dear.predictor import EffectModel
from ns_reasoner_ros.learned.dear.steps import Mention, Step
from ns_reasoner_ros.learned.dear.training.examples import Pair, vocabulary_of
from ns_reasoner_ros.learned.dear.training.scene_edits import KINDS, random_edit, random_scene
from ns_reasoner_ros.world.facts import Entity


def state(*entities, facts=()):
    return State({it.id: it for it in entities}, {Atom(*it): 1.0 for it in facts})


# None of these labels, and only one of the attributes, is in the training data.
YARD = state(
    Entity("a", "pallet", None, {"grade": "export", "color": "ochre"}, (1.0, 2.0, 0.0)),
    Entity("b", "pallet", None, {"grade": "scrap"}, (0.0, 0.0, 0.0)),
    Entity("c", "oil drum", "Drum 7", {"litres": 200}, (4.0, 1.0, 0.0)),
    facts=[("c", "on", "b"), ("c", "full")],
)


def test_generated_edits_are_predicted_from_their_text(predict):
    chance = random.Random("test")
    for kind in KINDS * 25:
        text, pair = random_edit(chance, random_scene(chance), kind)
        after, _ = predict(pair.before, text)
        assert after.entities.keys() == pair.after.entities.keys(), text
        for key, true in pair.after.entities.items():
            assert replace(after.entities[key], position=true.position) == true, text
            assert after.entities[key].position == pytest.approx(true.position, abs=0.5), text


def test_weights_of_version_1_still_work(released_weights, predict):
    after, _ = predict(YARD, "Remove the scrap pallet.", released_weights)
    assert after.entities.keys() == {"a", "c"}


def test_a_worlds_own_words_need_no_training(predict):
    after, _ = predict(YARD, "Remove the scrap pallet.")
    assert after == state(YARD.entities["a"], YARD.entities["c"], facts=[("c", "full")])
    after, _ = predict(YARD, "please paint drum 7 ochre")
    assert after.entities["c"].attributes == {"litres": 200, "color": "ochre"}
    after, _ = predict(YARD, "Put the full drum behind the export pallet")
    assert after.entities["c"].position == pytest.approx((2, 2, 0), abs=0.3)


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        ("remove the pallet", "ambiguous", "2 pallets"),
        ("remove the forklift", "impossible", "no forklift"),
        ("do not remove the drum", "not_understood", "cannot place"),
        ("paint the drum quickly", "not_understood", '"quickly"'),
        ("move the drum away from the scrap pallet", "not_understood", '"away"'),
        ("remove the " + "very " * 40 + "full drum", "not_understood", '"very"'),
    ],
)
def test_it_abstains_and_says_why(predict, text, status, reason):
    _, prediction = predict(YARD, text)
    assert prediction.status.value == status
    assert reason in prediction.reason


def test_offsets_are_not_used_in_another_frame(predict):
    _, prediction = predict(replace(YARD, frame_id="map"), "move the drum left of the scrap pallet")
    assert "another frame" in prediction.reason


def test_a_crowd_stands_by_but_cannot_all_be_named(predict):
    crowd = state(*YARD.entities.values(), *(Entity(f"n{number}", "nut") for number in range(100)))
    assert predict(crowd, "remove the drum")[0].entities.keys() == crowd.entities.keys() - {"c"}
    assert "may involve 31 things" in predict(crowd, "remove all nuts")[1].reason


def test_an_edit_rebuilds_the_state_that_it_was_found_from():
    a, _, c = YARD.entities.values()
    later = state(
        a,
        replace(c, position=(1.0, 2.0, 0.5)),
        Entity("new1", "puddle"),
        facts=[("c", "on", "a"), ("c", "empty"), ("new1", "near", "c")],
    )
    step = Step("tip {thing} onto {thing}", (Mention(frozenset("c")), Mention(frozenset("a"))))
    vocabulary = vocabulary_of([Pair(YARD, step, later)])
    graph = encode_graph(YARD, step, vocabulary)
    assert apply_edit(graph, YARD, step, find_edit(graph, YARD, step, later, vocabulary), vocabulary) == later


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(ReasonerError, match="There is no model of effects in"):
        EffectModel(tmp_path)


def test_running_needs_no_torch():
    program = """
import sys
from ns_reasoner_ros import Reasoner
print(len(Reasoner({"effects.learned_only": True}).predict("add a cup").added), "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["1", "False"]
