"""What the training of every network shares."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Is told the task's name, how much of it is done, and of how much."""
