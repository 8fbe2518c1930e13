"""The `read_map` service."""

import queue
import re
from dataclasses import replace
from typing import Any

from ns_reasoner_interfaces.srv import ReadMap
from std_msgs.msg import Header

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import ManagedNode, steady_timer
from ns_reasoner_ros.nodes.messages.answers import ENTITY, FACT
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.question_service.intake import Intake
from ns_reasoner_ros.nodes.question_service.memory_services import MemoryServices
from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.nodes.scene_parser.camera import CameraListener
from ns_reasoner_ros.nodes.services import Workers, serve
from ns_reasoner_ros.sources.source import BrokenFrameError
from ns_reasoner_ros.world.maps import MAP

_FRAME_WAIT_SEC = 5.0
_CHECK_PERIOD_SEC = 0.1
_NAME = re.compile(r"[\w -]{1,64}")


class MapService:
    """Reads a map from a given picture or the camera's newest frame, and tells it to the memory."""

    def __init__(self, node: ManagedNode, services: MemoryServices, intake: Intake, threads: int) -> None:
        self._node, self._services, self._intake, self._threads = node, services, intake, threads
        self._workers = Workers(node, 1, "map")
        serve(node, ReadMap, topics.READ_MAP, self._handle)

    async def _handle(self, request: ReadMap.Request) -> ReadMap.Response:
        if request.name and not _NAME.fullmatch(request.name):
            raise ReasonerError("A map's name has up to 64 letters, digits, spaces, - and _. Choose another.")
        given = [image for image in (request.image, request.compressed_image) if len(image.data)]
        if len(given) > 1:
            raise ReasonerError("Give image or compressed_image, not both.")
        arrival = None if given else await self._newest_frame()
        return await self._workers.run(self._read, request, arrival or given[0])

    async def _newest_frame(self) -> Any:
        """It listens only for as long as it takes, so that frames do not otherwise flow to this node."""
        arrivals: queue.SimpleQueue[Arrival] = queue.SimpleQueue()
        listener = CameraListener(self._node, arrivals.put, self._intake.camera_topic or topics.IMAGE)
        listener.follow_publishers()
        timer = steady_timer(self._node, _CHECK_PERIOD_SEC, listener.follow_publishers)

        def wait() -> Any:
            arrival = arrivals.get(timeout=_FRAME_WAIT_SEC)
            while not arrivals.empty():
                arrival = arrivals.get()
            return arrival

        try:
            return await self._workers.run(wait)
        except queue.Empty:
            raise ReasonerError(
                f"No frame came on {listener.topic} in time. Start the camera, or send an image."
            ) from None
        finally:
            self._node.destroy_timer(timer)
            listener.close()

    def _read(self, request: ReadMap.Request, picture: Any) -> ReadMap.Response:
        from ns_reasoner_ros.maps.pictures.drawing import draw_diagram, encoded
        from ns_reasoner_ros.maps.pictures.reader import require_diagram
        from ns_reasoner_ros.maps.pictures.telling import telling_of
        from ns_reasoner_ros.sources.decoder import decode_image, frame_id_of, stamp_of

        try:
            message, image = (
                picture.decode() if isinstance(picture, Arrival) else (picture, decode_image(picture))
            )
            diagram = require_diagram(image, threads=self._threads)
        except BrokenFrameError as error:
            raise ReasonerError(f"The image cannot be used: {error}. Send another.") from error
        name = request.name or MAP
        telling = telling_of(diagram, name)
        if not request.dry_run:
            self._services.store(replace(telling, retracted=self._earlier(name)), self._intake.now())
        response = ReadMap.Response(
            entities=list(map(ENTITY.write, telling.entities)),
            facts=list(map(FACT.write, telling.facts)),
            confidence=float(diagram.confidence),
        )
        if request.with_drawing:
            response.drawing.header = Header(stamp=to_time(stamp_of(message)), frame_id=frame_id_of(message))
            response.drawing.format = "jpeg"
            response.drawing.data.frombytes(encoded(draw_diagram(diagram), "JPEG"))
        return response

    def _earlier(self, name: str) -> tuple[str, ...]:
        """The entities of the map that was read under this name."""
        snapshot = self._services.memory.world.snapshot()
        if (holder := snapshot.entity(name)) and holder.label != MAP:
            raise ReasonerError(f'"{name}" is the id of a {holder.label}. Give the map another name.')
        ids = (entity.id for entity in snapshot.entities())
        return tuple(entity_id for entity_id in ids if holder and entity_id.partition("/")[0] == name)
