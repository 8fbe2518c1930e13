"""`train calibration`, on stored worlds whose camera errs in a known way."""

import json
import subprocess
import sys

import pytest

from ns_reasoner_ros.evaluation.calibration.regression import UNFITTED, Example, fit
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Weighing
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, LookedFor, Span, Update
from ns_reasoner_ros.world.file import save_world
from ns_reasoner_ros.world.world import World

QUESTION = "Did the person take the cup?"


def world_with_a_take(score):
    world, sought = World(time_origin=0.0), LookedFor(frozenset({"person", "cup"}), frozenset({"take"}))
    take = Fact("f", FactKind.ACTION, "p", "take", "c", start=2.0, end=3.0, confidence=score)
    world.apply(
        Update("cam", "", 9, Span(0, 9), sought, (Entity("p", "person"), Entity("c", "cup")), (take,))
    )
    return world


def train(*args):
    command = [sys.executable, "-m", "ns_reasoner_ros", "train", "calibration", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_site_whose_middling_takes_are_false_stops_answering_from_them(tmp_path):
    cases = []
    for number in range(24):
        is_true = number % 2 == 0
        save_world(world_with_a_take((0.97 if is_true else 0.7) - number / 1000), tmp_path / f"{number}.json")
        cases.append({"id": number, "source": f"{number}.json", "question": QUESTION, "answer": is_true})
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    result = train(tmp_path / "cases.jsonl", "-o", tmp_path / "site")
    assert result.returncode == 0, result.stderr
    assert "50.0% (12 of 24) right, 0.0% (0 of 24) wrong" in result.stdout
    assert "Brier score" in result.stdout

    site = {"answers.calibration": str(tmp_path / "site")}
    assert Reasoner(world=world_with_a_take(0.7)).ask(QUESTION).answer == "yes"
    assert Reasoner(site, world=world_with_a_take(0.7)).ask(QUESTION).status.value == "unknown"
    assert Reasoner(site, world=world_with_a_take(0.97)).ask(QUESTION).answer == "yes"
    assert "--force" in train(tmp_path / "cases.jsonl", "-o", tmp_path / "site").stderr


def test_cases_with_no_answers_are_refused(tmp_path):
    (tmp_path / "cases.jsonl").write_text(json.dumps({"id": 1, "source": "a.json", "question": QUESTION}))
    result = train(tmp_path / "cases.jsonl", "-o", tmp_path / "site")
    assert result.returncode == 1
    assert 'has an "answer"' in " ".join(result.stderr.split())
    assert not (tmp_path / "site").exists()


def test_a_fit_finds_the_rate_and_keeps_the_sense_of_a_sign():
    def examples(signs, hits, total):
        return [Example(n, Weighing("missed", signs, 0.5), n < hits, 1.0) for n in range(total)]

    fitted = fit(examples({"bias": 1}, 40, 200) + examples({"bias": 1, "touched": 1}, 0, 5), UNFITTED)
    assert fitted.probability("missed", {"bias": 1}) == pytest.approx(0.2, abs=0.01)
    assert fitted.weights["missed"]["touched"] == 0
    assert fitted.weights["seen"] == UNFITTED.weights["seen"]
