"""The flow of key frames into the World, and the `get_pictures` service."""

from functools import partial

from ns_reasoner_interfaces.msg import KeyFrame
from ns_reasoner_interfaces.srv import GetPictures

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import ManagedNode
from ns_reasoner_ros.nodes.messages.answers import from_answer
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.messages.pictures import from_key_frame, to_pictures
from ns_reasoner_ros.nodes.services import Workers, serve
from ns_reasoner_ros.pictures.gallery import Gallery
from ns_reasoner_ros.pictures.picture import EvidencePictures
from ns_reasoner_ros.world.world import World

_SAME_ORIGIN_SEC = 0.001


class PictureService:
    """Keeps the scene parsers' key frames, and serves them as evidence."""

    def __init__(self, node: ManagedNode, world: World) -> None:
        self._node, self._world = node, world
        # With no subscriber, the scene parsers make no key frames.
        if world.key_frames.limit_mb:
            node.create_subscription(KeyFrame, topics.KEY_FRAMES, self._on_key_frame, topics.KEY_FRAMES_QOS)
        serve(node, GetPictures, topics.GET_PICTURES, partial(Workers(node, 1, "pictures").run, self._get))

    def _on_key_frame(self, message: KeyFrame) -> None:
        if self._node.is_active:
            self._world.offer_frame(from_key_frame(message))

    def _get(self, request: GetPictures.Request) -> GetPictures.Response:
        gallery = Gallery(self._world)
        origin = gallery.snapshot.time_origin or 0.0
        if request.has_time or from_time(request.time):
            time = from_time(request.time, 0.0 if request.from_origin else origin)
            return to_pictures(gallery.of_moment(time, request.camera), origin)
        if not request.answer.reason:
            raise ReasonerError("The request has no answer and no time. Give one of them.")
        if not request.from_origin and abs(from_time(request.answer.time_origin) - origin) > _SAME_ORIGIN_SEC:
            why = "The answer is from before the memory was reset or its clock jumped; ask again."
            return to_pictures(EvidencePictures((), why), origin)
        return to_pictures(gallery.of_answer(from_answer(request.answer)), origin)
