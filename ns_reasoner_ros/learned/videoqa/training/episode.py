"""What the parsers are trained on, whether simulated or recorded."""

from dataclasses import dataclass

from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.world.facts import Fact


@dataclass(frozen=True)
class Episode:
    scenes: list[Scene]
    facts: list[Fact]
    """All that truly happened, with a start and an end, about the scenes' own tracks."""
