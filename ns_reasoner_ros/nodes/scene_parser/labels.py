"""The parameter `scene.labels`, which may be set while the scene parser runs."""

from collections.abc import Sequence

from rcl_interfaces.msg import SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.scene_parser import SceneParser
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.vocabulary import vocabulary_of
from ns_reasoner_ros.printable import printable
from ns_reasoner_ros.schema import validate

LABELS = "scene.labels"


class LiveLabels:
    """Checks new labels at once, so that the caller hears of a mistake. The worker does the slow part."""

    def __init__(self, node: Node, settings: SceneSettings) -> None:
        self._node = node
        self._settings = settings
        self.in_use = self._tried = settings.labels
        node.add_on_set_parameters_callback(self._check)

    def hand_to(self, parser: SceneParser) -> None:
        """Call this on the parser's thread."""
        wanted = tuple(self._node.get_parameter(LABELS).value or ())
        if wanted == self._tried:
            return
        self._tried = wanted
        try:
            parser.set_labels(wanted)
        except ReasonerError as error:
            self._node.get_logger().error(printable(f"Keeping the old labels. {error}"))
        else:
            self.in_use = wanted
            self._node.get_logger().info(printable(f"{LABELS} is now [{', '.join(wanted)}]"))

    def _check(self, parameters: Sequence[Parameter]) -> SetParametersResult:
        for parameter in parameters:
            if parameter.name != LABELS:
                continue
            try:
                changed = self._settings.model_dump() | {"labels": parameter.value}
                vocabulary_of(validate(SceneSettings, changed, LABELS))
            except ReasonerError as error:
                return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)
