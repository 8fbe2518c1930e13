"""What the server refuses, and what marking writes, on a world file."""

import json
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from ns_reasoner_ros.evaluation.cases import load_cases

MARKUP = "<img src=x onerror=alert(1)>"
WORLD = {
    "format": "ns-world/1",
    "entities": [{"id": "p", "label": "person"}, {"id": "c", "label": "cup"}, {"id": "m", "label": MARKUP}],
    "actions": [
        {"subject": "p", "verb": "take", "object": "c", "start": 1, "end": 2},
        {"subject": "p", "verb": "open", "object": "m", "start": 5, "end": 8},
    ],
}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    path = tmp_path_factory.mktemp("world") / "world.json"
    path.write_text(json.dumps(WORLD))
    return path


@pytest.fixture(scope="module")
def server(serving, world):
    with serving("--from", world) as server:
        yield server


def request(server, path, body=None, headers=None):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def post(server, name, **content):
    return json.loads(request(server, f"/api/{name}", json.dumps(content), JSON)[2])


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/", None, {}, 200),
        ("/", None, {"Host": "localhost:9000", "Sec-Fetch-Site": "cross-site"}, 200),
        ("/", None, {"Host": "localhost.example"}, 403),
        ("/api/state", None, {"Sec-Fetch-Site": "same-site"}, 403),
        ("/api/ask", '{"question": "is there a cup"}', JSON | {"Origin": "http://localhost:1"}, 403),
        ("/api/ask", '{"question": "is there a cup"}', JSON | {"Origin": "null"}, 403),
        ("/api/ask", '{"question": "is there a cup"}', {"Content-Type": "text/plain"}, 415),
        ("/api/ask", "", JSON | {"Content-Length": "1000000000"}, 413),
        ("/api/ask", "", JSON | {"Transfer-Encoding": "chunked"}, 411),
        ("/api/ask", "[" * 5000, JSON, 400),
        ("/api/ask", '{"question": 3}', JSON, 400),
        ("/api/moment?time=nan", None, {}, 400),
        ("/api/moment?time=" + "1" * 2000, None, {}, 414),
        ("/api/pictures?id=old", None, {}, 409),
        ("/../routes.py", None, {}, 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_only_the_pages_own_requests_are_served_and_every_reply_has_the_policy(
    server, path, body, headers, status
):
    got, reply_headers, _ = request(server, path, body, headers)
    assert got == status
    assert reply_headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


def test_it_listens_on_the_loopback_address_alone(server):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [row[1] for row in rows if row[1].endswith(f":{server.port:04X}") and row[3] == "0A"]
    assert listening == [f"0100007F:{server.port:04X}"]


def test_a_port_in_use_and_a_file_that_holds_no_cases_each_get_one_line(world, tmp_path):
    (tmp_path / "notes.jsonl").write_text("my notes\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for options, cause in [([], f"port {port}: it is in use"), (["--cases", "notes.jsonl"], "line 1")]:
            command = [sys.executable, "-m", "ns_reasoner_ros", "view", "--from", world, f"--port={port}"]
            done = subprocess.run(
                [*command, *options], cwd=tmp_path, capture_output=True, text=True, timeout=60
            )
            (line,) = done.stderr.splitlines()
            assert (done.returncode, cause in line) == (1, True), line
    assert [path.name for path in tmp_path.iterdir()] == ["notes.jsonl"]


def test_marks_are_added_once_each_and_a_failed_one_can_be_tried_again(server, world):
    answer = post(server, "ask", question="did the person take the cup")
    assert "answer that was given" in post(server, "mark", id=answer["id"], correction="Yes.")["error"]
    assert "Give the right answer" in post(server, "mark", id=answer["id"], correction=" ")["error"]
    unread = post(server, "ask", question="flurble the wug")
    assert "no answer to mark" in post(server, "mark", id=unread["id"])["error"]

    about_steps = post(server, "ask", question="which step was skipped")
    assert "no procedure" in post(server, "mark", id=about_steps["id"], correction="2")["error"]

    server.cases.mkdir()
    assert "Cannot write" in post(server, "mark", id=answer["id"])["error"]
    server.cases.rmdir()
    server.cases.write_text('{"id": 1, "source": "own.json", "question": "is there a cup"}')
    assert "Added" in post(server, "mark", id=answer["id"])["message"]
    assert "already" in post(server, "mark", id=answer["id"], correction="no")["error"]

    own, added = load_cases(server.cases)
    assert (own.id, added.source, added.answer) == (1, str(world), "yes")
    assert not server.cases.with_name("marked_worlds").exists()


def test_labels_are_shown_as_text(server, open_page, ask):
    page = open_page(server)
    page.locator(".lane .name", has_text=f"person open {MARKUP}").wait_for()
    ask(page, "what did the person open")
    assert page.locator("#short-answer").inner_text() == MARKUP
    page.locator("#no-picture", has_text="A world file has no frames").wait_for()
    assert page.locator("img").count() == 0


def test_the_page_says_that_the_server_is_gone_and_carries_on_when_it_returns(serving, world, open_page, ask):
    with serving("--from", world) as first:
        page = open_page(first)
        page.get_by_text("Recording", exact=True).wait_for()
    page.get_by_role("alert").get_by_text("The server is gone").wait_for()
    with serving("--from", world, port=first.port):
        page.get_by_role("alert").wait_for(state="hidden")
        ask(page, "did the person take the cup")
        assert page.locator("#short-answer").inner_text() == "yes"
