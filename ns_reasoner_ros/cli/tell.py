"""`ns-reasoner tell`."""

from ns_reasoner_ros.errors import ReasonerError


def tell() -> None:
    """Not built yet."""
    raise ReasonerError("`tell` is not built yet.")
