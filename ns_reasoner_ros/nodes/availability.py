"""Whether ROS is here. Call this before importing any module of this package that uses it."""

from importlib import import_module

from ns_reasoner_ros.errors import ReasonerError

_REMEDIES = {
    "rclpy": "Source ROS 2, or run `make setup` in the checkout and use .venv/bin/ns-reasoner.",
    "ns_reasoner_interfaces.srv": "Build interfaces/ with colcon and source it, or run `make setup`.",
}


def require_ros() -> None:
    for module, remedy in _REMEDIES.items():
        try:
            import_module(module)
        except ImportError as error:
            cause = str(error).partition("\n")[0]
            raise ReasonerError(f"This needs {module.partition('.')[0]} ({cause}). {remedy}") from error
