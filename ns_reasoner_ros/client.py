"""The Python API for the running nodes. It needs ROS, which the names in `ns_reasoner_ros` do not."""

from ns_reasoner_ros.nodes.client.checking import FollowedRuns
from ns_reasoner_ros.nodes.client.client import MapReading, MemoryState, ReasonerClient, Receipt

__all__ = ["FollowedRuns", "MapReading", "MemoryState", "ReasonerClient", "Receipt"]
