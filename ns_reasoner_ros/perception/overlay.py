"""Draws what the scene parser sees."""

import cv2

from ns_reasoner_ros.perception.scene import Condition, Scene
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.world.facts import Box

_PERSON_COLOUR = (70, 160, 255)
_THING_COLOURS = {
    Condition.AT_REST: (60, 200, 90),
    Condition.HIDDEN: (170, 170, 170),
    Condition.LOOSE: (255, 170, 30),
}
_MIN_CONFIDENCE = 0.5


def draw_overlay(image: Image, scene: Scene) -> Image:
    """A copy with persons in blue, and things in green at rest, grey hidden and orange in motion."""
    canvas = image.copy()
    held = {relation.object for relation in scene.relations if relation.predicate == "holding"}
    for thing in scene.things:
        entity = thing.entity
        if thing.condition in _THING_COLOURS and entity.confidence >= _MIN_CONFIDENCE:
            caption = f"{entity.label} {entity.confidence:.2f}" + (" held" if entity.id in held else "")
            _draw_box(canvas, thing.box, _THING_COLOURS[thing.condition], caption)
    for person in scene.persons:
        if person.present:
            for hand in person.hands:
                _draw_box(canvas, hand, _PERSON_COLOUR, "")
            _draw_box(canvas, person.box, _PERSON_COLOUR, f"person {person.entity.confidence:.2f}")
    return canvas


def _draw_box(canvas: Image, box: Box, colour: tuple[int, int, int], caption: str) -> None:
    height, width = canvas.shape[:2]
    left, top, right, bottom = (
        round(edge * side) for edge, side in zip(box, (width, height) * 2, strict=True)
    )
    scale = max(width, height) / 1300
    cv2.rectangle(canvas, (left, top), (right, bottom), colour, max(round(3 * scale), 1))
    if caption:
        (text_width, text_height), descent = cv2.getTextSize(caption, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
        x, y = max(left, 0), max(top, text_height + descent)
        cv2.rectangle(canvas, (x, y - text_height - descent), (x + text_width, y), colour, cv2.FILLED)
        cv2.putText(
            canvas, caption, (x, y - descent), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), 1, cv2.LINE_AA
        )
