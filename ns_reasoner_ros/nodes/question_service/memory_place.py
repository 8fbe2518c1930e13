"""Which file, if any, the question service keeps its memory in."""

from pathlib import Path

from platformdirs import user_data_path
from rclpy.node import Node

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.memory import Memory
from ns_reasoner_ros.world.privacy import make_private_folder
from ns_reasoner_ros.world.settings import AUTO, RAM_ONLY, MemorySettings


def open_memory(node: Node, settings: MemorySettings) -> Memory:
    # A replay on simulated time is not the robot's own past.
    if settings.file == AUTO and not node.get_parameter("use_sim_time").value:
        return _open_default(_default_file(node), settings)
    return Memory(settings)


def _default_file(node: Node) -> Path:
    """No name in ROS has a dot, so no two namespaces share a file."""
    parts = [f"domain{node.context.get_domain_id()}", *filter(None, node.get_namespace().split("/")), "db"]
    return user_data_path("ns_reasoner") / "memory" / ".".join(parts)


def _open_default(path: Path, settings: MemorySettings) -> Memory:
    remedy = f'Set memory.file to another .db file, or to "{RAM_ONLY}" for RAM only.'
    try:
        make_private_folder(path.parent)
        return Memory(settings.model_copy(update={"file": str(path)}))
    except OSError as error:
        raise ReasonerError(
            f"Cannot make {path.parent} for the memory: {error.strerror}. {remedy}"
        ) from error
    except ReasonerError as error:
        raise ReasonerError(f"{error} {remedy}") from error
