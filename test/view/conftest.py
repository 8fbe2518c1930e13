"""The real command in a process of its own, and a real browser."""

import re
import runpy
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from ns_reasoner_ros.evaluation.benchmarks.page import find_browser

PATIENCE_SEC = 90
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="session")
def nodes():
    """The node tests' own helpers."""
    return runpy.run_path(str(Path(__file__).parents[1] / "nodes" / "conftest.py"))


@pytest.fixture(scope="session")
def new_graph(nodes, tmp_path_factory):
    @contextmanager
    def new_graph():
        folder = tmp_path_factory.mktemp("graph")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ROS_LOG_DIR", str(folder))
            with closing(nodes["Graph"](folder)) as graph:
                yield graph

    return new_graph


@pytest.fixture(scope="session")
def serving(nodes, tmp_path_factory):
    """`with serving(*options) as server` gives the process, with its `address`, `port` and `cases`."""

    @contextmanager
    def serving(*options, port=0):
        folder = tmp_path_factory.mktemp("view")
        cases = folder / "marked.jsonl"
        command = [sys.executable, "-m", "ns_reasoner_ros", "view", "--port", str(port), "--cases", cases]
        server = nodes["Process"]([*command, *options], folder / "view.log")
        try:
            deadline = time.monotonic() + PATIENCE_SEC
            while not (found := re.search(r"http://127\.0\.0\.1:(\d+)/", server.output)):
                assert not server.failed, server.output
                assert time.monotonic() < deadline, server.output
                time.sleep(0.03)
            server.address, server.port, server.cases = found[0], int(found[1]), cases
            yield server
        finally:
            status = server.stop()
        assert (status, "Traceback" in server.output) == (0, False), server.output

    return serving


# Playwright keeps an event loop running, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not find_browser():
        pytest.skip("there is no Chromium on the PATH")
    api.expect.set_options(timeout=1000 * PATIENCE_SEC)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def open_page(browser):
    """Opens a server's page. The test fails on a script's error, a breach of the policy or another host."""
    faults = []

    def open_page(server, *, phone=False):
        page = opened.enter_context(browser.new_context(**(PHONE if phone else {}))).new_page()
        own = (server.address, f"blob:{server.address}")
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(server.address)
        return page

    with ExitStack() as opened:
        yield open_page
    assert faults == []


@pytest.fixture(scope="session")
def ask():
    """Asks on a page, and waits for the answer and its pictures."""

    def ask(page, question):
        page.get_by_label("Ask", exact=True).fill(question)
        page.keyboard.press("Enter")
        page.locator("#answer[aria-busy=false]").wait_for(state="attached", timeout=1000 * PATIENCE_SEC)

    return ask
