"""`ns-reasoner view`."""

from ns_reasoner_ros.errors import ReasonerError


def view() -> None:
    """Not built yet."""
    raise ReasonerError("`view` is not built yet.")
