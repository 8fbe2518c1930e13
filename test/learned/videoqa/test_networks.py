import numpy as np
import pytest
import torch

from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, read_model
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.learned.training.fitting import weights_of
from ns_reasoner_ros.learned.videoqa.networks import Card
from ns_reasoner_ros.learned.videoqa.training import fitting
from ns_reasoner_ros.learned.videoqa.training.network import (
    ActionLocaliser,
    RelationTransformer,
    diou_loss,
    focal_loss,
    margin_loss,
)


@pytest.mark.parametrize(("part", "kind"), [("relations", RelationTransformer), ("actions", ActionLocaliser)])
def test_a_shipped_graph_is_this_code_with_its_weights(part, kind):
    file = read_model(SHIPPED_DIR, part, Card)
    network = kind(len(file.card.labels)).eval()
    network.load_state_dict(weights_of(file.graph))
    features = np.random.default_rng(0).normal(0, 0.5, kind.INPUT_SHAPE).astype(np.float32)
    outputs = OnnxEngine(file.path, "fp32", threads=1).run({"features": features})
    expected = network(torch.from_numpy(features))
    for name, value in zip(kind.OUTPUTS, expected if part == "actions" else [expected], strict=True):
        np.testing.assert_allclose(outputs[name], value.detach(), atol=1e-4)


def test_the_localiser_never_looks_ahead():
    torch.manual_seed(0)
    network, features = ActionLocaliser(2), torch.randn(ActionLocaliser.INPUT_SHAPE)
    changed = features.clone()
    changed[:, 24:] += 1
    for level, (first, second) in enumerate(
        zip(network.pyramid(features), network.pyramid(changed), strict=True)
    ):
        same = torch.isclose(first[0], second[0], atol=1e-6).all(0).all(-1)
        assert same.tolist() == [(step + 1) * 2**level <= 24 for step in range(len(same))]


def test_the_losses_on_cases_worked_by_hand():
    truth = torch.tensor([[1.0, 0.0], [1.0, 0.0], [0.0, 0.0]])
    margins = torch.tensor([[1.0, -1.0], [0.0, 0.5], [-2.0, 0.0]])
    assert margin_loss(margins, truth).tolist() == pytest.approx([0, 1.5 + 1 + 1.5, 1])
    assert focal_loss(torch.zeros(1), torch.ones(1)).item() == pytest.approx(np.log(2) / 4)
    intervals = torch.tensor([[2.0, 0.0], [3.0, 1.0], [4.0, 3.0]])
    expected = [0, 2 / 3 + 1 / 9, 1 + (2.5 / 4) ** 2]
    assert diou_loss(intervals, intervals[:1]).tolist() == pytest.approx(expected, abs=1e-5)


def test_a_seed_decides_the_files(monkeypatch):
    monkeypatch.setattr(fitting, "SIMULATED_EPISODES", 3)
    monkeypatch.setattr(fitting, "PRETRAINING_STEPS", {"relations": 2, "actions": 2})
    monkeypatch.setattr(fitting, "PREDICATES", ("touching",))
    monkeypatch.setattr(fitting, "VERBS", ("take",))
    first, again = (fitting.pretrain(1, lambda *_: None) for _ in range(2))
    assert first == again
