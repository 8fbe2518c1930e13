"""`ns-reasoner play`."""

from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices, progress_bar, results
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.availability import require_ros
from ns_reasoner_ros.printable import printable
from ns_reasoner_ros.sources.open import FOLDER_RATE_HZ, open_source


def play(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(help="A video, a bag, a camera (0, /dev/video0), a picture or a folder of them.")
    ],
    topic: Annotated[str | None, typer.Option(help="The camera to take from a bag that has several.")] = None,
    to: Annotated[str, typer.Option(help="The topic to publish on.")] = "image",
    rate: Annotated[float, typer.Option(help="The speed: 2 is twice as fast as it was recorded.")] = 1.0,
    folder_rate: Annotated[
        float, typer.Option(min=0.001, help="Pictures a second, for a folder of numbered ones.")
    ] = FOLDER_RATE_HZ,
    loop: Annotated[bool, typer.Option("--loop", help="Start again at the end, until Ctrl-C.")] = False,
    wait: Annotated[float, typer.Option(min=0, help="Seconds to wait for a subscriber first.")] = 15.0,
    pace: Annotated[float, typer.Option(hidden=True, help="For the demo: see PlayerNode.")] = 0.0,
) -> None:
    """Publish a video, a bag or a camera as a camera topic, stamped with the present time."""
    if not rate > 0:
        raise ReasonerError(f"Cannot play at --rate {rate:g}. Give a number above 0.")
    opened = open_source(source, topic=topic, folder_rate_hz=folder_rate)
    require_ros()
    from ns_reasoner_ros.nodes.process import ros_context
    from ns_reasoner_ros.nodes.tools.player import PlayerNode

    published = 0
    with ros_context(context.args) as stopping:
        player = PlayerNode(to, stopping, 0.0 if opened.is_live else pace)
        try:
            if opened.topic:
                player.rig.announce(next(opened.frames()))
            if not player.wait_for_subscriber(wait) and not stopping.is_set:
                notices.print(f"Nothing subscribes to {player.topic} yet. Playing all the same.")
            with progress_bar() as progress:
                task = progress.add_task(f"Playing {printable(opened.name)}", total=opened.duration_sec)
                for position_sec in player.play(opened, rate=rate, loop=loop):
                    published += 1
                    progress.update(task, completed=position_sec)
        finally:
            player.destroy_node()
    for loss in opened.losses:
        notices.print(f"Not all of {opened.name} could be played: {loss.reason}.")
    skipped = f", and skipped {opened.broken_frames} broken" if opened.broken_frames else ""
    results.print(f"Published {published} frames on {player.topic}{skipped}.")
