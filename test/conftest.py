"""Fixtures that several packages' tests share. Every recording is written by the test that reads it."""

import os
from fractions import Fraction
from pathlib import Path

import pytest

from ns_reasoner_ros import Reasoner
from ns_reasoner_ros.nodes.local_dds import local_dds_environment


def _graph_number():
    """pytest-xdist's workers count on from one number that they share, so no two have the same domain."""
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    return os.getppid() + int(worker.removeprefix("gw")) if worker else None


# Set before anything can start ROS, so that no test and no process of one reaches a network.
os.environ.update(local_dds_environment(_graph_number()))


@pytest.fixture(scope="session", autouse=True)
def data_home(tmp_path_factory):
    """So that no node of a test opens the user's own memory."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("data_home")
        patch.setenv("XDG_DATA_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("NS_REASONER_DATA")
    if not folder:
        pytest.skip("NS_REASONER_DATA does not name the folder with bags/ and suites/")
    return Path(folder)


@pytest.fixture(scope="session")
def released_weights():
    """As the first release's `train` wrote them. Every later release must read them."""
    return Path(__file__).parent / "learned" / "version_1"


@pytest.fixture(scope="session")
def write_video():
    """write_video(path, RGB images, fps=30) gives the path."""
    import av

    def write(path, images, *, fps=30, codec="mpeg4", pixel_format="yuv420p", options=None):
        with av.open(str(path), "w", options=options or {}) as container:
            stream = container.add_stream(codec, rate=Fraction(fps))
            stream.height, stream.width = images[0].shape[:2]
            stream.pix_fmt = pixel_format
            stream.bit_rate = 4_000_000
            for image in images:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
            container.mux(stream.encode())
        return path

    return write


@pytest.fixture(scope="session")
def encode():
    """encode(RGB images, encoder) gives packets with their pictures' numbers. Each eighth is a key frame."""
    import av

    def encode(images, encoder, b_frames=0):
        context = av.CodecContext.create(encoder, "w")
        context.height, context.width = images[0].shape[:2]
        context.pix_fmt, context.time_base = "yuv420p", Fraction(1, 10)
        settings = f"keyint=8:min-keyint=8:scenecut=0:open-gop=0:b-adapt=0:bframes={b_frames}"
        context.options = {f"{encoder[3:]}-params": settings + ":log-level=none" * (encoder == "libx265")}
        frames = [av.VideoFrame.from_ndarray(image, format="rgb24") for image in images]
        for number, frame in enumerate(frames):
            frame.pts = number
        return [(packet.pts, bytes(packet)) for frame in [*frames, None] for packet in context.encode(frame)]

    return encode


@pytest.fixture(scope="session")
def write_bag():
    """write_bag(path, {topic: [(stamp, picture)]}, storage="mcap") gives the path.

    A picture is an RGB array, a 2-D uint16 array of depths, or the bytes of a JPEG. `storage` may also be
    "sqlite3" or "ros1", and `compression` "file" or "message". Messages are received 30 times a second.
    """
    import numpy as np
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_typestore

    def message_of(types, stamp, picture, *, ros1):
        time = types["builtin_interfaces/msg/Time"](*divmod(round(stamp * 1e9), 10**9))
        header = types["std_msgs/msg/Header"](*([0] if ros1 else []), time, "camera")
        if isinstance(picture, bytes):
            return types["sensor_msgs/msg/CompressedImage"](header, "jpeg", np.frombuffer(picture, np.uint8))
        encoding = "rgb8" if picture.ndim == 3 else "16UC1"
        data = np.frombuffer(picture.tobytes(), np.uint8)
        return types["sensor_msgs/msg/Image"](
            header, *picture.shape[:2], encoding, 0, picture[0].nbytes, data
        )

    def write(path, topics, *, storage="mcap", compression=None):
        ros1 = storage == "ros1"
        store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
        serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
        if ros1:
            writer = rosbag1.Writer(path)
        else:
            writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage.upper()])
        if compression:
            writer.set_compression(
                rosbag2.CompressionMode[compression.upper()], rosbag2.CompressionFormat.ZSTD
            )
        with writer:
            for topic, frames in topics.items():
                connection = None
                for index, (stamp, picture) in enumerate(frames):
                    message = message_of(store.types, stamp, picture, ros1=ros1)
                    connection = connection or writer.add_connection(
                        topic, message.__msgtype__, typestore=store
                    )
                    received_ns = 1_700_000_000 * 10**9 + index * 10**9 // 30
                    writer.write(connection, received_ns, serialize(message, message.__msgtype__))
        return path

    return write


class Recorded:
    """Messages as a bag holds them, and `bag(path, [(time of receipt, topic, message)])` to write them."""

    def __init__(self):
        from ns_reasoner_ros.sources.definitions import humble_types

        self._store = humble_types()

    def _make(self, name, *fields):
        return self._store.types[name.replace("/", "/msg/")](*fields)

    def _header(self, stamp, frame):
        time = self._make("builtin_interfaces/Time", *divmod(round(stamp * 1e9), 10**9))
        return self._make("std_msgs/Header", time, frame)

    def image(self, stamp, frame, pixels):
        """RGB, or depth in millimetres."""
        layout = (*pixels.shape[:2], "rgb8" if pixels.ndim == 3 else "16UC1", 0, pixels[0].nbytes)
        return self._make("sensor_msgs/Image", self._header(stamp, frame), *layout, pixels.ravel().view("u1"))

    def info(self, stamp, frame, *, focal=1, model="plumb_bob", distortion=()):
        """For 640 x 480, with the focal length in picture widths."""
        import numpy as np

        k = np.array([[640 * focal, 0, 319.5], [0, 640 * focal, 239.5], [0, 0, 1]])
        matrices = (np.array(distortion, float), k.ravel(), np.eye(3).ravel(), np.c_[k, [0, 0, 0]].ravel())
        roi = self._make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        header = self._header(stamp, frame)
        return self._make("sensor_msgs/CameraInfo", header, 480, 640, model, *matrices, 0, 0, roi)

    def transform(self, stamp, parent, child, translation, rotation=(0, 0, 0, 1)):
        parts = (
            self._make("geometry_msgs/Vector3", *translation),
            self._make("geometry_msgs/Quaternion", *rotation),
        )
        transform = self._make("geometry_msgs/Transform", *parts)
        stamped = self._make("geometry_msgs/TransformStamped", self._header(stamp, parent), child, transform)
        return self._make("tf2_msgs/TFMessage", [stamped])

    def packet(self, kind, stamp, text, data):
        """Of video."""
        import numpy as np

        header, data = self._header(stamp, "eye"), np.frombuffer(data, np.uint8)
        if kind == "CompressedVideo":
            return self._make("foxglove_msgs/CompressedVideo", header.stamp, "eye", data, text)
        if kind == "FFMPEGPacket":
            return self._make(
                "ffmpeg_image_transport_msgs/FFMPEGPacket", header, 0, 0, text, 0, 0, False, data
            )
        return self._make("sensor_msgs/CompressedImage", header, text, data)

    def detections(self, stamp, class_id, centre, size):
        import numpy as np

        make, header = self._make, self._header(stamp, "eye")
        nowhere = make(
            "geometry_msgs/Pose",
            make("geometry_msgs/Point", 0, 0, 0),
            make("geometry_msgs/Quaternion", 0, 0, 0, 1),
        )
        pose = make("geometry_msgs/PoseWithCovariance", nowhere, np.zeros(36))
        result = make(
            "vision_msgs/ObjectHypothesisWithPose", make("vision_msgs/ObjectHypothesis", class_id, 0.9), pose
        )
        box = make(
            "vision_msgs/BoundingBox2D",
            make("vision_msgs/Pose2D", make("vision_msgs/Point2D", *centre), 0),
            *size,
        )
        return make(
            "vision_msgs/Detection2DArray",
            header,
            [make("vision_msgs/Detection2D", header, [result], box, "")],
        )

    def split_bag(self, path, rows, rows_each, storage="mcap"):
        """Gives its parts."""
        path.mkdir()
        parts = []
        for index, first in enumerate(range(0, len(rows), rows_each)):
            whole = self.bag(path.with_name(f"part{index}"), rows[first : first + rows_each], storage)
            (file,) = whole.glob("part*")
            parts.append(file.rename(path / f"run_{index}{file.suffix}"))
        listing = "".join(f"    - {part.name}\n" for part in parts)
        (path / "metadata.yaml").write_text(
            f"rosbag2_bagfile_information:\n  relative_file_paths:\n{listing}"
        )
        return parts

    def bag(self, path, rows, storage="mcap", *, in_order=True):
        from rosbags import rosbag2

        with rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage.upper()]) as writer:
            connections = {}
            for received, topic, message in sorted(rows, key=lambda row: row[0]) if in_order else rows:
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=self._store)
                writer.write(
                    connections[topic], round(received * 1e9), self._store.serialize_cdr(message, kind)
                )
        return path


@pytest.fixture(scope="session")
def recorded():
    return Recorded()


@pytest.fixture(scope="session")
def home():
    """Only entities, relations and states: no robot, no times and no positions."""
    reasoner = Reasoner()
    reasoner.observe(Path(__file__).parent / "effects" / "home.json")
    return reasoner
