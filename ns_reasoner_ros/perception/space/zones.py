"""The file of named zones, and their shapes."""

import math
from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat, field_validator, model_validator

from ns_reasoner_ros.perception.vocabulary import load_vocabulary
from ns_reasoner_ros.schema import Schema, read_yaml, validate
from ns_reasoner_ros.sources.geometry import Floats

_MIN_AREA = 1e-6


class Cuboid(Schema):
    """A zone's box in metres, turned about the vertical."""

    center: tuple[float, float, float]
    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    yaw_deg: float = 0.0
    frame: str | None = None
    """None is the camera's own: x away, y left and z up."""

    @field_validator("frame")
    @classmethod
    def _as_tf_spells_it(cls, frame: str | None) -> str | None:
        return (frame or "").strip().lstrip("/") or None

    @property
    def pose(self) -> Floats:
        """From the cube that spans -1 to 1 to this box."""
        cos, sin = math.cos(math.radians(self.yaw_deg)), math.sin(math.radians(self.yaw_deg))
        matrix = np.eye(4)
        matrix[:3, :3] = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) * self.size / 2
        matrix[:3, 3] = self.center
        return matrix


class Zone(Schema):
    """A named part of the picture or of the room."""

    name: str
    polygon: Annotated[tuple[tuple[float, float], ...], Field(min_length=3)] | None = None
    box: Cuboid | None = None
    surface: bool | None = None
    """Whether things are on it, and not in it. None leaves that to the last word of its name."""
    camera: str | None = None
    """The name or the image topic of the one camera that watches it."""

    @field_validator("name")
    @classmethod
    def _as_questions_say_it(cls, name: str) -> str:
        name = " ".join(name.replace("_", " ").lower().split()).removeprefix("the ")
        if not any(map(str.isalpha, name)):
            raise ValueError('give a name in words, such as "left bin"')
        return name

    @model_validator(mode="after")
    def _has_one_shape(self) -> "Zone":
        if (self.polygon is None) == (self.box is None):
            raise ValueError(f'give "{self.name}" either a polygon or a box')
        if self.polygon:
            corners = np.array(self.polygon)
            if corners.min() < 0 or corners.max() > 1:
                raise ValueError(
                    f'the corners of "{self.name}" must be fractions from 0 to 1; divide pixels by the '
                    "picture's width and height"
                )
            if _crosses_itself(corners) or abs(_turn(corners, np.roll(corners, -1, 0)).sum()) < _MIN_AREA:
                raise ValueError(
                    f'"{self.name}" is flat or crosses itself; list its corners in order around it'
                )
        return self

    @property
    def id(self) -> str:
        """The same for every camera, so that they all speak of one entity."""
        return f"zone:{self.name}"

    @cached_property
    def relation(self) -> str:
        if self.surface is not None:
            return "on" if self.surface else "in"
        shipped = load_vocabulary()
        traits = dict(zip(shipped.labels, shipped.traits, strict=True))
        return "on" if {"fixed", "surface"}.issubset(traits.get(self.name.split()[-1], ())) else "in"

    def is_for(self, *camera_names: str | None) -> bool:
        return not self.camera or self.camera.strip("/") in {(name or "").strip("/") for name in camera_names}


class _ZoneFile(Schema):
    zones: tuple[Zone, ...]

    @model_validator(mode="after")
    def _names_differ(self) -> "_ZoneFile":
        for index, zone in enumerate(self.zones):
            for other in self.zones[:index]:
                if zone.name == other.name and (not zone.camera or other.is_for(zone.camera)):
                    raise ValueError(
                        f'two zones are called "{zone.name}"; rename one, or give each its camera'
                    )
        return self


def load_zones(path: str) -> tuple[Zone, ...]:
    """The zones in a file. An empty path gives none."""
    if not path:
        return ()
    content = read_yaml(Path(path).expanduser())
    return validate(_ZoneFile, content if isinstance(content, dict) else {}, path).zones


def _turn(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _crosses_itself(corners: Floats) -> bool:
    starts, ends = corners, np.roll(corners, -1, 0)
    sides = [_turn((ends - starts)[:, None], tips[None] - starts[:, None]) for tips in (starts, ends)]
    straddles = sides[0] * sides[1] < 0
    return bool((straddles & straddles.T).any())
