import logging
import os
import shutil
import socket
from dataclasses import replace

import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference import backend, catalog
from ns_reasoner_ros.inference.phrases import DetectorPhrases
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore, write_atomically
from ns_reasoner_ros.inference.torch_device import TorchDevice
from ns_reasoner_ros.perception.recognition.budget import Budget
from ns_reasoner_ros.perception.recognition.detector import Detector
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import load_vocabulary
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.sources.frame import Frame

CPU = InferenceSettings(backend="cpu")


@pytest.mark.parametrize("name", ["tensorrt", "cuda"])
def test_a_missing_gpu_is_an_error(monkeypatch, name):
    monkeypatch.setattr(backend, "has_gpu", lambda: False)
    with pytest.raises(ReasonerError, match=f"{name} back end was asked for, but no NVIDIA GPU"):
        backend.load_backend(InferenceSettings(backend=name))
    assert backend.choose_backend("auto") == "cpu"


def test_auto_says_why_a_gpu_goes_unused(monkeypatch, caplog):
    monkeypatch.setattr(backend, "has_gpu", lambda: True)
    monkeypatch.setattr(backend, "find_spec", lambda module: module != "tensorrt")
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CUDAExecutionProvider"])
    assert backend.choose_backend("auto") == "cuda"
    assert "tensorrt is not used: Python cannot find tensorrt" in caplog.text


def test_a_copied_folder_makes_its_graphs_with_no_network(tmp_path, monkeypatch, caplog):
    store = ModelStore()
    for network in catalog.IMAGE_NETWORKS:
        store.checkpoint(network.checkpoint)
    shutil.copytree(store.folder / "checkpoints", tmp_path / "checkpoints", copy_function=os.symlink)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("looked up a host"))
    settings = InferenceSettings(backend="cpu", models_dir=str(tmp_path))
    with caplog.at_level(logging.INFO, "ns_reasoner_ros"):
        backend.load_backend(settings)
    assert "ONNX Runtime on the CPU (detector int8" in caplog.text
    assert backend.provenance(settings) == backend.provenance(CPU)


def test_an_unwritable_folder_is_named(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(ReasonerError, match=r"Cannot write .*NS_REASONER_MODELS"):
        write_atomically(tmp_path / "file" / "graph.onnx", b"graph")


def test_the_gpu_paths_torch_code_finds_what_opencv_finds():
    """On CPU tensors, around the CPU's engine."""
    on_cpu, device = backend.load_backend(CPU), TorchDevice("cpu")

    class TensorEngine:
        precision = on_cpu.detector.precision

        def run(self, inputs):
            outputs = on_cpu.detector.run({name: device.download(value) for name, value in inputs.items()})
            return {name: device.upload(value) for name, value in outputs.items()}

    vocabulary, found = load_vocabulary(), []
    for loaded in (on_cpu, replace(on_cpu, device=device, detector=TensorEngine())):
        detector = Detector(loaded, DetectorPhrases(CPU), vocabulary, {}, SceneSettings(), Budget(None))
        view = View(Frame(0.0, draw(0.0)), loaded.device)
        look = detector.detect(view, view.bounds)
        assert not look.bodies
        found.append(
            {vocabulary.labels[thing.scores.argmax()]: thing.rect for thing in reversed(look.things)}
        )
    for label in ("cup", "box"):
        np.testing.assert_allclose(found[0][label], found[1][label], atol=3)
