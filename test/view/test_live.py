"""The page's jobs in a browser, against real nodes."""

import json
import re
import signal
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.evaluation.cases import load_cases
from ns_reasoner_ros.procedures.procedure import Procedure
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind

expect = pytest.importorskip("playwright.sync_api").expect

PATIENT = ("-p", "actions.max_gap_sec:=90", "-p", "answers.stale_after_sec:=90")
HIDE = "hidden => Object.defineProperty(document, 'hidden', {value: hidden, configurable: true}) && null"


@pytest.fixture(scope="module")
def rig(browser, new_graph, write_video, tmp_path_factory):
    """Two cameras, started as the guide says, that watch a still scene."""
    video = write_video(
        tmp_path_factory.mktemp("still") / "still.mp4", [draw(0.0)[::2, ::2].copy()] * 3, fps=3
    )
    with new_graph() as graph:
        home = graph.namespace
        graph.start("ns-reasoner", "up", "--memory", "none", ros=("-p", "camera:=head", *PATIENT))
        graph.start("ns-reasoner", "play", video, "--loop", "--wait", "90")
        graph.namespace = f"{home}/wrist"
        graph.wrist = graph.start(
            "scene_parser", ros=("-p", "camera:=wrist", "-r", f"key_frames:={home}/key_frames", *PATIENT)
        )
        graph.start("action_parser", ros=("-r", f"actions:={home}/actions", *PATIENT))
        graph.start("ns-reasoner", "play", video, "--loop", "--wait", "90")
        graph.namespace = home
        yield graph


@pytest.fixture(scope="module")
def server(rig, serving, tmp_path_factory):
    steps = tmp_path_factory.mktemp("steps") / "steps.txt"
    steps.write_text("Take the bell\nOpen the box\n")
    with serving("--namespace", rig.namespace, "--procedure", steps) as server:
        yield server


def tell_take(graph, label):
    take = Fact("", FactKind.ACTION, "ana", "take", label)
    graph.tell(entities=[Entity("ana", "person"), Entity(label, label)], facts=[take])


def output_of(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def test_the_page_says_that_the_nodes_are_gone_and_shows_what_they_follow_when_they_return(
    new_graph, serving, open_page, ask, tmp_path
):
    (steps := tmp_path / "steps.txt").write_text("Open the box\n")
    with new_graph() as graph, serving("--namespace", graph.namespace, "--procedure", steps) as server:
        service = graph.start("question_service", ros=("-p", "memory.file:=none"))
        page = open_page(server)
        expect(page.locator("#link")).to_have_text("Live")
        service.stop(signal.SIGKILL)
        expect(page.get_by_role("alert")).to_contain_text("The nodes are gone")
        ask(page, "is there a cup")
        expect(page.locator("#ask-note")).to_contain_text("The nodes are gone")

        graph.start("question_service", ros=("-p", "memory.file:=none"))
        expect(page.get_by_role("alert")).to_be_hidden()
        graph.await_new_service()
        tell_take(graph, "cup")
        ask(page, "what did the person take")
        expect(page.locator("#short-answer")).to_have_text("cup")

        stop = threading.Event()
        with ThreadPoolExecutor() as pool:
            following = pool.submit(
                graph.client.follow, Procedure.parse("Open the fridge"), lambda _: None, stop=stop
            )
            try:
                expect(page.locator(".procedure")).to_contain_text(["Open the box", "Open the fridge"])
                graph.tell(
                    entities=[Entity("box", "box")], facts=[Fact("", FactKind.ACTION, "ana", "open", "box")]
                )
                expect(page.locator(".procedure .state").first).to_have_text("done")
                assert not following.done(), "the page's procedure must not displace the robot's"
            finally:
                stop.set()
        expect(page.locator(".procedure")).to_have_count(1)


def test_each_camera_is_shown_and_the_nodes_are_left_alone_while_no_page_is(rig, server, open_page):
    def listeners():
        overlays = [f"{rig.namespace}{camera}/overlay" for camera in ("", "/wrist")]
        names = [name for name, space in rig.node.get_node_names_and_namespaces() if space == rig.namespace]
        own = [name for name in names if name.startswith("view_")]
        return [*map(rig.node.count_subscribers, overlays), len(own)]

    rig.until(lambda: rig.health("scene_parser")["message"] == "Watching")
    assert listeners() == [0, 0, 0]
    page = open_page(server)
    expect(page.locator("#overlays figure:has(img) figcaption")).to_contain_text(["head", "wrist"])
    expect(page.locator("#health li.ok")).to_contain_text([re.compile("head.*Watching.*parsed"), "wrist"])
    assert listeners()[:2] == [1, 1]
    first = page.locator("#overlays img").first.get_attribute("src")
    expect(page.locator("#overlays img").first).not_to_have_attribute("src", first)

    page.evaluate(HIDE, True)
    rig.until(lambda: listeners() == [0, 0, 0])
    page.evaluate(HIDE, False)
    rig.until(lambda: listeners()[:2] == [1, 1])
    page.close()
    rig.until(lambda: listeners() == [0, 0, 0])


def test_a_fact_reaches_the_timeline_the_procedure_and_an_answer_with_pictures(rig, server, open_page, ask):
    page = open_page(server)
    expect(page.locator(".procedure .state")).to_have_count(2)
    tell_take(rig, "bell")
    expect(page.locator(".lane.action")).to_contain_text(["person take bell"])
    expect(page.locator(".procedure .state")).to_have_text(["done", "next"])

    ask(page, "is there a cup")
    expect(page.locator("#short-answer")).to_have_text("yes")
    assert page.locator("#pictures img").first.evaluate("image => image.naturalWidth") > 100

    page.get_by_role("slider", name="Time").press("ArrowLeft")
    expect(page.locator("#moment figcaption")).to_have_count(2)
    expect(page.locator("#overlays")).to_be_hidden()
    page.get_by_role("button", name="Back to live").click()
    expect(page.locator("#overlays")).to_be_visible()


def test_marked_answers_outlast_the_memory_and_are_read_by_eval_and_calibration(
    rig, server, open_page, ask, data_home, tmp_path
):
    page = open_page(server)
    tell_take(rig, "spoon")
    ask(page, "did the person take the spoon")
    page.get_by_role("button", name="Right", exact=True).click()
    expect(page.locator("#mark-note")).to_contain_text("Added")
    ask(page, "did the person open the box")
    page.locator("#wrong").click()
    page.get_by_label("The right answer").fill("yes")
    page.keyboard.press("Enter")
    expect(page.locator("#mark-note")).to_contain_text("Added")

    ask(page, "did the person take the spoon")
    rig.tell(retracted=["spoon"])
    page.get_by_role("button", name="Right", exact=True).click()
    expect(page.locator("#mark-note")).to_contain_text("The memory has changed")
    expect(page.locator(".lane", has_text="spoon")).to_have_count(0)

    worlds = [server.cases.parent / case.source for case in load_cases(server.cases)]
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (server.cases, *worlds, worlds[0].parent)]
    assert modes == [0o600, 0o600, 0o600, 0o700]
    assert not list(data_home.rglob(worlds[0].name))
    output_of("eval", server.cases, "--results", tmp_path / "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert [case["verdict"] == "right" for case in scores["cases"]] == [True, False]
    assert "Fitted to" in output_of("train", "calibration", server.cases, "-o", tmp_path / "fit")


def test_a_camera_that_stops_is_shown_as_stopped(rig, server, open_page):
    page = open_page(server)
    expect(page.locator("#overlays img")).to_have_count(2)
    rig.wrist.stop()
    expect(page.locator("#health li.error")).to_contain_text(re.compile("wrist.*has stopped"))
    expect(page.locator("#overlays .stale")).to_contain_text("wrist · no picture for")
