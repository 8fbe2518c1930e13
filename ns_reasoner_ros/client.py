"""The Python API for the running nodes. It needs ROS, which the names in `ns_reasoner_ros` do not."""

from ns_reasoner_ros.nodes.client.client import ReasonerClient
from ns_reasoner_ros.nodes.messages.maps import MapReading
from ns_reasoner_ros.nodes.messages.state import MemoryState
from ns_reasoner_ros.nodes.messages.tellings import Receipt

__all__ = ["MapReading", "MemoryState", "ReasonerClient", "Receipt"]
