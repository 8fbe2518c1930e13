"""Runs a trained effect model on one step."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.model_file import ModelCard, path_of, read_model
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.dear.edits import apply_edit
from ns_reasoner_ros.learned.dear.graphs import (
    PLACED_BY,
    Edit,
    Graph,
    Vocabulary,
    encode_graph,
    encode_words,
    fixed_inputs,
)
from ns_reasoner_ros.learned.dear.steps import AbstainError, Step, mention_of
from ns_reasoner_ros.world.facts import AttributeValue

PART = "effects"


class EffectCard(ModelCard):
    """What a trained effect model says about itself."""

    part: Literal["effects"] = "effects"
    vocabulary: Vocabulary
    forms: dict[str, float]
    """Each form that was taught, and how often it was predicted rightly on examples that were kept back."""
    frame_id: str | None = None
    """The frame that offsets were learned in."""


class EffectModel:
    """A trained model of what some forms of steps change."""

    def __init__(self, folder: Path) -> None:
        if not path_of(folder, PART).exists():
            raise ReasonerError(
                f"There is no model of effects in {folder}. "
                "Set effects.trained_model to the folder that `ns-reasoner train effects` wrote."
            )
        file = read_model(folder, PART, EffectCard)
        self._card = file.card
        self._engine: Engine = OnnxEngine(file.path, "fp32", threads=1)
        self.forms: Collection[str] = file.card.forms

    def predict(
        self,
        state: State,
        form: str,
        actor: str,
        fillers: Sequence[tuple[str, ...] | Mapping[str, AttributeValue]],
    ) -> tuple[State, float]:
        step, vocabulary = Step(form, tuple(map(mention_of, fillers)), actor), self._card.vocabulary
        graph = encode_graph(state, step, vocabulary)
        outputs = self._engine.run(
            fixed_inputs(encode_words(step.form, vocabulary), graph.nodes, graph.edges)
        )
        chances = Edit(*(outputs[name][0] for name in Edit._fields))
        edit, sureness = likeliest_edit(graph, chances, vocabulary.masks(step.form))
        if edit.edge_flips[..., PLACED_BY].any() and state.frame_id != self._card.frame_id:
            raise AbstainError(
                f'Where "{form}" puts things was learned in another frame of positions. Train it on this one.'
            )
        confidence = round(min(sureness, self._card.forms[step.form]), 3)
        return apply_edit(graph, state, step, edit, vocabulary), confidence


def likeliest_edit(graph: Graph, chances: Edit, masks: tuple[Array, Array]) -> tuple[Edit, float]:
    """And the network's probability for the whole of it."""
    count = len(graph.ids)
    nodes, edges = chances.node_flips[:count] * masks[0], chances.edge_flips[:count, :count] * masks[1]
    edit = Edit((nodes > 0.5).astype(np.float32), (edges > 0.5).astype(np.float32), chances.offsets[:count])
    cells = np.concatenate([nodes.ravel(), edges.ravel()])
    return edit, float(np.maximum(cells, 1 - cells).prod())
