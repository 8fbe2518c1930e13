"""The client's side of `read_map`."""

from dataclasses import dataclass

from ns_reasoner_interfaces.srv import ReadMap

from ns_reasoner_ros.nodes.messages.facts import from_entity, from_fact
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.world.facts import Entity, Fact


@dataclass(frozen=True, slots=True)
class MapReading:
    entities: tuple[Entity, ...]
    facts: tuple[Fact, ...]
    confidence: float
    """The probability that no station or connection was missed."""
    drawing: Image | None


def to_read_map(image: Image | None, name: str, *, dry_run: bool, with_drawing: bool) -> ReadMap.Request:
    request = ReadMap.Request(name=name, dry_run=dry_run, with_drawing=with_drawing)
    if image is not None:
        from ns_reasoner_ros.maps.pictures.drawing import encoded

        request.compressed_image.format = "png"
        request.compressed_image.data.frombytes(encoded(image, "PNG"))
    return request


def from_read_map(response: ReadMap.Response) -> MapReading:
    from ns_reasoner_ros.sources.decoder import decode_image

    return MapReading(
        tuple(map(from_entity, response.entities)),
        tuple(map(from_fact, response.facts)),
        response.confidence,
        decode_image(response.drawing) if len(response.drawing.data) else None,
    )
