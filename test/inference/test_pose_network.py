"""The pose network: how its file is got, and that its graph gives TensorFlow Lite's numbers."""

import hashlib
import zipfile
from dataclasses import replace

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import BLAZE_POSE, POSE_LANDMARKS
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.store import ModelStore

FILE = replace(BLAZE_POSE, repository="posing", version="1.0", revision=hashlib.sha256(b"good").hexdigest())


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """publish(files) puts a wheel in the only place where pip will look."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def write(files):
        with zipfile.ZipFile(tmp_path / "posing-1.0-cp311-cp311-manylinux_2_28_x86_64.whl", "w") as wheel:
            wheel.writestr(
                "posing-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: posing\nVersion: 1.0\n"
            )
            wheel.writestr("posing-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
            for name, content in files.items():
                wheel.writestr(name, content)

    return write


def test_the_graph_gives_tensorflow_lites_numbers():
    """The expected ones are from running the original file with ai-edge-litert."""
    coarse = np.random.default_rng(1).uniform(0, 255, (3, 9, 9)).astype(np.float32)
    pixels = np.stack([cv2.resize(plane, (256, 256)) for plane in coarse])[None]
    ours = OnnxEngine(ModelStore().graph(POSE_LANDMARKS, "fp32"), "fp32").run({"pixels": pixels})
    nose_and_ankle = [[111.99, 7.19, -41.1, 5.83, 3.58], [99.56, 155.79, 90.33, 0.04, 4.75]]
    np.testing.assert_allclose(ours["landmarks"][0, [0, 28]], nose_and_ankle, atol=0.05)
    np.testing.assert_allclose(ours["presence"], [[1.451]], atol=0.01)
    some_pixels = ours["mask"][0, [0, 100, 128, 255], [0, 140, 128, 77]]
    np.testing.assert_allclose(some_pixels, [-2.56, 0.59, -0.73, -9.23], atol=0.05)


def test_only_the_one_file_is_kept_from_a_wheel(tmp_path, publish):
    publish({FILE.path: b"good", "posing/__init__.py": b""})
    folder = ModelStore(str(tmp_path / "models")).checkpoint(FILE)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {FILE.weights_file: b"good"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [(None, "No matching distribution"), ({}, "holds no readable"), ({FILE.path: b"bad"}, "wrong SHA-256")],
)
def test_a_failed_download_names_its_cause_and_keeps_nothing(tmp_path, publish, files, cause):
    if files is not None:
        publish(files)
    store = ModelStore(str(tmp_path / "models"))
    with pytest.raises(ReasonerError, match=f"Cannot download posing .*{cause}.*ns-reasoner models"):
        store.checkpoint(FILE)
    assert store.missing_files(FILE)


def test_a_damaged_file_is_named(tmp_path):
    folder = tmp_path / "checkpoints" / BLAZE_POSE.id
    folder.mkdir(parents=True)
    (folder / BLAZE_POSE.weights_file).write_bytes(b"cut off")
    with pytest.raises(ReasonerError, match=r"pose_landmark_full\.tflite is damaged"):
        ModelStore(str(tmp_path)).graph(POSE_LANDMARKS, "fp32")
