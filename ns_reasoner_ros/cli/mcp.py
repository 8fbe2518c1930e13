"""`ns-reasoner mcp`."""

from ns_reasoner_ros.errors import ReasonerError


def mcp() -> None:
    """Not built yet."""
    raise ReasonerError("`mcp` is not built yet.")
