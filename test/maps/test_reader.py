import json
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.maps.generator import Network, Style, draw_network, random_network
from ns_reasoner_ros.maps.photography import photographed
from ns_reasoner_ros.maps.pictures import ocr
from ns_reasoner_ros.maps.pictures.reader import read_diagram
from ns_reasoner_ros.maps.pictures.telling import telling_of, world_of
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.world.facts import LookedFor, Span, Update
from ns_reasoner_ros.world.world import World

PLAIN = Style(side=800, font_size=20)
NETWORK = random_network(3, lines=3, stops=4)
STYLES = {
    "rings": replace(PLAIN, rings=True, two_words=True, labels="right"),
    "dark": replace(PLAIN, paper="#15181c", ink="white", labels="below"),
    "inside": replace(
        PLAIN, labels="inside", radius=42, font_size=15, colours=("#f28c18", "#17b3c4", "#e56fb5")
    ),
    "across": replace(
        PLAIN, labels="inside", radius=20, line_width=3, colours=("#f28c18", "#17b3c4", "#e56fb5")
    ),
    "close colours": replace(PLAIN, colours=("#d7263d", "#e0502d", "#c0267d")),
    "bends": replace(PLAIN, bends=True),
}


def lines_in(diagram):
    names = [label and label.text for label in diagram.labels]
    return sorted(
        sorted(sorted(names[end] for end in stroke.ends) for stroke in line.strokes) for line in diagram.lines
    )


def degrees(links):
    return sorted(Counter(end for link in links for end in link).values())


def true_lines(network):
    return sorted(sorted(sorted(line[n : n + 2]) for n in range(len(line) - 1)) for line in network.lines)


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "map.png"
    Image.fromarray(draw_network(NETWORK, PLAIN)).save(path)
    return path


@pytest.mark.parametrize("name", STYLES)
def test_each_style_is_read_exactly(name):
    network = random_network(4, lines=3, stops=4, style=STYLES[name])
    diagram = read_diagram(draw_network(network, STYLES[name]), threads=1)
    assert lines_in(diagram) == true_lines(network)
    assert diagram.confidence > 0.9
    assert not diagram.has_arrows


def test_a_photograph_of_crossing_and_shared_lines_is_read():
    network, style = random_network(1), Style(font_size=20)
    assert sum(len(line) - 1 for line in network.lines) > len(network.links)
    diagram = read_diagram(photographed(draw_network(network, style), seed=1), threads=1)
    links = {stroke.ends for line in diagram.lines for stroke in line.strokes}
    assert degrees(links) == degrees(network.links)
    assert len(diagram.lines) == len(network.lines)
    assert sum(label.text in network.places for label in diagram.labels) > 0.8 * len(network.places)


def links_in(diagram):
    """Each pair of names, with its confidence."""
    names = [label.text for label in diagram.labels]
    strokes = (stroke for line in diagram.lines for stroke in line.strokes)
    return {"-".join(sorted(names[end] for end in stroke.ends)): stroke.confidence for stroke in strokes}


def test_black_lines_leave_no_marks_among_the_names():
    style = replace(PLAIN, colours=("black",) * 3, line_width=3)
    diagram = read_diagram(draw_network(NETWORK, style), threads=1)
    assert {label and label.text for label in diagram.labels} == NETWORK.places.keys()


@pytest.mark.parametrize(
    ("shape", "fill", "ink"),
    [("ellipse", "white", "black"), ("rectangle", "#ffe6cc", "black"), ("rectangle", "#4472c4", "white")],
)
def test_boxes_and_ovals_around_names_are_nodes(shape, fill, ink):
    places = {"Kitchen": (90, 50), "Lab": (400, 70), "Tool\nRoom": (110, 300), "Dock": (380, 320)}
    picture = Image.new("RGB", (500, 380), "white")
    pen = ImageDraw.Draw(picture)
    for one, other in (("Kitchen", "Dock"), ("Lab", "Tool\nRoom"), ("Kitchen", "Lab")):
        pen.line([places[one], places[other]], "black", 2)
    pen.line([places["Lab"], (470, 200), places["Dock"]], "black", 2)
    for name, (x, y) in places.items():
        half = 22 + 5 * len(name)
        getattr(pen, shape)((x - half, y - 32, x + half, y + 32), fill, "black", 2)
        pen.text((x, y), name, ink, ImageFont.load_default(17), "mm")
    diagram = read_diagram(np.asarray(picture), threads=1)
    assert set(links_in(diagram)) == {"Dock-Kitchen", "Lab-Tool Room", "Kitchen-Lab", "Dock-Lab"}
    assert (len(diagram.lines), diagram.confidence > 0.9) == (1, True)


@pytest.mark.parametrize("line", [["Aston", "Cray"], ["Aston", "Brill", "Cray"]])
def test_a_line_through_a_node_is_doubted_and_still_answers(line, reasoner_on):
    places = {"Aston": (200, 300), "Brill": (500, 400), "Cray": (800, 500), "Dale": (450, 750)}
    network = Network(places, [line, ["Brill", "Dale", "Cray"]])
    diagram = read_diagram(draw_network(network, PLAIN), threads=1)
    links = links_in(diagram)
    assert all(0.05 < links[link] < 0.95 for link in ("Aston-Brill", "Brill-Cray", "Aston-Cray"))
    assert links["Brill-Dale"] > 0.99
    answer = reasoner_on(world_of(diagram)).ask("How many distinct routes are there between Aston and Dale?")
    assert (answer.answer, answer.confidence < 0.8) == ("2", True)


@pytest.mark.parametrize(
    ("brill_y", "lines"),
    [
        (300, [["Aston", "Cray"], ["Brill", "Dale", "Cray"]]),
        (302, [["Aston", "Cray"], ["Brill", "Dale", "Cray"]]),
        (300, [["Aston", "Brill", "Cray"], ["Aston", "Cray", "Dale"]]),
    ],
    ids=["level", "a little off", "under another line"],
)
def test_no_link_is_lost_or_made_up_for_sure_where_a_line_runs_under_a_node(brill_y, lines):
    places = {"Aston": (200, 300), "Brill": (500, brill_y), "Cray": (800, 300), "Dale": (450, 750)}
    network = Network(places, lines)
    links = links_in(read_diagram(draw_network(network, PLAIN), threads=1))
    true = {"-".join(sorted(link)) for link in network.links}
    assert all(links.get(link, 0) > 0.05 for link in true)
    assert all(confidence < 0.95 for link, confidence in links.items() if link not in true)


def test_a_line_that_cannot_be_followed_lowers_the_confidence():
    picture = draw_network(NETWORK, PLAIN).copy()
    x, y = (
        round(0.8 * coordinate) for coordinate in min(NETWORK.places.values(), key=lambda point: point[1])
    )
    cv2.line(picture, (x + 10, y), (x + 130 if x < 600 else x - 130, y - 25), (0, 150, 150), 5)
    diagram = read_diagram(picture, threads=1)
    assert diagram.confidence < 0.85
    assert diagram.unread.any()


TRIANGLE = {"Aston": (200, 300), "Brill": (750, 400), "Cray": (450, 750)}


def with_arrowheads(ends, *, nodes="discs", is_open=False):
    """Aston, Brill and Cray in a row, with a head at the second of each pair in `ends`."""
    style = Style(font_size=22, line_width=3, colours=("black",), radius=16 if nodes == "discs" else 1)
    picture = Image.fromarray(draw_network(Network(TRIANGLE, [list(TRIANGLE)]), style))
    pen, radius = ImageDraw.Draw(picture), 16 if nodes == "discs" else 70
    for name, (x, y) in TRIANGLE.items() if nodes == "plates" else ():
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), "white", "black", 2)
        pen.text((x, y), name, "black", ImageFont.load_default(22), "mm")
    for tail, head in ends:
        back = np.subtract(TRIANGLE[tail], TRIANGLE[head])
        back = back / np.linalg.norm(back)
        tip, side = TRIANGLE[head] + radius * back, back[::-1] * (9, -9)
        corners = [tuple(point) for point in (tip + 22 * back + side, tip, tip + 22 * back - side)]
        pen.line(corners, "black", 3) if is_open else pen.polygon(corners, "black")
    return np.asarray(picture)


@pytest.mark.parametrize(("nodes", "is_open"), list(product(["discs", "plates"], [False, True])))
def test_no_route_is_given_on_a_map_with_a_one_way_line(nodes, is_open, reasoner_on):
    diagram = read_diagram(with_arrowheads([("Brill", "Cray")], nodes=nodes, is_open=is_open), threads=1)
    reasoner = reasoner_on(world_of(diagram))
    for question in (
        "Can I get from Cray to Aston?",
        "How do I get from Cray to Aston?",
        "How many routes are there from Cray to Aston?",
        "Is Aston part of a cycle?",
        "Which stations can I reach in 1 stop from Cray?",
    ):
        answer = reasoner.ask(question)
        assert (answer.cause, "has arrows" in answer.reason) == (Cause.LOW_CONFIDENCE, True), question
    assert reasoner.ask("Are Cray and Brill adjacent?").answer == "yes"
    assert reasoner.ask("How many stations are there?").answer == "3"


def test_a_line_with_a_head_at_each_end_is_two_way_and_its_map_replaces_a_one_way_map(reasoner_on):
    reasoner, arrow = reasoner_on(World()), ("Brill", "Cray")
    for time, (ends, answer) in enumerate([([arrow], ""), ([arrow, arrow[::-1]], "yes")]):
        telling = telling_of(read_diagram(with_arrowheads(ends), threads=1))
        earlier = tuple(entity.id for entity in reasoner.world.snapshot().entities())
        reasoner.world.tell(replace(telling, retracted=earlier), time)
        assert reasoner.ask("Can I get from Cray to Aston?").answer == answer


def test_a_map_on_a_cluttered_wall_is_found():
    wall = cv2.resize(np.random.default_rng(0).integers(0, 200, (30, 45, 3), np.uint8), (1350, 900))
    wall[50:500, 100:550] = draw_network(NETWORK, Style(side=450, font_size=24))
    diagram = read_diagram(wall, threads=1)
    assert len(diagram.discs) == len(NETWORK.places)
    assert not diagram.is_the_subject


def test_what_is_no_diagram_is_not_read_as_one():
    text = np.full((300, 500, 3), 255, np.uint8)
    for row in range(6):
        cv2.putText(
            text, "Good food on board", (10, 40 + 45 * row), cv2.FONT_HERSHEY_SIMPLEX, 1.2, (0, 0, 0), 3
        )
    table = np.full((300, 500, 3), 255, np.uint8)
    for x, y in product((20, 170, 320), (20, 100, 180)):
        cv2.rectangle(table, (x, y), (x + 150, y + 80), (0, 0, 0), 2)
        cv2.putText(table, "Item", (x + 40, y + 48), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (0, 0, 0), 2)
    noise = np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8)
    blank = [np.full(shape, 255, np.uint8) for shape in ((1, 1, 3), (2, 900, 3))]
    for picture in (draw(1.0), text, table, noise, cv2.resize(noise[:20, :30], (450, 300)), *blank):
        assert read_diagram(picture, threads=1) is None


def test_a_route_question_on_another_picture_says_that_it_shows_no_diagram(reasoner_on):
    world = World()
    world.apply(Update("camera", "", 0.0, Span(0.0, 0.0), LookedFor(frozenset(["cup"]), frozenset())))
    for question in ("Is there a station called Dale?", "How do I get from the kitchen to the lab?"):
        assert "shows no diagram" in reasoner_on(world).ask(question).reason


def test_a_map_tells_nothing_of_what_it_does_not_show(reasoner_on):
    reasoner = reasoner_on(world_of(read_diagram(draw_network(NETWORK, PLAIN), threads=1)))
    name = NETWORK.lines[0][0]
    assert reasoner.ask("Which stations does the red line pass through?").answer == ", ".join(
        sorted(NETWORK.lines[0])
    )
    for question in (f"Does {name} have disabled access?", f"How big is {name}?", "Is there a cup?"):
        assert reasoner.ask(question).cause is Cause.NOT_LOOKED_FOR


def test_the_commands_answer_and_draw(picture):
    first, second = NETWORK.lines[0][:2]
    asked = CliRunner().invoke(
        app, ["ask", f"Are {first} and {second} adjacent?", "--from", str(picture), "--json"]
    )
    assert json.loads(asked.stdout)["answer"] == "yes"
    drawing = picture.with_name("read.png")
    shown = CliRunner().invoke(app, ["read-map", str(picture), "--draw", str(drawing)])
    assert all(name in shown.stdout for name in NETWORK.places)
    assert (np.asarray(Image.open(drawing)) == (0, 120, 0)).all(axis=2).any()
    assert "would replace" in str(
        CliRunner().invoke(app, ["read-map", str(picture), "--draw", str(picture)]).exception
    )


def test_without_the_extra_it_says_what_to_install(picture, reasoner_on, monkeypatch):
    monkeypatch.setattr(ocr, "find_spec", lambda _: None)
    monkeypatch.setattr(ocr, "text_reader", cache(ocr.text_reader.__wrapped__))
    with pytest.raises(ReasonerError, match=r"pip install .*\[maps\]"):
        reasoner_on().observe(picture)


@pytest.mark.parametrize("suite", ["routes", "maps-clegr"])
def test_a_third_of_each_suite(suite, shared_data, reasoner_on):
    folder = shared_data / "suites" / suite

    @cache
    def reasoner_of(source):
        reasoner = reasoner_on()
        reasoner.observe(folder / source)
        return reasoner

    for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()[::3]):
        assert reasoner_of(case["source"]).ask(case["question"]).answer == case["answer"], case
