"""Plays a source into the nodes, each in a real process, and asks them about it."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.client.client import ReasonerClient
from ns_reasoner_ros.nodes.tools.children import COMMAND_LINE, UP, running
from ns_reasoner_ros.nodes.tools.overlay_recorder import OverlayRecorder
from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.sources.frame import Frame

_LOADING_SEC = 1800
_DRAIN_SEC = 1.0
_ASK_SEC = 60.0


def watch_and_ask(
    play_args: Sequence[str],
    up_args: Sequence[str],
    questions: Sequence[str],
    *,
    log: Path,
    limit_sec: float,
    on_progress: Callable[[float], None],
) -> tuple[list[Frame], dict[str, Answer]]:
    """The overlay's frames, and the answer to each question. Their times count from the first frame."""
    log.write_text("")
    with closing(OverlayRecorder()) as recorder, running(log, *UP, *up_args) as nodes:

        def watched_sec() -> float:
            return recorder.frames[-1].stamp - recorder.frames[0].stamp if recorder.frames else 0.0

        with running(log, *COMMAND_LINE, "play", *play_args, "--wait", str(_LOADING_SEC)) as player:
            while player.poll() is None and nodes.poll() is None and watched_sec() < limit_sec:
                recorder.spin_once(0.2)
                on_progress(watched_sec())
            if player.poll() or nodes.poll() is not None:
                raise ReasonerError(
                    f"The demo stopped: {log.read_text().strip().splitlines()[-1]} See {log}."
                )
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
