"""`ns-reasoner mcp`, run by the SDK's own client: on a world file, on the drawn clip and on live nodes."""

import base64
import io
import json
import os
import re
import runpy
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from PIL import Image

from ns_reasoner_ros import Entity
from ns_reasoner_ros.sources.drawn.clip import write_clip

ROOT = Path(__file__).parents[2]
KITCHEN = ROOT / "test" / "language" / "kitchen.json"
COMMAND = str(Path(sys.executable).with_name("ns-reasoner"))
READING = {"overview", "ask", "operations", "run_program", "check", "predict", "plan", "pictures"}
PATIENCE_SEC = 90


class Host:
    """What a model's host does with the SDK's client, without the awaiting."""

    def __init__(self, portal, client):
        self._portal, self.client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def call(self, tool, **arguments):
        return self._portal.call(self.client.call_tool, tool, arguments)

    def get(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text


@contextmanager
def hosting(*options, mode="auto"):
    server = StdioServerParameters(command=COMMAND, args=["mcp", *map(str, options)], env=dict(os.environ))
    client = Client(server, mode=mode, read_timeout_seconds=PATIENCE_SEC)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Host(portal, client)


@pytest.fixture(scope="module")
def kitchen():
    with hosting("--from", KITCHEN, "--timeout", 60) as host:
        yield host


@pytest.fixture
def graph(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # A restarted node finds its memory there.
    with closing(runpy.run_path(str(ROOT / "test/nodes/conftest.py"))["Graph"](tmp_path)) as graph:
        yield graph


def test_it_only_reads_and_teaches_what_results_mean(kitchen):
    assert set(kitchen.tools) == READING
    assert all(tool.annotations.read_only_hint for tool in kitchen.tools.values())
    assert "Unknown tool" in kitchen.error("tell", statement="the cup is on the table")
    texts = [kitchen.client.instructions, *(tool.description for tool in kitchen.tools.values())]
    assert max(map(len, texts)) < 2000  # Some hosts cut them there.
    for text in (kitchen.client.instructions, kitchen.tools["ask"].description):
        assert all(word in text for word in ("unknown", "probability", "seconds from the"))


def test_the_overview_has_the_memorys_words(kitchen):
    found = kitchen.get("overview")
    assert (found["now"], found["names"], found["states"]) == (120, ["Ana", "Ben"], ["open", "closed"])
    assert found["marks"] == [{"name": "lunch", "time": 50}]
    assert {"key", "cup"} < set(found["labels"])
    assert {"cut", "put down"} < set(found["verbs"])


def test_an_answer_has_evidence_and_an_unknown_has_a_cause(kitchen):
    cut = kitchen.get("ask", question="Who cut the bread?")
    assert (cut["status"], cut["answer"], cut["confidence"]) == ("answered", "Ben", 1)
    assert cut["evidence"] == [{"text": "Ben cut bread", "start": 60, "end": 72, "score": 1}]
    assert list(kitchen.get("pictures", answer_id=cut["answer_id"])) == ["why_missing"]
    keys = kitchen.get("ask", question="Where are the keys?")
    assert (keys["status"], keys["cause"]) == ("unknown", "out of view")
    assert not keys.keys() & {"answer", "confidence"}
    assert kitchen.get("ask", question="Who opened the box?", until=50)["answer"] == "Ana"
    assert kitchen.get("ask", question="How many spoons are there?")["number"] == 0
    assert kitchen.get("ask", question="Is the box open?", suppose="close the box")["answer"] == "no"
    assert kitchen.get("ask", question="What did Ben cut?", choices=["cake", "bread"])["answer"] == "bread"


def test_the_operations_are_the_references_and_the_examples_run(kitchen):
    listed = kitchen.call("operations").content[0].text
    documented = re.findall(r"^\| `(.+?)` \|", (ROOT / "docs/reference/operations.md").read_text(), re.M)
    assert len(documented) > 100
    assert [signature for signature in documented if f"\n{signature}: " not in listed] == []
    assert "count(" not in kitchen.call("operations", gives="Truth").content[0].text
    examples = re.findall(r"^\w+\(.*\)$", kitchen.tools["run_program"].description, re.M)
    results = [kitchen.get("run_program", program=example) for example in examples]
    assert [result["answer"] for result in results] == ["1", "cup", "yes", "no"]
    assert results[0]["trace"][0] == 'things("cup") = cup1, cup2'


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("run_program", {"program": 'cuont(things("cup"))'}, "Did you mean count?"),
        ("run_program", {"program": 'count("cup")'}, "count needs Things"),
        ("run_program", {"program": "who cut the bread"}, "cannot be read"),
        ("ask", {"question": "Who cut the bread?", "after": 80}, "no argument 'after'"),
        ("ask", {"question": "Who cut the bread?", "since": 1.8e9}, "since: "),
        ("ask", {"question": "cup " * 300}, "at most 1000 characters"),
        ("pictures", {}, "either answer_id or time"),
        ("pictures", {"answer_id": "a1"}, "Ask again"),
        ("check", {"procedure": "Open the box\nBlorp zzz the of"}, "ine 2"),
        ("check", {"procedure": "steps: [", "is_yaml": True}, "YAML"),
    ],
)
def test_a_bad_call_is_an_error_that_names_the_cause(kitchen, tool, arguments, cause):
    assert cause in kitchen.error(tool, **arguments)
    assert kitchen.get("ask", question="Who cut the bread?")["answer"] == "Ben"


def test_a_procedure_is_text_and_never_a_path(kitchen, tmp_path):
    steps = "1. Take the knife\n2. Cut the bread\n3. Wash the knife\n4. Put down the knife"
    found = kitchen.get("check", procedure=steps)
    assert (found["status"], found["faulty_steps"]) == ("not_followed", [3])
    assert [step["status"] for step in found["steps"]] == ["done", "done", "skipped", "done"]
    example = re.search(r"^steps:.*^forbidden.*?$", kitchen.tools["check"].description, re.M | re.S)[0]
    assert kitchen.get("check", procedure=example, is_yaml=True)["forbidden"][0]["is_fault"]
    (tmp_path / "steps.txt").write_text(steps)
    for is_yaml in (False, True):
        result = kitchen.call("check", procedure=str(tmp_path / "steps.txt"), is_yaml=is_yaml)
        assert result.is_error
        assert "knife" not in result.content[0].text


def test_a_plan_can_be_predicted_and_changes_nothing(kitchen):
    plan = kitchen.get("plan", goal="the knife is in the box and the box is closed")
    after = kitchen.get("predict", action=" ".join(plan["steps"]), question="Where is the knife?")
    assert (len(plan["steps"]), after["added"]) == (3, ["knife in box", "box closed"])
    assert after["answer"]["answer"] == "in the box"
    assert kitchen.get("ask", question="Where is the knife?")["answer"] == "on the table"
    refused = kitchen.get("predict", action="close the box and put the knife in the box")
    assert (refused["status"], "box" in refused["unmet"]) == ("impossible", True)


def test_a_source_that_comes_late_is_opened_and_its_results_are_bounded(tmp_path):
    world = tmp_path / "store.json"
    with hosting("--from", world, "--no-pictures", "--timeout", 60, mode="legacy") as host:
        assert set(host.tools) == READING - {"pictures"}
        assert "store.json" in host.error("overview")
        jars = [{"id": f"jar{n}", "label": "jar", "name": f"{n} {'long ' * 30}name"} for n in range(500)]
        takes = [{"subject": "p", "verb": "take", "object": f"jar{n}", "start": n} for n in range(500)]
        entities = [{"id": "p", "label": "person"}, *jars]
        world.write_text(json.dumps({"format": "ns-world/1", "entities": entities, "actions": takes}))
        overview, taken = host.get("overview"), host.get("ask", question="Which jars did the person take?")
    assert len(overview["entities"]) + overview["entities_left_out"] == 501
    assert (len(taken["evidence"]), taken["answer"][-1], "answer_id" in taken) == (10, "…", False)
    assert max(len(json.dumps(each, separators=",:")) for each in (overview, taken)) <= 16_000


def test_the_drawn_clip_gives_pictures(tmp_path):
    write_clip(tmp_path / "drawn.mp4")
    with hosting("--from", tmp_path / "drawn.mp4", "--timeout", 60) as host:
        while (result := host.call("overview")).is_error:
            assert "still being read" in result.content[0].text
        assert {"take", "open"} <= set(result.structured_content["verbs"])
        answer = host.get("ask", question="Did the person take the cup?")
        assert answer["answer"] == "yes"
        for arguments in ({"answer_id": answer["answer_id"]}, {"time": 2}):
            shown = host.call("pictures", **arguments)
            images = [base64.b64decode(block.data) for block in shown.content if block.type == "image"]
            assert len(images) == len(shown.structured_content["pictures"]) > 0
            assert {Image.open(io.BytesIO(image)).format for image in images} == {"JPEG"}
        assert shown.structured_content["pictures"][0]["time"] == pytest.approx(2, abs=0.5)


def test_live_nodes_are_asked_and_told_and_may_come_and_go(graph):
    def get(tool, **arguments):
        """The time limit is short for the sake of absent nodes, and a busy machine may overrun it."""
        return graph.until(lambda: host.call(tool, **arguments).structured_content)

    with hosting("--namespace", graph.namespace, "--allow-tell", "--timeout", 1) as host:
        assert (set(host.tools), host.tools["tell"].annotations.read_only_hint) == (READING | {"tell"}, False)
        assert "Nothing serves" in host.error("ask", question="Is there a cup?")
        service = graph.start("question_service")
        graph.start("effect_predictor")
        graph.tell(entities=[Entity("ana", "person", "Ana"), Entity("cup", "cup"), Entity("tray", "tray")])
        assert get("ask", question="Is there a cup?")["answer"] == "yes"

        get("tell", statement="Ana washed the cup")
        get("tell", statement="the cup is on the tray")
        assert graph.ask("Where is the cup?").answer == "on the tray"
        assert get("tell", statement="the cup is on the tray") == {"status": "nothing to change"}
        overview = get("overview")
        assert (overview["names"], overview["verbs"], overview["relations"]) == (["Ana"], ["wash"], ["on"])
        assert get("run_program", program='objects(events("wash", anyone(), anything()))')["answer"] == "cup"
        assert get("check", procedure="Wash the cup")["status"] == "followed"
        assert list(get("pictures", time=0)) == ["why_missing"]
        graph.until(lambda: graph.health("effect_predictor")["message"] == "Running")
        assert get("predict", action="take the cup")["removed"] == ["cup on tray"]
        assert get("plan", goal="the robot holds the cup")["steps"] == ["The robot takes the cup."]

        service.stop(signal.SIGKILL)
        assert re.search("did not reply|Nothing serves", host.error("ask", question="Is there a cup?"))
        graph.start("question_service")
        assert get("ask", question="Where is the cup?")["answer"] == "on the tray"


# Writes as Python and as C do, when the source is opened, and then never finishes opening it.
NOISY_AND_SLOW = """
import ctypes, os, sys, threading
from ns_reasoner_ros.cli.app import main

def on_event(event, arguments):
    if event == "open" and str(arguments[0]).endswith("kitchen.json"):
        print("from Python", flush=True)
        ctypes.CDLL(None).puts(b"buffered by C")
        os.write(1, b"from native code\\n")
        threading.Event().wait()

sys.addaudithook(on_event)
main()
"""


def test_a_noisy_slow_source_neither_spoils_the_protocol_nor_holds_up_the_end():
    def send(method, params, **number):
        print(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **number}), file=server.stdin)

    command = [sys.executable, "-c", NOISY_AND_SLOW, "mcp", "--from", KITCHEN]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as server:
        try:
            assert "from native code\n" in iter(server.stderr.readline, "")
            client = {"name": "test", "version": "1"}
            send(
                "initialize",
                {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
                id=1,
            )
            assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "ns-reasoner"
            send("notifications/initialized", {})
            send("tools/call", {"name": "overview"}, id=2)
            send("tools/call", {"name": "operations"}, id=3)
            assert json.loads(server.stdout.readline())["id"] == 3
            rest, _ = server.communicate(timeout=15)  # Less than the waiting call's patience.
        finally:
            server.kill()
    assert server.returncode == 0
    assert all(json.loads(line)["id"] == 2 for line in rest.splitlines())


def test_a_recording_cannot_be_told_things():
    result = subprocess.run(
        [COMMAND, "mcp", "--from", KITCHEN, "--allow-tell"], capture_output=True, input=b""
    )
    assert (result.returncode, result.stdout, b"running nodes" in result.stderr) == (1, b"", True)


def test_the_examples_work():
    command = [sys.executable, ROOT / "examples/mcp_client.py", "Who cut the bread?", "--from", KITCHEN]
    assert "Ben (confidence 1.0)" in subprocess.check_output(command, text=True, timeout=PATIENCE_SEC)
    configuration = (ROOT / "examples/mcp_config.json").read_text()
    (server,) = json.loads(configuration)["mcpServers"].values()
    subprocess.run([COMMAND, *server["args"], "--from", KITCHEN], input=b"", timeout=PATIENCE_SEC, check=True)
