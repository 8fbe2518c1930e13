"""The graphs that we write, against the reference implementation and a real TensorRT builder."""

import cv2
import numpy as np
import pytest
import tensorrt_rtx
import torch
import transformers

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference import catalog
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.phrases import AppearancePhrases, DetectorPhrases
from ns_reasoner_ros.inference.plan_cache import MAX_RELATIVE_ERROR, relative_error
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore
from ns_reasoner_ros.inference.tensorrt_builder import build_plan

STORE = ModelStore()
PHRASE = "A photo of Zoë's 3.5 mm T-handle key"


def blotches(height, width):
    coarse = np.random.default_rng(1).uniform(0, 255, (3, 9, 9)).astype(np.float32)
    return np.stack([cv2.resize(plane, (width, height)) for plane in coarse])[None]


def run(network, precision, pixels):
    return OnnxEngine(STORE.graph(network, precision), precision).run({"pixels": pixels})


def reference(model_class, checkpoint):
    folder = STORE.checkpoint(checkpoint)
    assert (folder / checkpoint.weights_file).exists()
    return model_class.from_pretrained(folder, config=model_class.config_class()).eval()


@torch.no_grad()
def test_the_detector_matches_transformers():
    model = reference(transformers.OwlViTForObjectDetection, catalog.OWL_VIT)
    tokenizer = transformers.CLIPTokenizer.from_pretrained(STORE.checkpoint(catalog.OWL_VIT))
    pixels = blotches(768, 768)
    mean = np.reshape(transformers.image_utils.OPENAI_CLIP_MEAN, (3, 1, 1))
    deviation = np.reshape(transformers.image_utils.OPENAI_CLIP_STD, (3, 1, 1))
    normal = torch.tensor((pixels / 255 - mean) / deviation, dtype=torch.float32)
    expected = model(pixel_values=normal, **tokenizer([PHRASE], return_tensors="pt"))

    ours = run(catalog.DETECTOR_IMAGE, "fp32", pixels)
    query = DetectorPhrases(InferenceSettings()).embed(PHRASE)
    logits = (ours["embeddings"] @ query[:, None] + ours["shift"]) * ours["scale"]
    np.testing.assert_allclose(ours["boxes"], expected.pred_boxes, atol=2e-3)
    np.testing.assert_allclose(logits, expected.logits, atol=2e-2)
    assert relative_error(run(catalog.DETECTOR_IMAGE, "fp16", pixels), ours) < MAX_RELATIVE_ERROR / 2


@torch.no_grad()
def test_appearance_matches_transformers():
    model = reference(transformers.SiglipModel, catalog.SIGLIP)
    tokenizer_file = str(STORE.checkpoint(catalog.SIGLIP) / "tokenizer.json")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=tokenizer_file, pad_token="</s>")
    tokens = tokenizer(["a person opening a box"], padding="max_length", max_length=64, return_tensors="pt")
    pixels = blotches(224, 224)
    expected = model(pixel_values=torch.tensor(pixels / 127.5 - 1), input_ids=tokens.input_ids)

    for precision in ("fp32", "fp16"):
        ours = run(catalog.APPEARANCE_IMAGE, precision, pixels)["embeddings"][0, 0]
        assert ours @ expected.image_embeds[0].numpy() > 0.999
    reduced = run(catalog.APPEARANCE_IMAGE, "int8", blotches(160, 160))["embeddings"][0, 0]
    assert reduced @ expected.image_embeds[0].numpy() > 0.9
    phrase = AppearancePhrases(InferenceSettings()).embed("A person, opening a box.")
    assert phrase @ expected.text_embeds[0].numpy() > 0.97


@torch.no_grad()
def test_patch_features_match_transformers():
    config = transformers.Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    model = transformers.Dinov2Model.from_pretrained(STORE.checkpoint(catalog.DINO), config=config).eval()
    mean = np.reshape(transformers.image_utils.IMAGENET_DEFAULT_MEAN, (3, 1, 1))
    deviation = np.reshape(transformers.image_utils.IMAGENET_DEFAULT_STD, (3, 1, 1))
    for precision, least in (("fp32", 0.9999), ("fp16", 0.999), ("int8", 0.95)):
        pixels = blotches(*[catalog.feature_grid(precision) * catalog.FEATURE_PATCH] * 2)
        normal = torch.tensor((pixels / 255 - mean) / deviation, dtype=torch.float32)
        expected = torch.nn.functional.normalize(model(normal).last_hidden_state[:, 1:], dim=-1).numpy()
        ours = run(catalog.PATCH_FEATURES, precision, pixels)["embeddings"]
        assert (ours * expected).sum(axis=-1).mean() > least


def test_int8_detector_stays_close_at_a_reduced_size():
    pixels = blotches(256, 448)
    exact, fast = (run(catalog.DETECTOR_IMAGE, precision, pixels) for precision in ("fp32", "int8"))
    assert fast["boxes"].shape == (1, 8 * 14, 4)
    assert (exact["embeddings"] * fast["embeddings"]).sum(axis=-1).mean() > 0.95


@pytest.mark.parametrize(
    ("network", "precision", "shapes"),
    [
        (catalog.DETECTOR_IMAGE, "fp16", {"pixels": (1, 3, 768, 768)}),
        (catalog.DETECTOR_IMAGE, "fp32", {"pixels": (1, 3, 768, 768)}),
        (catalog.APPEARANCE_IMAGE, "fp16", {"pixels": (1, 3, 224, 224)}),
        (catalog.APPEARANCE_IMAGE, "fp32", {"pixels": (1, 3, 224, 224)}),
        (catalog.PATCH_FEATURES, "fp16", {"pixels": (1, 3, 336, 336)}),
        (catalog.PATCH_FEATURES, "fp32", {"pixels": (1, 3, 336, 336)}),
        (catalog.POSE_LANDMARKS, "fp16", {"pixels": (1, 3, 256, 256)}),
        (catalog.DETECTOR_TEXT, "fp32", {"tokens": (1, 16)}),
        (catalog.APPEARANCE_TEXT, "fp16", {"tokens": (1, 64)}),
    ],
    ids=lambda value: getattr(value, "name", value if isinstance(value, str) else ""),
)
def test_tensorrt_builds_every_graph(network, precision, shapes):
    graph = STORE.graph(network, precision)
    assert len(build_plan(tensorrt_rtx, graph, precision, shapes)) > graph.stat().st_size / 3


def test_tensorrt_names_a_damaged_graph(tmp_path):
    (tmp_path / "cut.onnx").write_bytes(b"\x08\x08 not a graph")
    with pytest.raises(ReasonerError, match=r"cannot read .*cut\.onnx"):
        build_plan(tensorrt_rtx, tmp_path / "cut.onnx", "fp16", {})
