"""Whether ROS is here. Call this before importing any module of this package that uses it."""

from importlib import import_module
from typing import NamedTuple

from ns_reasoner_ros.errors import ReasonerError


class Need(NamedTuple):
    """A module of ROS that must import, and what to do if it does not."""

    module: str
    remedy: str


RCLPY = Need("rclpy", "Source ROS 2, or run `make setup` in the checkout and use .venv/bin/ns-reasoner.")
INTERFACES = Need(
    "ns_reasoner_interfaces.srv", "Build interfaces/ with colcon and source it, or run `make setup`."
)


def why_missing(need: Need) -> str | None:
    """The first line of its import's error, or None if it imports."""
    try:
        import_module(need.module)
    except ImportError as error:
        return str(error).partition("\n")[0]
    return None


def require_ros() -> None:
    """Raise a ReasonerError with the remedy unless rclpy and the interfaces import."""
    for need in (RCLPY, INTERFACES):
        if cause := why_missing(need):
            raise ReasonerError(f"This needs {need.module.partition('.')[0]} ({cause}). {need.remedy}")
