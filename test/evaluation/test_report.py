import base64
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.evaluation.cases import Recording
from ns_reasoner_ros.evaluation.report.stills import take_stills
from ns_reasoner_ros.perception.settings import SceneSettings

MARKUP = '"><marquee>{{ 7 * 7 }}</marquee></details> & <!--'
SIGHTING = {"time": 1.5, "box": [0.25, 0.25, 0.75, 0.75]}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, wanted):
        return [attributes for tag, attributes in self.elements if tag == wanted]


@pytest.fixture
def chromium(tmp_path):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not on PATH")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking "
    flags += "disable-component-update disable-sync" + (" no-sandbox" if os.geteuid() == 0 else "")

    def run(*options):
        command = [program, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path}/profile"]
        command += [*options, (tmp_path / "report.html").as_uri()]
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout

    return run


def colour_of(data_url):
    jpeg = np.frombuffer(base64.b64decode(data_url.partition(",")[2]), np.uint8)
    return ("blue", "green", "red")[cv2.imdecode(jpeg, cv2.IMREAD_COLOR).mean(axis=(0, 1)).argmax()]


def test_a_browser_draws_the_evidence_and_keeps_text_as_text(
    cli, clip, perception, write_world, write_cases, chromium
):
    actions = [("take", "cup", 1, 2), ("take", MARKUP, 1.2, 1.8)]
    perception.world = write_world("seen.json", *actions, sightings={"cup": [SIGHTING], MARKUP: [SIGHTING]})
    cases = write_cases(
        "clip.mp4",
        ("Did the person take anything?", "no", {"type": MARKUP}),
        (f"Why {MARKUP}", f"so {MARKUP}", {"id": MARKUP}),
    )
    assert cli("report", cases).code == 0
    page = Page(chromium("--dump-dom", "--screenshot=page.png", "--window-size=1200,1600"))

    assert not page.all("marquee")
    for text in (f"Why {MARKUP}", f"so {MARKUP}", f"person take {MARKUP}", 'things("person")'):
        assert text in page.text
    links = [value for _, named in page.elements for name, value in named.items() if name in ("href", "src")]
    assert {link[:5] if link[0] != "#" else "#" for link in links} == {"#", "data:"}
    pixels = cv2.imread("page.png").astype(int)
    green_frame, yellow_box = (abs(pixels - bgr).max(axis=2) < 20 for bgr in ((0, 200, 0), (61, 216, 255)))
    assert green_frame.sum() > 20_000
    assert yellow_box.sum() > 200


def test_a_miss_shows_the_frame_where_the_truth_happened(cli, clip, perception, write_world, write_cases):
    write_world("clip.truth.json", ("take", "cup", 1, 2), ("open", "box", 2.2, 2.8))
    cases = write_cases(
        "clip.mp4",
        ("Did the person take the cup?", "yes"),
        ("Did the person open the box?", "yes"),
        ("Did the person take the cup and open the box?", "yes", {"parts": [1, 2]}),
    )
    cli("report", cases, "-o", "why.html")
    page = Page(Path("why.html").read_text())
    assert [(details["id"], "open" in details) for details in page.all("details")] == [
        ("case-1", True),
        ("case-2", False),
        ("case-0", False),
    ]
    assert re.search(r"At fault\s+perception", page.text)
    colours = {image["id"]: colour_of(image["href"]) for image in page.all("image")}
    assert colours == {"still-1-2.5": "blue", "still-1-1.5": "green"}


def test_takes_a_source_with_questions(cli, write_world):
    world = write_world("w.json", ("take", "cup", 1, 2))
    assert cli("report", world, "What did the person take?").code == 0
    assert re.search(r"What did the person take\?\s+cup", Page(Path("report.html").read_text()).text)
    assert Path("report.html").stat().st_mode & 0o077 == 0
    assert "already an input" in cli("report", world, "-o", world).error
    missing = cli("report", "gone.mp4", "-o", "gone.html")
    assert (missing.code, Path("gone.html").exists()) == (1, False)


def test_stills_of_a_bag_count_on_across_a_jump(tmp_path, recorded):
    red, green, blue = (np.full((8, 8, 3), colour, np.uint8) for colour in np.eye(3) * 200)
    frames = [(100, red), (101, red), (102, red), (50, green), (51, blue), (52, blue)]
    rows = [
        (7 + n, "/camera", recorded.image(stamp, "eye", image)) for n, (stamp, image) in enumerate(frames)
    ]
    stills = take_stills(Recording(recorded.bag(tmp_path / "bag", rows)), 100, [0.2, 3.2, 9], SceneSettings())
    assert [colour_of(stills[time].data_url) for time in (0.2, 3.2, 9)] == ["red", "green", "blue"]
