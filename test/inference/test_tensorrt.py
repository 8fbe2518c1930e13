"""The TensorRT back end, around a stand-in for TensorRT 8.6 that computes in NumPy, and CPU tensors."""

import ctypes
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import onnx
import onnx.parser
import pytest
import torch

from ns_reasoner_ros.cli.doctor import inference as doctor
from ns_reasoner_ros.cli.doctor.finding import Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference import backend, catalog, torch_device
from ns_reasoner_ros.inference.numpy_session import NumpySession
from ns_reasoner_ros.inference.own_network import OwnNetwork
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore
from ns_reasoner_ros.inference.tensorrt_builder import build_plan

TENSORRT = InferenceSettings(backend="tensorrt")


class Network:
    """Also its own parser. A plan is the path of its graph."""

    def parse_from_file(self, path):
        self.path, graph = path, onnx.shape_inference.infer_shapes(onnx.load(path)).graph
        types = {
            value.name: value.type.tensor_type.elem_type
            for value in (*graph.input, *graph.value_info, *graph.output)
        }
        self.layers = {
            node.output[0]: Layer(types.get(node.input[0]), types.get(node.output[0]))
            for node in graph.node
            if node.input
        }
        self.num_layers, self.get_layer = len(self.layers), list(self.layers.values()).__getitem__
        return True


class Layer:
    num_inputs = num_outputs = 1
    precision = output_type = None

    def __init__(self, takes, gives):
        self.get_input = lambda _index: SimpleNamespace(dtype=takes)
        self.get_output = lambda _index: SimpleNamespace(dtype=gives)

    def set_output_type(self, _index, dtype):
        self.output_type = dtype


class Engine:
    """Also its own context."""

    def __init__(self, plan):
        path = Path(plan.decode())
        graph, self._session = onnx.load(path).graph, NumpySession(path)
        self._tensors = {value.name: value.type.tensor_type for value in (*graph.input, *graph.output)}
        self.num_io_tensors, self.get_tensor_name = len(self._tensors), list(self._tensors).__getitem__
        self._shapes, self._arrays = {}, {}
        self.set_input_shape = self._shapes.__setitem__

    def create_execution_context(self):
        return self

    def get_tensor_shape(self, name):
        return self._shapes.get(name) or [side.dim_value or -1 for side in self._tensors[name].shape.dim]

    def get_tensor_dtype(self, name):
        return SimpleNamespace(name={1: "FLOAT", 10: "HALF"}[self._tensors[name].elem_type])

    def set_tensor_address(self, name, address):
        shape, dtype = (
            self.get_tensor_shape(name),
            onnx.helper.tensor_dtype_to_np_dtype(self._tensors[name].elem_type),
        )
        memory = (ctypes.c_char * (int(np.prod(shape)) * dtype.itemsize)).from_address(address)
        self._arrays[name] = np.frombuffer(memory, dtype).reshape(shape)

    def execute_async_v3(self, _stream):
        names, inputs = self._session.outputs, {name: self._arrays[name] for name in self._shapes}
        for name, value in zip(names, self._session.run(names, inputs), strict=True):
            self._arrays[name][...] = value
        return True


@pytest.fixture
def trt(monkeypatch):
    module, builder = ModuleType("tensorrt"), MagicMock()
    builder.create_network.return_value = Network()
    builder.build_serialized_network.side_effect = lambda network, _config: network.path.encode()
    vars(module).update(
        __spec__=ModuleSpec("tensorrt", None),
        __version__="8.6.2",
        float32=onnx.TensorProto.FLOAT,
        builder=builder,
        Logger=MagicMock(),
        MemoryPoolType=MagicMock(),
        NetworkDefinitionCreationFlag=SimpleNamespace(EXPLICIT_BATCH=0),
        BuilderFlag=SimpleNamespace(FP16="fp16", OBEY_PRECISION_CONSTRAINTS="obey"),
        Builder=lambda _logger: builder,
        OnnxParser=lambda network, _logger: network,
        Runtime=lambda _logger: SimpleNamespace(deserialize_cuda_engine=Engine),
    )
    monkeypatch.setitem(sys.modules, "tensorrt", module)
    for user in (backend, doctor):
        monkeypatch.setattr(user, "has_gpu", lambda: True)
    gpu = {"is_available": True, "get_device_name": "Orin", "get_device_capability": (8, 7)}
    for name in (*gpu, "Stream", "current_stream"):
        monkeypatch.setattr(torch.cuda, name, MagicMock(return_value=gpu.get(name, MagicMock())))
    empty = torch.empty
    monkeypatch.setattr(
        torch, "empty", lambda *shape, **options: empty(*shape, **options | {"device": "cpu"})
    )
    monkeypatch.setattr(torch_device.TorchDevice.__init__, "__defaults__", ("cpu",))
    yield module
    sys.modules.pop("ns_reasoner_ros.inference.tensorrt_engine", None)


def write_graph(path, text):
    onnx.save(onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> {text}'), path)
    return path


def test_an_engine_is_built_and_checked_with_cores_offline(trt, low_power):
    from ns_reasoner_ros.inference.tensorrt_engine import load_tensorrt_engine

    store = ModelStore(str(low_power))
    store.checkpoint = ModelStore().checkpoint
    assert backend.choose_backend("auto") == "tensorrt"
    assert load_tensorrt_engine(store, catalog.POSE_LANDMARKS, catalog.POSE_SIDE).precision == "fp16"
    *_, tensorrt, runtime = doctor.check_inference(TENSORRT)
    assert (tensorrt.verdict, runtime.verdict) == (Verdict.OK, Verdict.WARNING)


def test_8_6_is_held_to_the_precisions_of_the_graph(trt, tmp_path):
    body = "narrow = Cast<to = 10>(x) product = MatMul(narrow, narrow) "
    body += "wide = Cast<to = 1>(product) y = Add(x, wide)"
    graph = write_graph(tmp_path / "block.onnx", f"block (float[2, 2] x) => (float[2, 2] y) {{ {body} }}")
    build_plan(trt, graph, "fp16", {"x": (2, 2)})
    flags = trt.builder.create_builder_config().set_flag.call_args_list
    assert [call.args[0] for call in flags] == ["fp16", "obey"]
    layers = trt.builder.create_network().layers
    assert [name for name, layer in layers.items() if layer.precision or layer.output_type] == ["y"]
    assert layers["y"].precision == layers["y"].output_type == trt.float32


def own_network(tmp_path, kind, output_shape):
    signature = f"({kind}[1, 3, 2, 6] images) => ({kind}[{output_shape}] boxes)"
    path = write_graph(
        tmp_path / "own.onnx", f"own {signature} {{ boxes = ReduceMax<axes = [1], keepdims = 0>(images) }}"
    )
    on_gpu = SimpleNamespace(name="tensorrt", device=torch_device.TorchDevice())
    return OwnNetwork(path, on_gpu, InferenceSettings(models_dir=str(tmp_path)))


@pytest.mark.parametrize("kind", ["float", "float16"])
def test_an_own_detector_runs_on_tensorrt_and_is_built_once(trt, tmp_path, kind):
    pixels = np.arange(36, dtype=np.float32).reshape(1, 3, 2, 6)
    for _ in range(2):
        np.testing.assert_array_equal(own_network(tmp_path, kind, "1, 2, 6").run(pixels), pixels[:, 2])
    assert trt.builder.build_serialized_network.call_count == 1


def test_an_own_detector_whose_output_has_no_fixed_size_is_refused(trt, tmp_path):
    with pytest.raises(ReasonerError, match=r"depends on the picture.*without NMS"):
        own_network(tmp_path, "float", "1, found, 6")


def assert_refused(cause):
    *_, finding = doctor.check_inference(TENSORRT)
    assert (finding.subject, finding.verdict, cause in finding.found) == ("TensorRT", Verdict.FAILED, True)
    with pytest.raises(ReasonerError, match=cause):
        backend.load_backend(TENSORRT)
    assert backend.choose_backend("auto") == "cpu"


@pytest.mark.parametrize("name", ["torchvision", "tensorrt"])
def test_a_library_that_does_not_import_is_named(trt, tmp_path, monkeypatch, name):
    (tmp_path / f"{name}.py").write_text("raise RuntimeError('operator nms does not exist')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, name)
    assert_refused(f"{name} is installed but does not load")


def test_a_torchvision_without_cuda_is_named(trt, monkeypatch):
    monkeypatch.setattr(torch_device, "nms", MagicMock(side_effect=NotImplementedError("no CUDA kernel")))
    assert_refused("no CUDA kernel")
