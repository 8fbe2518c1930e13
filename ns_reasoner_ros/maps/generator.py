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
_SYLLABLES = [
    "bar",
    "den",
    "fil",
    "gor",
    "ham",
    "kes",
    "lum",
    "mon",
    "nix",
    "pra",
    "quay",
    "sto",
    "twy",
    "vel",
]
_OVERSAMPLING = 2


@dataclass(frozen=True, slots=True)
class Style:
    """Lengths are in pixels of a picture 1000 wide, which is then brought to `side`."""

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
    places: dict[str, Point]
    lines: list[list[str]]

    @property
    def links(self) -> set[frozenset[str]]:
        return {frozenset(pair) for line in self.lines for pair in pairwise(line)}


def random_network(seed: int, lines: int = 5, stops: int = 8, style: Style | None = None) -> Network:
    """Lines wander among scattered stations. They cross, share stretches, and run under labels."""
    generator, style = random.Random(seed), style or Style()
    places: dict[str, Point] = {}
    for _ in range(40 * lines * stops):
        point = generator.uniform(90, 860), generator.uniform(90, 910)
        if len(places) < lines * stops and all(math.dist(point, it) > 105 for it in places.values()):
            name = "".join(generator.sample(_SYLLABLES, 2)).title()
            places[name + " Park" * (style.two_words and generator.random() < 0.5)] = point

    def is_clear(one: str, other: str) -> bool:
        way = np.linspace(places[one], places[other], 40)
        others = (it for name, it in places.items() if name not in (one, other))
        return all(np.linalg.norm(way - it, axis=1).min() > 1.8 * style.radius for it in others)

    routes: list[list[str]] = []
    for _ in range(lines):
        route = [generator.choice(generator.choice(routes) if routes else list(places))]
        for _ in range(stops - 1):
            near = sorted(places.keys() - route, key=lambda it: math.dist(places[it], places[route[-1]]))
            options = [it for it in near[:5] if is_clear(route[-1], it)]
            route += generator.sample(options, min(1, len(options)))
        routes.append(route)
    return Network({name: it for name, it in places.items() if any(name in line for line in routes)}, routes)


def draw_network(network: Network, style: Style | None = None) -> Image:
    style, zoom = style or Style(), _OVERSAMPLING
    picture = Pictures.new("RGB", (1000 * zoom, 1000 * zoom), style.paper)
    pen, fills = ImageDraw.Draw(picture), {}
    for link in sorted(map(sorted, network.links)):
        sharing = [n for n, line in enumerate(network.lines) if link in map(sorted, pairwise(line))]
        start, end = (np.array(network.places[it]) for it in link)
        across = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        bow = 0.15 * math.dist(start, end) * (style.bends and len(sharing) == 1)
        for place, number in enumerate(sharing):
            shift = (place - (len(sharing) - 1) / 2) * style.line_width
            way = (
                np.linspace(start, end, 24)
                + (shift + bow * np.sin(np.linspace(0, np.pi, 24)))[:, None] * across
            )
            pen.line((way * zoom).ravel().tolist(), style.colours[number], style.line_width * zoom, "curve")
            fills.update(dict.fromkeys(link, style.colours[number]))
    size, radius = style.font_size * zoom, style.radius * zoom
    font = ImageFont.truetype(style.font, size) if style.font else ImageFont.load_default(size)
    gap = radius + 2 * zoom
    sides = {
        "above": (0, -gap, "ms"),
        "below": (0, gap, "mt"),
        "right": (gap, 0, "lm"),
        "inside": (0, 0, "mm"),
    }
    right, down, anchor = sides[style.labels]
    for name, (x, y) in network.places.items():
        box = (x * zoom - radius, y * zoom - radius, x * zoom + radius, y * zoom + radius)
        colour = fills.get(name, style.ink)
        pen.ellipse(box, *((style.paper, style.ink) if style.rings else (colour, colour)), 3 * zoom)
    for name, (x, y) in network.places.items():
        pen.text((x * zoom + right, y * zoom + down), name, style.ink, font, anchor)
    return np.asarray(picture.resize((style.side, style.side), Pictures.Resampling.LANCZOS))
