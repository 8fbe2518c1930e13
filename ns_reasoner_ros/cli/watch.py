"""`ns-reasoner watch`."""

from ns_reasoner_ros.errors import ReasonerError


def watch() -> None:
    """Not built yet."""
    raise ReasonerError("`watch` is not built yet.")
