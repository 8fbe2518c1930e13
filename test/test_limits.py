"""Input that is huge or crooked gets an answer, a time-out or a refusal, in bounded memory."""

import json
import os
import random
import subprocess
import sys
from itertools import combinations

import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.effects.state import Atom
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.growth import export_mb, near_count_mb
from ns_reasoner_ros.perception.vocabulary import load_vocabulary
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.operations import space
from ns_reasoner_ros.settings import load_settings
from ns_reasoner_ros.world.facts import Entity
from ns_reasoner_ros.world.world import World


def reasoner_of(entities, atoms=()):
    return Reasoner({"parser.enabled": False}, world=World.of(entities, [atom.as_fact() for atom in atoms]))


def test_a_map_with_every_connection():
    reasoner = reasoner_of(
        [Entity(str(number), "station", f"S{number}") for number in range(210)],
        [Atom(str(one), "connected to", str(other)) for one, other in combinations(range(210), 2)],
    )
    assert reasoner.ask("is S0 part of a cycle", timeout_sec=60).reason == "There is a cycle: S0, S1, S2, S0."
    assert reasoner.ask("is S0 part of a cycle", timeout_sec=0.001).cause is Cause.TIMED_OUT
    refusal = reasoner.ask("what is the shortest route from S0 to S1 via S5", timeout_sec=60)
    assert (refusal.cause, "21,945 connections" in refusal.reason) == (Cause.BAD_REQUEST, True)


@pytest.mark.parametrize("link", ["in", "on"])
def test_boxes_three_thousand_deep(link):
    boxes = [f"box{number}" for number in range(3000)]
    reasoner = reasoner_of(
        [*(Entity(box, "box") for box in boxes), Entity("cup", "cup"), Entity("table", "table")],
        [Atom(inner, link, outer) for inner, outer in zip(["cup", *boxes], boxes, strict=False)],
    )
    for pddl in (False, True):
        plan = reasoner.plan("the cup is on the table", timeout_sec=60, pddl=pddl)
        assert plan.reason == "The cup is in or on 3000 things, and a plan can have 30."
    assert "a plan can have 30" in reasoner.plan("all boxes are open", timeout_sec=60).reason
    assert reasoner.predict("open all the boxes", timeout_sec=0.1).cause is Cause.TIMED_OUT


LAUGHS = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{{', '.join(f'k{k}: *a{n}' for k in range(9))}}}\n" for n in range(10)
)
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40))
CHAIN = "a0: &a0 {}\n" + "".join(f"a{n + 1}: &a{n + 1} {{k: *a{n}}}\n" for n in range(2000))


@pytest.mark.parametrize("load", [load_settings, load_vocabulary])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LAUGHS, "aliases stand for over 1,000,000 characters"),
        (MERGES, "aliases stand for over"),
        (CHAIN, "line 50: it is nested over 50 deep"),
        ("- " * 100_000, "nested over 50 deep"),
        ("/**: &a {ros__parameters: {scene: *a}}", r"line 1: the alias \*a is inside what it stands for"),
        ("labels:\n  - 2024-13-45", "line 2 has a bad timestamp"),
        ("labels: !!bool perhaps", "line 1 has a bad bool"),
    ],
    ids=["aliases", "merges", "chain", "brackets", "circle", "date", "tag"],
)
def test_yaml_that_stands_for_too_much_is_refused(tmp_path, load, text, cause):
    (tmp_path / "site.yaml").write_text(text)
    with pytest.raises(ReasonerError, match=cause):
        load(str(tmp_path / "site.yaml"))


def test_pairs_of_things_are_not_all_held_at_once():
    assert near_count_mb(3000) < 10  # They would take 300 MB.


@pytest.mark.parametrize(
    "question",
    [
        "how many cups are near a bowl",
        "how many cups are left of a bowl",
        "how many cups are between a bowl and a plate",
        "what is the name of the cup nearest to a bowl",
    ],
)
def test_the_size_of_a_block_of_pairs_changes_no_answer(monkeypatch, question):
    chance, labels = random.Random(0), ("cup",) * 40 + ("bowl", "plate") * 3
    reasoner = reasoner_of(
        Entity(f"t{n}", label, f"T{n}", position=(chance.random(), chance.random(), 0))
        for n, label in enumerate(labels)
    )
    whole = reasoner.ask(question).answer
    monkeypatch.setattr(space, "_PAIRS_AT_ONCE", 7)
    assert reasoner.ask(question).answer == whole
    assert whole not in ("", None, "0", "40")


def test_an_export_holds_no_copy_of_its_output():
    peak, output = export_mb(10)
    assert peak < 1.5 * output


@pytest.mark.parametrize("code", ["\x1b]0;title\x07", "\x1b[2J", "\x9b2J", "\u202e", "\nyes"])
def test_codes_in_a_label_do_not_reach_the_terminal(tmp_path, code):
    entities = [{"id": f"c{code}", "label": f"cup{code}x"}, {"id": "t", "label": "table"}]
    relations = [{"subject": f"c{code}", "predicate": "on", "object": "t"}]
    world = tmp_path / "world.json"
    world.write_text(json.dumps({"format": "ns-world/1", "entities": entities, "relations": relations}))
    for request in (["ask", "what is on the table", "--trace"], ["predict", "remove the table"]):
        shown = CliRunner().invoke(app, [*request, "--from", str(world)]).output
        assert ascii(code)[1:3] in shown
        assert code not in shown


def test_codes_in_an_error_do_not_reach_the_terminal(tmp_path):
    (tmp_path / "world.json").write_text(json.dumps({"format": "\x1b[2J", "entities": []}))
    command = [
        sys.executable,
        "-m",
        "ns_reasoner_ros",
        "ask",
        "is there a cup",
        "--from",
        tmp_path / "world.json",
    ]
    assert 'not "\\x1b[2J"' in subprocess.run(command, capture_output=True, text=True).stderr


@pytest.mark.parametrize(("given", "domains"), [("0", [0]), ("42", [42]), ("", range(102, 215))])
def test_the_local_graph_keeps_a_domain_that_the_user_set(given, domains):
    command = [sys.executable, "-m", "ns_reasoner_ros.nodes.local_dds", "printenv", "ROS_DOMAIN_ID"]
    assert int(subprocess.check_output(command, env=os.environ | {"ROS_DOMAIN_ID": given})) in domains
