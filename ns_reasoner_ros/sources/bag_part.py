"""One file of a ROS 1 or ROS 2 bag, however it is stored."""

import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.interfaces import Connection

from ns_reasoner_ros.sources.clock import JITTER_SEC
from ns_reasoner_ros.sources.definitions import humble_types

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

_Row = tuple[Connection, int, bytes]


class BagPart:
    def __init__(self, path: Path, resources: ExitStack) -> None:
        self.path = path
        reader = AnyReader([_unpacked(path, resources)], default_typestore=humble_types())
        self._reader = resources.enter_context(reader)
        self.connections = [each for each in reader.connections if each.msgcount]
        self.topics = {each.topic for each in reader.connections}
        self.start_sec, self.end_sec = reader.start_time * 1e-9, reader.end_time * 1e-9

    def messages(
        self, topics: Collection[str], types: Collection[str], camera: str | None
    ) -> Iterator[tuple[str, float, Any]]:
        """By time of receipt, or as written if the recorder's clock was set back while it heard `camera`."""
        connections = [each for each in self.connections if each.topic in topics and each.msgtype in types]
        if not connections:  # To the reader, none means all.
            return
        is_rewound = self._reader.is2 and self._is_rewound([c for c in connections if c.topic == camera])
        rows = self._as_written(connections) if is_rewound else self._reader.messages(connections)
        for connection, received_ns, data in rows:
            # Only metadata.yaml says that messages are compressed, and a file may come without it.
            packed = self._reader.is2 and data[:4] == _ZSTD_MAGIC
            try:
                message = self._reader.deserialize(
                    zstd.decompress(data) if packed else data, connection.msgtype
                )
            except (AnyReaderError, zstd.ZstdError):
                message = None
            yield connection.topic, received_ns * 1e-9, message

    def _is_rewound(self, connections: list[Connection]) -> bool:
        times = (received_ns * 1e-9 for _, received_ns, _ in self._as_written(connections))
        return bool(connections) and any(later < earlier - JITTER_SEC for earlier, later in pairwise(times))

    def _as_written(self, connections: list[Connection]) -> Iterator[_Row]:
        """rosbags' own readers sort by time."""
        reader: Any = self._reader.readers[0]
        if hasattr(reader.storage, "messages_scan"):
            yield from reader.storage.messages_scan(connections)
            return
        by_id = {each.id: each for each in connections}
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN {(*by_id, -1)} ORDER BY id"
        for topic_id, received_ns, data in reader.storage.dbconn.execute(query):
            yield by_id[topic_id], received_ns, data


def _unpacked(path: Path, resources: ExitStack) -> Path:
    if path.suffix != ".zstd":
        return path
    unpacked = Path(resources.enter_context(TemporaryDirectory()), path.stem)
    with zstd.open(path, "rb") as packed, unpacked.open("wb") as output:
        shutil.copyfileobj(packed, output)
    return unpacked
