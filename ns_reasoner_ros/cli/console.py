"""Logs and progress bars on a terminal. Only results go to standard output."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.text import Text

from ns_reasoner_ros.printable import printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from ns_reasoner_ros.perception.replay import SceneListener
    from ns_reasoner_ros.perception.scene import Scene
    from ns_reasoner_ros.sources.frame import Frame


class _Console(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(printable(text), **options)


results = _Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
notices = _Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class _NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notices.print(record.getMessage(), style="yellow" if record.levelno >= logging.WARNING else "dim")


def show_log() -> None:
    """Send the package's log to standard error."""
    logger = logging.getLogger("ns_reasoner_ros")
    logger.setLevel(logging.INFO)
    logger.handlers = [_NoticeHandler()]


def progress_bar() -> "Progress":
    """A bar on standard error that shows only on a terminal, and goes when it is done."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    return Progress(*columns, console=notices, transient=True, disable=not notices.is_terminal)


@contextmanager
def watching(description: str) -> Iterator["SceneListener"]:
    """A bar that appears with the first frame, so that it leaves downloads their own."""
    progress = progress_bar()
    task = progress.add_task(printable(description), total=None)

    def advance(frame: "Frame", _scene: "Scene", duration_sec: float | None) -> None:
        progress.start()
        progress.update(task, completed=frame.stamp, total=duration_sec)

    try:
        yield advance
    finally:
        if progress.live.is_started:
            progress.stop()
