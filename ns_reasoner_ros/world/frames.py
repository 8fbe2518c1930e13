"""Keeps all of a World's positions in one frame, whatever its cameras send."""

import logging
from dataclasses import replace

from ns_reasoner_ros.world.facts import Update

logger = logging.getLogger(__name__)


class FrameKeeper:
    """The first camera with positions sets the frame, though a fixed frame displaces a camera's own."""

    def __init__(self) -> None:
        self._frame_id: str | None = None
        self._leader: str | None = None
        self._refused: set[tuple[str, str | None]] = set()

    def admit(self, update: Update) -> tuple[Update, bool]:
        """The update, less positions that do not fit, and whether the World must change to its frame."""
        if update.frame_id is None and not _has_positions(update):
            return update, False
        is_same = update.frame_id == self._frame_id
        if self._leader in (None, update.camera) or (update.frame_id and not self._frame_id):
            is_first = self._leader is None
            self._frame_id, self._leader = update.frame_id, update.camera
            return update, is_first or not is_same
        if is_same and self._frame_id:
            return update, False
        if (update.camera, update.frame_id) not in self._refused:
            self._refused.add((update.camera, update.frame_id))
            logger.warning(
                "Positions from %s are left out: they are not in the frame of those from %s. Publish "
                "transforms that join the cameras.",
                update.camera,
                self._leader,
            )
        unplaced = replace(
            update,
            entities=tuple(replace(each, position=None) for each in update.entities),
            sightings=tuple(replace(each, position=None) for each in update.sightings),
            viewpoint=replace(update.viewpoint, pose=None) if update.viewpoint else None,
        )
        return unplaced, False


def _has_positions(update: Update) -> bool:
    return any(each.position for each in update.entities) or any(each.position for each in update.sightings)
