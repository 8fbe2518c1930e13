"""`ns-reasoner doctor`"""

from itertools import chain
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.cli.doctor.finding import Verdict
from ns_reasoner_ros.cli.options import Config

_STYLES = {Verdict.OK: "green", Verdict.WARNING: "yellow", Verdict.FAILED: "red", Verdict.SKIPPED: "dim"}


def doctor(
    topic: Annotated[str, typer.Option(help="The camera's topic.")] = "image",
    wait: Annotated[float, typer.Option(min=0, help="The longest to wait for its frames, in seconds.")] = 4.0,
    config: Config = None,
) -> None:
    """Check the models, the GPU, TensorRT, ROS and the camera, and give the remedy for what is wrong."""
    from ns_reasoner_ros.cli.doctor.inference import check_inference
    from ns_reasoner_ros.cli.doctor.ros import check_ros
    from ns_reasoner_ros.settings import load_settings

    verdicts = set()
    for finding in chain(check_inference(load_settings(config).inference), check_ros(topic, wait)):
        verdicts.add(finding.verdict)
        results.print(
            f"{finding.verdict.value:8} {finding.subject}: {finding.found}", style=_STYLES[finding.verdict]
        )
        if finding.remedy:
            results.print(f"{'':8} {finding.remedy}")
    if Verdict.FAILED in verdicts:
        raise typer.Exit(1)
