"""Runs a program through the trained graph network, which is one layer run once for each step."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, ModelCard, read_model
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.learned.arrays import Array, stacked
from ns_reasoner_ros.learned.estimate import Calibration, attended, estimate
from ns_reasoner_ros.learned.graph2seq.executor import steps
from ns_reasoner_ros.learned.graph2seq.executor.steps import MAX_NODES, OPS, GraphStep, SceneProgram
from ns_reasoner_ros.reasoning.answer import Answer, Question, Step
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.executor import Executor, window_for
from ns_reasoner_ros.reasoning.program import read_program
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import LIKELY, NoAnswerError
from ns_reasoner_ros.world.facts import Span
from ns_reasoner_ros.world.snapshot import Snapshot

PART = "executor"
WIDTH = 32

_GROUNDS = "by a graph network, which may take a near fit for the thing that was described"


class ExecutorCard(ModelCard):
    """What the executor's file says of itself."""

    part: Literal["executor"] = "executor"
    calibration: Calibration


def layer_inputs(step: GraphStep, states: list[Array]) -> dict[str, Array]:
    """One step as the exported layer takes it. `states` are those of the earlier steps."""
    blank = np.zeros((MAX_NODES, WIDTH), np.float32)
    first, second, *_ = (*(states[place] for place in step.inputs), blank, blank)
    return {
        "op": np.eye(len(OPS), dtype=np.float32)[[step.op]],
        "first": first[None],
        "second": second[None],
        "nodes": stacked([step.nodes], (MAX_NODES, steps.NODE_WIDTH)),
        "edges": stacked([step.edges], (MAX_NODES, MAX_NODES, steps.EDGE_WIDTH)),
    }


class GraphExecutor:
    """Answers a question about a scene by running its program through the network."""

    def __init__(self, folder: str) -> None:
        file = read_model(Path(folder).expanduser() if folder else SHIPPED_DIR, PART, ExecutorCard)
        self._calibration = file.card.calibration
        self._engine: Engine = OnnxEngine(file.path, "fp32", threads=1)

    def answer(
        self, snapshot: Snapshot, question: Question, exact: Answer, settings: AnswerSettings
    ) -> Answer | None:
        """Runs the program of `exact` again. None means that the exact answer should stand."""
        budget, program = Budget(question.timeout_sec or settings.timeout_sec), read_program(exact.program)
        executor = Executor(snapshot, window_for(snapshot, question, settings), budget)
        window = executor.context.window
        if window.past_doubt or window.present_doubt:
            return None
        try:
            scene = steps.scene_program(executor, program)
            if scene is None:
                return None
            scores = self._run(scene)
            chances = self._calibration.chances(steps.scores_of(scene.slots, scores[-1]))
            chance_of = dict(zip(scene.slots, chances.tolist(), strict=True))
            chance_of.pop("", None)  # A value that no node has.
            if not chance_of:
                return None
            chosen = _chosen(scene, scores)
            moment = Span(window.end, window.end)
            last = next(reversed(chosen.values()))
            evidence = [attended(executor.context, number, share, moment) for number, share in last.items()]
            answer = estimate(executor.context, chance_of, question.choices, _GROUNDS, evidence)
        except NoAnswerError:
            return None
        trace = tuple(Step(text, _summary(executor.context, shares)) for text, shares in chosen.items())
        return replace(answer, understood_as=exact.understood_as, program=exact.program, trace=trace)

    def _run(self, scene: SceneProgram) -> list[Array]:
        states: list[Array] = []
        scores = []
        for step in scene.steps:
            outputs = self._engine.run(layer_inputs(step, states))
            states.append(outputs["state"][0].copy())
            scores.append(outputs["scores"][0].copy())
        return scores


def _chosen(scene: SceneProgram, scores: list[Array]) -> dict[str, dict[int, float]]:
    """For each step that selects things, those that it likely selects."""
    chosen = {}
    for step, step_scores in zip(scene.steps, scores, strict=True):
        if step.program.op in steps.SELECTING:
            shares = (1 + np.tanh(step_scores[steps.NODES] / 2)) / 2
            pairs = zip(scene.numbers, shares.tolist(), strict=False)
            chosen[step.program.text] = {number: share for number, share in pairs if share >= LIKELY}
    return chosen


def _summary(context: Context, shares: dict[int, float]) -> str:
    selected = (f"{context.entity(number).id} ({share:.2f})" for number, share in shares.items())
    return ", ".join(selected) or "none"
