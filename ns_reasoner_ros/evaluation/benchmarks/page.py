"""How long the live page takes to show an answer and its pictures, in a browser, while perception runs."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.services import (
    LOADING_SEC,
    QUESTIONS,
    check_alive,
    wait_for_a_take,
)
from ns_reasoner_ros.nodes.availability import require_ros
from ns_reasoner_ros.nodes.local_dds import local_dds_environment
from ns_reasoner_ros.nodes.tools.children import COMMAND_LINE, UP, running
from ns_reasoner_ros.sources.drawn.clip import write_clip

_TARGET_MS = 1000
_PAUSE_MS = 400
_PATIENCE_MS = 120_000
# The page is busy until the pictures are decoded and in place. The second frame follows their painting.
_ASK = """async (question) => {
  const [answer, frame] = [document.getElementById("answer"), () => new Promise(requestAnimationFrame)];
  document.getElementById("question").value = question;
  const began = performance.now();
  document.getElementById("ask").requestSubmit();
  while (answer.getAttribute("aria-busy") === "true") await frame();
  await frame();
  const refusal = document.getElementById("ask-note").textContent;
  return [performance.now() - began, answer.querySelectorAll("img").length, refusal];
}"""


def find_browser() -> str | None:
    """A Chromium on the PATH, under any of its usual names."""
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def measure(questions: int = 50) -> Iterator[str]:
    """Loops the drawn clip into `up` in a private graph, and asks on a page that shows the overlay."""
    if not (find_spec("playwright") and find_browser()):
        raise ReasonerError("This needs a browser: install Chromium, and pip install playwright")
    os.environ.update(local_dds_environment())
    require_ros()
    with TemporaryDirectory() as folder, ExitStack() as started:
        log, clip = Path(folder, "nodes.log"), Path(folder, "drawn.mp4")
        write_clip(clip)
        view = (*COMMAND_LINE, "view", "--port", "0", "--cases", f"{folder}/marked.jsonl")
        play = (*COMMAND_LINE, "play", str(clip), "--loop", "--wait", str(LOADING_SEC))
        processes = [started.enter_context(running(log, *command)) for command in (view, UP, play)]
        address = _address_in(log, processes)
        wait_for_a_take(processes, log)
        timings = _time_questions(address, questions)
        check_alive(processes, log)
    times_ms = [time_ms for time_ms, pictures in timings if pictures]
    if not times_ms:
        raise ReasonerError("No answer came with pictures, so there is nothing to time.")
    yield (
        f"An answer and its pictures on the page: median {median(times_ms):.0f} ms, slowest "
        f"{max(times_ms):.0f} ms; {sum(time_ms < _TARGET_MS for time_ms in times_ms)} of {len(times_ms)} "
        f"within {_TARGET_MS} ms. {len(timings) - len(times_ms)} more answers had no pictures"
    )


def _address_in(log: Path, processes: "list[subprocess.Popen[bytes]]") -> str:
    while not (found := re.search(r"http://\S+/", log.read_text())):
        check_alive(processes, log)
        time.sleep(0.1)
    return found[0]


def _time_questions(address: str, count: int) -> list[tuple[float, int]]:
    """The milliseconds and the number of pictures of each."""
    from playwright.sync_api import sync_playwright

    timings = []
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser()) as browser,
    ):
        page = browser.new_page()
        page.goto(address)
        page.locator("#overlays img").wait_for(timeout=_PATIENCE_MS)
        for number in range(count):
            page.wait_for_timeout(_PAUSE_MS)
            time_ms, pictures, refusal = page.evaluate(_ASK, QUESTIONS[number % len(QUESTIONS)])
            if refusal:
                raise ReasonerError(f"The page could not ask: {refusal}")
            timings.append((time_ms, pictures))
    return timings
