"""Procedures' files as people write them, and the command."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ns_reasoner_ros import Procedure, ReasonerError

KITCHEN = Path(__file__).parents[1] / "language/kitchen.json"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Open the box\nTake the cup", ""),
        ("Open the box\n\nTake the cup\n\n", ""),
        ("\ufeff1. Open the box\r\n2) Take the cup\r\n", ""),
        ("Fetch a drink\n\nOpen the box\nTake the cup", "Fetch a drink"),
        ("Making tea\nOpen the box\nTake the cup", "Making tea"),
        ("Tea\n===\n\n* Open the box\n• Take the cup", "Tea"),
        ("# Tea\n- [x] Open the box\n## Then\n- [ ] **Take** the cup", "Tea"),
        ("Get the cup:\nStep 1: Open the box\nStep 2 - Take the cup", "Get the cup"),
        ("Tea (v2)\n  (1)\tOpen\n     the box\n  b. Take\N{NO-BREAK SPACE}the cup", "Tea (v2)"),
        ("First aid\nOpen the box\nNote: it is heavy.\nTake the cup", "First aid"),
        ("```\n1.Open the box\n2 Take the cup\n```", ""),
    ],
)
def test_lists_as_typed(after, tmp_path, text, title):
    (path := tmp_path / "steps.txt").write_bytes(text.encode())
    check = after("open box, take cup").check(path)
    assert [step.text for step in check.steps] == ["Open the box", "Take the cup"]
    assert (check.title, check.status.value) == (title, "followed")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "has no steps"),
        ("a.txt", "Open the box".encode("utf-16"), "not UTF-8"),
        ("a.txt", b"Open the box\n" * 201, "over 200 steps"),
        ("a.txt", b"Open the box\n" * 10_000, "over 50,000 characters"),
        ("a.txt", b"1. Open the box\nDo not:\n- Take the knife", "line 2.*heading"),
        ("a.md", b"- Open the box\n## Repeat 4 times\n- Take a cup", "line 2.*heading"),
        ("a.yaml", b"steps:\n- Open the box\n- {step: Close it, tims: 2}", "line 3.*tims"),
        ("a.yaml", b"- Open the box\n- Then: close it", "line 2.*quotes"),
        ("a.yaml", b"Open the box\nClose it", "no YAML list"),
        ("a.yaml", b"steps: [", "not valid YAML"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ReasonerError, match=message):
        Procedure.read(tmp_path / name)


def run(*args):
    command = [sys.executable, "-m", "ns_reasoner_ros", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_learned_procedure_passes_its_own_run_and_fails_once_changed(tmp_path):
    path = tmp_path / "kitchen.txt"
    assert run("check", path, "--learn", KITCHEN).returncode == 0
    assert "2. Take the red cup" in path.read_text()
    assert "there already" in run("check", path, "--learn", KITCHEN).stderr
    assert run("check", path, "--from", KITCHEN).returncode == 0
    path.write_text(path.read_text().replace("2. ", "Take the blue cup\n2. ", 1))
    failed = run("check", path, "--from", KITCHEN, "--json")
    first, second, *_ = json.loads(failed.stdout)["steps"]
    assert (failed.returncode, first["status"], second["status"]) == (3, "done", "skipped")
    assert first["evidence"][0]["predicate"] == "open"
    asked = run("ask", "which step was skipped", "--from", KITCHEN, "--procedure", path)
    assert asked.stdout.startswith("Take the blue cup")
