"""`ns-reasoner tell` and `watch`, against a real question service."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ns_reasoner_ros import ReasonerError
from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.nodes.client.statements import tell_in_english

PATIENCE_SEC = 90


def run(graph, *words):
    return CliRunner().invoke(app, [*words, "--namespace", graph.namespace], catch_exceptions=False)


@contextmanager
def watching(graph, *words):
    command = ["timeout", "--foreground", "-s", "KILL", str(PATIENCE_SEC)]
    command += [
        Path(sys.executable).with_name("ns-reasoner"),
        "watch",
        *words,
        "--namespace",
        graph.namespace,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def watches(graph):
    with pytest.raises(ReasonerError, match="There are: ") as refusal:
        graph.client.unwatch("absent")
    return str(refusal.value).partition("There are: ")[2].removesuffix(".")


def test_tell_prints_what_it_stored_and_ask_agrees(told_nodes):
    first = run(told_nodes, "tell", "the cup is on the coaster")
    assert first.stdout == "new: a cup\nnew: a coaster\nnow: the cup is on the coaster\n"
    assert told_nodes.ask("where is the cup").answer == "on the coaster"
    second = json.loads(run(told_nodes, "tell", "Ana took the cup and put it on the shelf", "--json").stdout)
    assert "no longer: the cup is on the coaster" in second["changes"]
    questions = ("where is the cup", "was the cup on the coaster", "who took the cup")
    assert [told_nodes.ask(question).answer for question in questions] == ["on the shelf", "yes", "Ana"]
    assert run(told_nodes, "tell", "the cup is on the shelf").stdout.startswith("Nothing was stored")


def test_a_refused_statement_stores_none_of_its_clauses(told_nodes):
    tell_in_english(told_nodes.client, "there are two cups on the table")
    before = told_nodes.client.get_state()
    with pytest.raises(ReasonerError, match="There are 2 cups"):
        run(told_nodes, "tell", "the box is open and the cup is in the box")
    after = told_nodes.client.get_state()
    assert (after.entities, after.facts) == (before.entities, before.facts)


def test_watch_prints_each_change_and_ends_at_the_answer_without_touching_another_s(told_nodes):
    tell_in_english(told_nodes.client, "the cup is on the table")
    theirs = told_nodes.client.watch("where is the cup", print)
    with watching(told_nodes, "where is the cup", "--json", "--exit-on", "On the shelf") as process:
        assert json.loads(process.stdout.readline())["answer"] == "on the table"
        tell_in_english(told_nodes.client, "the cup is on the shelf")
        assert [json.loads(line)["answer"] for line in process.stdout] == ["on the shelf"]
        assert process.wait() == 0
    assert watches(told_nodes) == theirs
    with pytest.raises(ReasonerError, match="cli_"):
        run(told_nodes, "watch", "--remove", theirs)
    told_nodes.client.unwatch(theirs)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (None, 0)])
def test_watch_removes_its_watch_at_a_signal_or_a_closed_pipe(told_nodes, number, status):
    with watching(told_nodes, "is there a cup") as process:
        assert "unknown (not watching)" in process.stdout.readline()
        assert watches(told_nodes).startswith("cli_")
        if number:
            process.send_signal(number)
        else:
            process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (status, "")
    assert watches(told_nodes) == "none"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["is there a cup", "--exit-on", "yes", "--timeout", "0.2"], 'was not "yes"'),
        (["is there a cup", "--window", "-1"], "window_sec"),
        (["is there a cup", "--timeout", "nan"], "--timeout"),
        (["cup the flurb of"], "cannot place"),
        ([], "empty"),
    ],
)
def test_watch_fails_with_the_cause_and_leaves_nothing(told_nodes, words, cause):
    with pytest.raises(ReasonerError, match=cause):
        run(told_nodes, "watch", *words)
    assert watches(told_nodes) == "none"


def test_watch_says_that_the_nodes_are_gone_and_goes_on_when_they_are_back(serving):
    with serving() as graph, watching(graph, "is there a cup", "--exit-on", "yes") as process:
        assert "unknown" in process.stdout.readline()
        graph.service.stop(signal.SIGKILL)
        assert "has stopped" in process.stdout.readline()
        graph.start_service()
        tell_in_english(graph.client, "there is a cup", timeout_sec=PATIENCE_SEC)
        assert "  yes (confidence" in process.stdout.read()
        assert process.wait() == 0
