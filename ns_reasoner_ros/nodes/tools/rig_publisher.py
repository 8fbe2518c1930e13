"""Publishes what a bag's frame has besides its picture: depth, calibration and transforms."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.geometry import Depth, Lens
from ns_reasoner_ros.sources.rig import info_topic
from ns_reasoner_ros.sources.transforms import Link


def frame_id_of(frame: Frame) -> str:
    """The name of the camera's own coordinate frame, for its images' headers."""
    if frame.links:
        return frame.links[0].child
    return frame.geometry.lens.frame_id if frame.geometry else "camera"


class RigPublisher:
    """Publishes depth, calibration and transforms. A topic appears only once a frame has something for it."""

    def __init__(self, node: Node, image_topic: str) -> None:
        self._node, self._image_topic = node, image_topic
        self._depths: Any = None
        self._infos: Any = None
        self._transforms: Any = None

    def announce(self, frame: Frame) -> None:
        """Call this with the first frame before playing, so that subscribers find its topics in time."""
        node = self._node
        if frame.geometry and not self._depths:
            self._depths = node.create_publisher(Image, topics.DEPTH, topics.IMAGE_QOS)
            self._infos = node.create_publisher(CameraInfo, info_topic(self._image_topic), topics.LATCHED_QOS)
        if frame.links and not self._transforms:
            if find_spec("tf2_msgs") is None:
                node.get_logger().warning("Install tf2_msgs to play the bag's transforms", once=True)
                return
            from tf2_msgs.msg import TFMessage

            self._transforms = node.create_publisher(TFMessage, "/tf", 100)

    def publish(self, frame: Frame, stamp: float) -> None:
        self.announce(frame)
        if frame.links and self._transforms:
            transforms = [_to_transform(link, stamp) for link in frame.links]
            self._transforms.publish(self._transforms.msg_type(transforms=transforms))
        if geometry := frame.geometry:
            header = Header(stamp=to_time(stamp), frame_id=geometry.lens.frame_id)
            height, width = frame.image.shape[:2]
            self._infos.publish(_to_info(geometry.lens, width, height, header))
            if geometry.depth is not None:
                self._depths.publish(_to_depth(geometry.depth, header))


def _to_transform(link: Link, stamp: float) -> TransformStamped:
    header = Header(stamp=to_time(stamp), frame_id=link.parent)
    message = TransformStamped(header=header, child_frame_id=link.child)
    shift, turn = message.transform.translation, message.transform.rotation
    shift.x, shift.y, shift.z = link.matrix[:3, 3].tolist()
    turn.x, turn.y, turn.z, turn.w = Rotation.from_matrix(link.matrix[:3, :3]).as_quat().tolist()
    return message


def _to_info(lens: Lens, width: int, height: int, header: Header) -> CameraInfo:
    (fx, fy), (cx, cy) = lens.focal, lens.centre
    k = np.array([[fx * width, 0, cx * width - 0.5], [0, fy * height, cy * height - 0.5], [0, 0, 1]])
    pinhole_model = "rational_polynomial" if len(lens.distortion) == 8 else "plumb_bob"
    return CameraInfo(
        header=header,
        width=width,
        height=height,
        distortion_model="equidistant" if lens.is_fisheye else pinhole_model,
        d=list(lens.distortion),
        k=k.ravel(),
        r=np.eye(3).ravel(),
        p=np.column_stack([k, np.zeros(3)]).ravel(),
    )


def _to_depth(depth: Depth, header: Header) -> Image:
    height, width = depth.shape
    message = Image(header=header, height=height, width=width, encoding="32FC1", step=4 * width)
    message.data.frombytes(depth.astype("<f4").tobytes())
    return message
