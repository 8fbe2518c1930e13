"""The step after the scene parser: positions, then zones."""

import logging
from collections.abc import Sequence

from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.space.locator import Locator
from ns_reasoner_ros.perception.space.occupancy import Occupancy
from ns_reasoner_ros.perception.space.settings import SpaceSettings
from ns_reasoner_ros.perception.space.zones import load_zones
from ns_reasoner_ros.sources.geometry import Geometry

logger = logging.getLogger(__name__)


class Surveyor:
    """Adds positions and zones to one camera's scenes."""

    def __init__(self, settings: SpaceSettings, camera_names: Sequence[str] = ("camera",)) -> None:
        """A zone may know this camera by any of `camera_names`."""
        zones = load_zones(settings.zones)
        self.zones = tuple({zone.id: zone for zone in zones if zone.is_for(*camera_names)}.values())
        if zones and not self.zones:
            logger.warning("%s has no zone for the camera %s.", settings.zones, camera_names[0])
        self._locator = Locator(settings.min_move_m)
        self._occupancy = Occupancy(self.zones)

    def update(self, scene: Scene, geometry: Geometry | None) -> Scene:
        return self._occupancy.update(self._locator.update(scene, geometry), geometry)
