"""Plays a source into the nodes, each in a real process, and asks them about it."""

import math
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ns_reasoner_ros.cli.console import notices, progress_bar
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.client.client import ReasonerClient
from ns_reasoner_ros.nodes.tools.children import COMMAND_LINE, UP, running
from ns_reasoner_ros.nodes.tools.overlay_recorder import OverlayRecorder
from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.settings import load_settings
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.open import open_source

_CAMERA_SEC = 20.0
_LOADING_SEC = 1800
_DRAIN_SEC = 1.0
_ASK_SEC = 60.0


def watch_and_ask(
    source: str, topic: str | None, config: Path | None, questions: Sequence[str], log: Path
) -> tuple[list[Frame], dict[str, Answer]]:
    """The overlay's frames, and the answer to each question. Their times count from the first frame."""
    opened = open_source(source, topic=topic)
    limit_sec = _CAMERA_SEC if opened.is_live else math.inf
    up = [*UP, "--config", str(config)] if config else UP
    play = [
        *COMMAND_LINE,
        "play",
        source,
        "--wait",
        str(_LOADING_SEC),
        *(["--topic", topic] if topic else []),
    ]
    play += ["--pace", str(load_settings(config).scene.frame_period_sec)]
    notices.print(f"Playing {opened.name} into the nodes. Their log is {log}.")
    log.write_text("")
    with progress_bar() as progress, closing(OverlayRecorder()) as recorder, running(log, *up) as nodes:
        task = progress.add_task("Watching", total=_CAMERA_SEC if opened.is_live else opened.duration_sec)

        def watched_sec() -> float:
            return recorder.frames[-1].stamp - recorder.frames[0].stamp if recorder.frames else 0.0

        with running(log, *play) as player:
            while player.poll() is None and nodes.poll() is None and watched_sec() < limit_sec:
                recorder.spin_once(0.2)
                progress.update(task, completed=watched_sec())
            if player.poll() or nodes.poll() is not None:
                last_line = log.read_text().strip().splitlines()[-1]
                raise ReasonerError(f"The demo stopped: {last_line} See {log}.")
        deadline = time.monotonic() + _DRAIN_SEC
        while time.monotonic() < deadline or (not recorder.frames and time.monotonic() < deadline + _ASK_SEC):
            recorder.spin_once(0.1)
        if not recorder.frames:
            raise ReasonerError(f"The scene parser got no usable frame. See {log}.")
        with ReasonerClient() as client:
            # The camera has stopped, so the questions are about the time up to its last frame.
            until = max(watched_sec(), 0.001)
            answers = {text: client.ask(text, until=until, timeout_sec=_ASK_SEC) for text in questions}
    origin = recorder.frames[0].stamp
    return [Frame(frame.stamp - origin, frame.image) for frame in recorder.frames], answers
