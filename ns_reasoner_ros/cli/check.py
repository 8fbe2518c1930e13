"""`ns-reasoner check`."""

from ns_reasoner_ros.errors import ReasonerError


def check() -> None:
    """Not built yet."""
    raise ReasonerError("`check` is not built yet.")
