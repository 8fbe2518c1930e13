"""What `ros2 run` and the launch files start: one node in a process."""

import sys
from importlib import import_module

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.availability import require_ros


def scene_parser() -> None:
    _run("scene_parser.node", "SceneParserNode")


def action_parser() -> None:
    _run("action_parser", "ActionParserNode")


def question_service() -> None:
    _run("question_service.node", "QuestionServiceNode")


def effect_predictor() -> None:
    _run("effect_predictor", "EffectPredictorNode")


def _run(module: str, node_class: str) -> None:
    try:
        require_ros()
        from ns_reasoner_ros.nodes.process import leave_workers, run_nodes

        # Imported by name, so that each process loads only what its own node needs.
        run_nodes([getattr(import_module(f"{__package__}.{module}"), node_class)], sys.argv[1:])
        leave_workers()
    except ReasonerError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:  # It came during the imports, before the signals had their handlers.
        sys.exit(0)
