"""Doing without ONNX Runtime, where importing it would abort the process."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnx
import pytest

from ns_reasoner_ros.cli.doctor import inference as doctor
from ns_reasoner_ros.cli.doctor.finding import Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference import catalog, onnx_runtime
from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.inference.graph_writer import GraphWriter
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
from ns_reasoner_ros.inference.numpy_session import NumpySession
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.plan_cache import relative_error
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore

ROBOT = """
import pathlib, sys
from ns_reasoner_ros.inference import onnx_runtime
onnx_runtime.CPU_FOLDER = pathlib.Path(sys.argv[1])

from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.inference.phrases import AppearancePhrases
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.scene_parser import load_scene_parser
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.world.facts import Appearance, Entity, LookedFor, Span, Update

reasoner, sought = Reasoner(), LookedFor(frozenset({"person", "guitar"}), frozenset({"take"}))
reasoner.world.apply(Update("cam", "", 0, Span(0, 0), sought, (Entity("p", "person"),)))
looks = AppearancePhrases(InferenceSettings()).embed_and_keep(sys.argv[2:])
for second in range(18):
    seen = Appearance("p", second, SIGLIP.id, looks[second // 6 % 2])
    reasoner.world.apply(Update("cam", "", second, Span(0, second), sought, appearances=(seen,)))
print(reasoner.ask("did the person play the guitar").evidence[0].fact.predicate)
print(reasoner.ask("person colourless the of what").status.value)
"""


def test_a_robot_answers_with_cores_offline(low_power):
    doings = [f"a photo of a person {doing}" for doing in ("walking", "playing a guitar")]
    done = subprocess.run([sys.executable, "-c", ROBOT, low_power, *doings], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (0, ["play", "guitar", "not_understood"]), done.stderr
    assert done.stderr.count("run in NumPy") == 1


def test_the_cpu_back_end_names_the_cause(low_power):
    with pytest.raises(ReasonerError, match=r"cpu back end cannot start.*cores are offline.*nvpmodel"):
        load_backend(InferenceSettings(backend="cpu"))
    *_, finding = doctor.check_inference(InferenceSettings(backend="cpu"))
    assert (finding.subject, finding.verdict) == ("ONNX Runtime", Verdict.FAILED)
    assert "cores are offline" in finding.found


def test_a_release_that_bears_offline_cores_is_used(tmp_path, monkeypatch):
    (tmp_path / "present").write_text("0-11")
    (tmp_path / "online").write_text("0-7")
    monkeypatch.setattr(onnx_runtime, "CPU_FOLDER", tmp_path)
    assert onnx_runtime.runtime_obstacle.__wrapped__() is None


def test_doctor_outlives_any_other_failure_to_load(tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('built for another NumPy')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    *_, finding = doctor.check_inference(InferenceSettings(backend="cpu"))
    assert (finding.verdict, "built for another NumPy" in finding.found) == (Verdict.FAILED, True)


@pytest.mark.parametrize(
    ("kernel", "begins"), [("5.15.148-tegra", "Set inference.backend to tensorrt"), ("6.8.0", "pip download")]
)
def test_the_cuda_remedy_removes_nothing_before_its_successor_is_at_hand(monkeypatch, kernel, begins):
    monkeypatch.setattr(doctor, "has_gpu", lambda: True)
    monkeypatch.setattr("platform.release", lambda: kernel)
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    _, gpu, _ = doctor.check_inference(InferenceSettings(backend="cuda"))
    assert (gpu.verdict, gpu.remedy.startswith(begins)) == (Verdict.FAILED, True)


def graph_of(name, folder):
    if name == "pose":
        return ModelStore().graph(catalog.POSE_LANDMARKS, "fp32")
    if name == "int8":  # One layer, since a deep network spreads a single difference in rounding.
        generator = np.random.default_rng(0)
        arrays = {"layer.weight": generator.normal(size=(8, 16)), "layer.bias": np.ones(8)}
        writer = GraphWriter(arrays.get, "int8")
        centred = writer.op("Sub", writer.input("x", [1, 4, 16]), writer.constant(0.3))
        writer.output("y", writer.linear(centred, "layer"), [1, 4, 8])
        onnx.save(writer.finish(name), folder / "int8.onnx")
        return folder / "int8.onnx"
    if name == "lettering":
        return next(Path(find_spec("rapidocr").origin).parent.glob("models/*_rec_*.onnx"))
    if name == "answers":
        return Path(__file__).parents[1] / "learned/hostr/version_1/answers.onnx"
    return SHIPPED_DIR / f"{name}.onnx"


@pytest.mark.parametrize(
    "name",
    ["pose", "int8", "lettering", "answers", *sorted(path.stem for path in SHIPPED_DIR.glob("*.onnx"))],
)
def test_numpy_gives_onnx_runtimes_numbers(name, tmp_path):
    graph, generator, inputs = graph_of(name, tmp_path), np.random.default_rng(0), {}
    for value in onnx.load(graph).graph.input:
        tensor = value.type.tensor_type
        shape = (1, 3, 48, 96) if name == "lettering" else [side.dim_value or 4 for side in tensor.shape.dim]
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        inputs[value.name] = generator.uniform(0, 1 if dtype.kind == "f" else 2, shape).astype(dtype)
    if name == "answers":
        stored = np.load(graph.with_name("inputs.npz"))
        inputs = {key: stored[key][None] for key in inputs}
    session = NumpySession(graph)
    ours = dict(zip(session.outputs, session.run(session.outputs, inputs), strict=True))
    assert relative_error(ours, OnnxEngine(graph, "fp32", threads=1).run(inputs)) < 1e-3


def test_the_runtime_keeps_no_telemetry(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    script = "from ns_reasoner_ros.inference.onnx_runtime import has_cuda_provider; has_cuda_provider()"
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []
