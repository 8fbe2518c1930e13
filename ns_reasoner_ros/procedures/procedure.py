"""A procedure, and reading it from a list of steps or from YAML."""

from pathlib import Path


class Procedure:
    """Not built yet."""


def as_procedure(procedure: Procedure | str | Path) -> Procedure:
    """The procedure itself, or the one in a file."""
    raise NotImplementedError
