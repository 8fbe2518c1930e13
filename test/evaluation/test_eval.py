import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

TAKE, OPEN = "Did the person take the cup?", "Did the person open the box?"


def read_json(name):
    return json.loads(Path(name).read_text())


@pytest.fixture
def mixed(write_world, write_cases):
    write_world("w.json", ("take", "cup", 1, 2))
    return write_cases(
        "w.json",
        (TAKE, True, {"type": "take"}),
        (TAKE, "no", {"type": "take", "window": [5, 6]}),
        (OPEN, "yes", {"type": "open"}),
        ("Why <b> & \x01?", "because", {"type": "open"}),
        (TAKE, None),
    )


def test_scores_by_type_and_writes_every_answer_with_its_id(cli, mixed):
    run = cli("eval", mixed, "--answers", "a.jsonl")
    rows = {line.split()[0]: " ".join(line.split()[1:]) for line in run.out.splitlines()}
    assert run.code == 0
    assert rows["take"].startswith("2 2 100.0%")
    assert rows["all"] == "4 2 50.0% (15.0-85.0) 1 25.0% (4.6-69.9) 1 25.0% (4.6-69.9)"
    answers = [json.loads(line) for line in Path("a.jsonl").read_text().splitlines()]
    assert [(answer["id"], answer["answer"]) for answer in answers] == list(
        enumerate(["yes", "no", "no", "", "yes"], 1)
    )


def test_worlds_need_no_image_models(mixed):
    check = "assert not {'ns_reasoner_ros.inference.backend', 'torch', 'av'} & sys.modules.keys()"
    code = f"import sys; from ns_reasoner_ros.cli.app import app; app(standalone_mode=False); {check}"
    run = subprocess.run([sys.executable, "-c", code, "eval", mixed], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_an_unreadable_source_fails_the_run_but_not_the_others(cli, write_world, write_cases):
    write_world("w.json", ("take", "cup", 1, 2))
    cases = write_cases("w.json", (TAKE, "yes", {"source": "gone.mp4"}), (TAKE, "yes"))
    run = cli("eval", cases, "--results", "r.json", "--junit", "j.xml")
    assert "gone.mp4 does not exist" in run.err
    assert "1 of 2 sources could not be read" in run.error
    assert [case["verdict"] for case in read_json("r.json")["cases"]] == ["not answered", "right"]
    assert ElementTree.parse("j.xml").getroot().get("errors") == "1"


@pytest.mark.parametrize(("percent", "error"), [(50, ""), (50.1, "under 50.1%"), (0.9, "is a percentage")])
def test_the_threshold_sets_the_exit_status(cli, mixed, percent, error):
    run = cli("eval", mixed, "--min-right", percent)
    assert run.code == bool(error)
    assert error in run.error


def test_a_threshold_cannot_pass_for_want_of_expected_answers(cli, write_cases):
    assert "nothing to check" in cli("eval", write_cases("w.json", (TAKE, None)), "--min-right", 90).error


def test_junit_is_well_formed_whatever_the_question(cli, mixed):
    cli("eval", mixed, "--junit", "j.xml")
    root = ElementTree.parse("j.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["5", "2", "0", "1"]
    assert root[0][3].get("name") == "4: Why <b> & \ufffd?"
    assert root[0][2].find("failure").get("message") == 'Expected "yes", got "no"'


def test_lists_flips_with_the_losses_first(cli, mixed, write_world):
    cli("eval", mixed, "--results", "before.json")
    write_world("w.json", ("open", "box", 1, 2))
    flips = cli("eval", mixed, "--baseline", "before.json").out.partition("baseline: 3\n")[2]
    assert [line.split("  ")[1] for line in flips.splitlines()] == [
        "1: right (yes) -> wrong (no)",
        "3: wrong (no) -> right (yes)",
        "5: unscored (yes) -> unscored (no)",
    ]
    assert "not a results file" in cli("eval", mixed, "--baseline", "w.json").error


@pytest.mark.parametrize("name", ["cases.jsonl", "w.json", "w.truth.json"])
def test_never_writes_over_an_input(cli, mixed, write_world, name):
    write_world("w.truth.json")
    before = Path(name).read_bytes()
    assert "already an input" in cli("eval", mixed, "--answers", name).error
    assert Path(name).read_bytes() == before


def test_results_repeat_exactly_and_name_the_models(cli, clip, perception, write_cases):
    cases = write_cases("clip.mp4", (TAKE, "yes"), (OPEN, "yes"))
    for name in ("fresh.json", "cached.json"):
        cli("eval", cases, "--results", name)
    assert Path("fresh.json").read_bytes() == Path("cached.json").read_bytes()
    recorded = read_json("fresh.json")["perception"]
    assert (recorded["backend"], recorded["precision"]) == ("cpu", "int8")
    assert recorded["model_hashes"] == {"net": "abc123"}


def test_a_true_world_tells_perception_from_parsing(cli, write_world, write_cases):
    write_world("w.json", ("take", "cup", 1, 2))
    scope = {"labels": ["person", "cup", "box"], "verbs": ["take", "open"]}
    write_world("w.truth.json", ("take", "cup", 1, 2), ("open", "box", 3, 4), looked_for=scope)
    cases = write_cases(
        "w.json", (TAKE, "yes"), (OPEN, "yes"), ("Why?", "yes"), ("Did the person drink?", "yes")
    )
    run = cli("eval", cases, "--results", "r.json")
    assert [case["blame"] for case in read_json("r.json")["cases"]] == [
        None,
        "perception",
        "parsing",
        "unlabelled",
    ]
    assert "Action mAP: 50.0% at IoU 0.1" in run.out
