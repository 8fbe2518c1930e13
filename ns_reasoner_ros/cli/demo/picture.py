"""The demo's annotated picture: the start, the moments that the answers rest on, and the end."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.sources.frame import Frame, Image
from ns_reasoner_ros.world.facts import FactKind

_PANEL_WIDTH = 560
_CAPTION_HEIGHT = 34


def save_picture(path: Path, overlays: Sequence[Frame], answers: Iterable[Answer]) -> None:
    """Write four captioned frames of the overlay as one PNG."""
    actions = {
        evidence.fact.end or evidence.fact.start or 0.0: evidence.text
        for answer in answers
        for evidence in answer.evidence
        if evidence.fact.kind is FactKind.ACTION and evidence.fact.confidence >= 0.5
    }
    end = overlays[-1].stamp
    middle = [*actions.items(), (end / 3, ""), (2 * end / 3, "")][:2]
    panels = [
        _panel(min(overlays, key=lambda frame: abs(frame.stamp - time)), text)
        for time, text in ((0.0, "start"), *sorted(middle), (end, "end"))
    ]
    sheet = np.vstack([np.hstack(panels[:2]), np.hstack(panels[2:])])
    path.write_bytes(cv2.imencode(".png", sheet[..., ::-1])[1].tobytes())


def _panel(frame: Frame, text: str) -> Image:
    height, width = frame.image.shape[:2]
    image = cv2.resize(
        frame.image, (_PANEL_WIDTH, _PANEL_WIDTH * height // width), interpolation=cv2.INTER_AREA
    )
    panel = cv2.copyMakeBorder(image, 2, _CAPTION_HEIGHT, 2, 2, cv2.BORDER_CONSTANT, value=(25, 25, 25))
    caption, origin = f"{frame.stamp:.1f} s  {text}", (10, panel.shape[0] - 11)
    cv2.putText(panel, caption, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255), 1, cv2.LINE_AA)
    return np.asarray(panel, np.uint8)
