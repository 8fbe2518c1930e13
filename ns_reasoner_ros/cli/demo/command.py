"""`ns-reasoner demo`"""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.cli.options import Config, Topic
from ns_reasoner_ros.errors import ReasonerError

_MAIN_QUESTION = "Did the person take the cup before opening the box?"
_ABOUT_THE_DRAWING = (
    "Did they open the box before picking up the mug?",
    "What did the person take?",
    "How many times was the box opened?",
    "Is there a cup?",
    "Is there a giraffe?",
)
_ABOUT_ANYTHING = ("What did the person take first?", "What happened?", "How many people were there?")
_DRAWN_STEPS = "# Unpacking\n\n1. Take the cup\n2. Open the box\n"


def demo(
    source: Annotated[
        str | None, typer.Argument(help="Your video, bag or camera (0). Without it, a scene is drawn.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER")] = Path("demo_output"),
    topic: Topic = None,
    config: Config = None,
) -> None:
    """Play a scene through the real nodes, ask about it, and save an annotated picture."""
    from ns_reasoner_ros.cli.demo.picture import save_picture
    from ns_reasoner_ros.cli.printing import print_result
    from ns_reasoner_ros.nodes.availability import require_ros
    from ns_reasoner_ros.nodes.local_dds import local_dds_environment
    from ns_reasoner_ros.sources.drawn.clip import write_clip

    os.environ.update(local_dds_environment())
    require_ros()
    from ns_reasoner_ros.cli.demo.live import watch_and_ask

    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ReasonerError(f"Cannot make the folder {output}: {error.strerror}. Choose another.") from error
    questions = (_MAIN_QUESTION, *(_ABOUT_ANYTHING if source else _ABOUT_THE_DRAWING))
    options = [*(["--topic", topic] if topic else []), *(["--config", str(config)] if config else [])]
    if source is None:
        steps = output / "drawn_steps.txt"
        steps.write_text(_DRAWN_STEPS)
        options += ["--procedure", str(steps)]
        source = str(output / "drawn.mp4")
        write_clip(Path(source))
        results.print(
            f"This scene is drawn, not filmed ({source}): a hand takes a cup, then opens a box.\n"
            "The detector and the nodes are the real ones, and get nothing but its pixels."
        )
    overlays, answers = watch_and_ask(source, topic, config, questions, output / "nodes.log")
    for question, answer in answers.items():
        results.print(f"\n{question}", style="bold")
        print_result(answer)
    save_picture(output / "annotated.png", overlays, answers.values())
    results.print(f"\nWhat the robot saw: {output / 'annotated.png'}")
    results.print("To scrub through it and ask your own questions in a browser, run:")
    results.print(f"  {shlex.join([*_own_command(), 'view', '--from', source, *options])}", style="bold")


def _own_command() -> list[str]:
    """As it was started, since `make demo` leaves it off the PATH."""
    return [sys.executable, "-m", "ns_reasoner_ros"] if sys.argv[0].endswith(".py") else [sys.argv[0]]
