"""Stand-ins for what goes wrong on a Jetson."""

import os
import sys

import pytest

from ns_reasoner_ros.inference import onnx_runtime


@pytest.fixture
def low_power(tmp_path, monkeypatch):
    """An Orin with four cores offline, where importing ONNX Runtime aborts. Gives its folder."""
    for name, text in {"present": "0-11", "online": "0-7", "onnxruntime.py": "import os; os.abort()"}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(onnx_runtime, "CPU_FOLDER", tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    onnx_runtime.runtime_obstacle.cache_clear()
    onnx_runtime.runtime_obstacle()
    monkeypatch.setitem(sys.modules, "onnxruntime", None)  # In this process, an import fails the test.
    monkeypatch.setattr(onnx_runtime, "find_spec", bool)
    yield tmp_path
    onnx_runtime.runtime_obstacle.cache_clear()
