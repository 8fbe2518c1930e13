"""Made-up metro maps with their truth, for scoring and timing the reader."""

import math
import random
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from PIL import Image as Pictures
from PIL import ImageDraw, ImageFont

from ns_reasoner_ros.sources.frame import Image

Point = tuple[float, float]

_COLOURS = ("#d7263d", "#1b65b8", "#2e9e48", "#f28c18", "#8a4fbf", "#17b3c4", "#8b5a3c", "#e56fb5")
_SYLLABLES = "bar den fil gor ham kes lum mon nix pra quay sto twy vel"
_OVERSAMPLING = 2
_LABEL_SIDES = {"above": (0, -1, "ms"), "below": (0, 1, "mt"), "right": (1, 0, "lm"), "inside": (0, 0, "mm")}


@dataclass(frozen=True, slots=True)
class Style:
    """How a map is drawn. Lengths are in pixels of a picture 1000 wide, which is then brought to `side`."""

    side: int = 1000
    radius: int = 16
    line_width: int = 6
    font_size: int = 15
    font: str | None = None
    colours: tuple[str, ...] = _COLOURS
    paper: str = "white"
    ink: str = "black"
    labels: Literal["above", "below", "right", "inside"] = "above"
    rings: bool = False
    bends: bool = False
    two_words: bool = False


@dataclass(frozen=True, slots=True)
class Network:
    """Where each station is, and the stations of each line in order."""

    places: dict[str, Point]
    lines: list[list[str]]

    @property
    def links(self) -> set[frozenset[str]]:
        return {frozenset(pair) for line in self.lines for pair in pairwise(line)}


def random_network(seed: int, lines: int = 5, stops: int = 8, style: Style | None = None) -> Network:
    """A map whose lines wander among scattered stations, cross, share stretches and run under labels."""
    generator, style = random.Random(seed), style or Style()
    places: dict[str, Point] = {}
    for _ in range(40 * lines * stops):
        point = generator.uniform(90, 860), generator.uniform(90, 910)
        if len(places) < lines * stops and all(math.dist(point, taken) > 105 for taken in places.values()):
            name = "".join(generator.sample(_SYLLABLES.split(), 2)).title()
            places[name + " Park" * (style.two_words and generator.random() < 0.5)] = point

    def is_clear(one: str, other: str) -> bool:
        way = np.linspace(places[one], places[other], 40)
        others = (spot for name, spot in places.items() if name not in (one, other))
        return all(np.linalg.norm(way - spot, axis=1).min() > 1.8 * style.radius for spot in others)

    routes: list[list[str]] = []
    for _ in range(lines):
        route = [generator.choice(generator.choice(routes) if routes else list(places))]
        for _ in range(stops - 1):
            near = sorted(places.keys() - route, key=lambda stop: math.dist(places[stop], places[route[-1]]))
            options = [stop for stop in near[:5] if is_clear(route[-1], stop)]
            route += generator.sample(options, min(1, len(options)))
        routes.append(route)
    served = {name for route in routes for name in route}
    return Network({name: spot for name, spot in places.items() if name in served}, routes)


def draw_network(network: Network, style: Style | None = None) -> Image:
    """The map as an RGB picture."""
    style, zoom = style or Style(), _OVERSAMPLING
    picture = Pictures.new("RGB", (1000 * zoom, 1000 * zoom), style.paper)
    pen, fills = ImageDraw.Draw(picture), {}
    for link in sorted(map(sorted, network.links)):
        sharing = [n for n, line in enumerate(network.lines) if link in map(sorted, pairwise(line))]
        start, end = (np.array(network.places[end_name]) for end_name in link)
        across = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        bends = style.bends and len(sharing) == 1
        bow = 0.15 * math.dist(start, end) * bends * np.sin(np.linspace(0, np.pi, 24))
        for place, number in enumerate(sharing):
            shift = (place - (len(sharing) - 1) / 2) * style.line_width
            way = np.linspace(start, end, 24) + (shift + bow)[:, None] * across
            pen.line((way * zoom).ravel().tolist(), style.colours[number], style.line_width * zoom, "curve")
            fills.update(dict.fromkeys(link, style.colours[number]))
    size, radius = style.font_size * zoom, style.radius * zoom
    font = ImageFont.truetype(style.font, size) if style.font else ImageFont.load_default(size)
    right, down, anchor = _LABEL_SIDES[style.labels]
    right, down = right * (radius + 2 * zoom), down * (radius + 2 * zoom)
    for name, (x, y) in network.places.items():
        box = (x * zoom - radius, y * zoom - radius, x * zoom + radius, y * zoom + radius)
        colour = fills.get(name, style.ink)
        pen.ellipse(box, *((style.paper, style.ink) if style.rings else (colour, colour)), 3 * zoom)
    for name, (x, y) in network.places.items():
        pen.text((x * zoom + right, y * zoom + down), name, style.ink, font, anchor)
    return np.asarray(picture.resize((style.side, style.side), Pictures.Resampling.LANCZOS))
