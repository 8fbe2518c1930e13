"""What `ros2 run` and the launch files start, which is one node in a process, and what `up` starts."""

import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pkgutil import resolve_name

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.availability import require_ros

_NODE_CLASSES = {
    "question_service": "question_service.node:QuestionServiceNode",
    "effect_predictor": "effect_predictor:EffectPredictorNode",
    "action_parser": "action_parser:ActionParserNode",
    "scene_parser": "scene_parser.node:SceneParserNode",
}
"""Imported by name, so that each process loads only what its own node needs.

The memory comes first, so that a file that is refused stops the start before any model loads.
"""


def run(ros_args: Sequence[str], names: Iterable[str] = _NODE_CLASSES) -> None:
    """Run these nodes, or all of them, until Ctrl-C or SIGTERM, and then end the process."""
    require_ros()
    from ns_reasoner_ros.nodes.process import leave_workers, run_nodes

    run_nodes([resolve_name(f"{__package__}.{_NODE_CLASSES[name]}") for name in names], ros_args)
    leave_workers()


def _run_alone(name: str) -> None:
    try:
        run(sys.argv[1:], [name])
    except ReasonerError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:  # It came during the imports, before the signals had their handlers.
        sys.exit(0)


question_service = partial(_run_alone, "question_service")
effect_predictor = partial(_run_alone, "effect_predictor")
action_parser = partial(_run_alone, "action_parser")
scene_parser = partial(_run_alone, "scene_parser")
