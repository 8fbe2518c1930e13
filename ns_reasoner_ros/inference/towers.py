"""The towers of OWL-ViT, SigLIP, DINOv2 and MiniLM. Image towers take RGB from 0 to 255."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from ns_reasoner_ros.inference.catalog import (
    DETECTOR_GRID,
    DETECTOR_PATCH,
    FEATURE_PATCH,
    FEATURE_WIDTH,
    WORD_WIDTH,
    appearance_side,
    feature_grid,
)
from ns_reasoner_ros.inference.graph_writer import GraphWriter

LAYERS = 12
LAST = 2**31 - 1


@dataclass(frozen=True)
class _Encoder:
    prefix: str
    width: int
    epsilon: float
    activation: Callable[[GraphWriter, str], str]

    def write(self, graph: GraphWriter, x: str, mask: str | None = None) -> str:
        for index in range(LAYERS):
            layer = f"{self.prefix}.encoder.layers.{index}"
            normal = graph.layer_norm(x, f"{layer}.layer_norm1", self.epsilon)
            parts = (f"{layer}.self_attn.{part}_proj" for part in "qkv")
            joint = graph.linear(normal, *parts, normalised=True)
            query, key, value = (graph.columns(joint, n * self.width, (n + 1) * self.width) for n in range(3))
            attended = graph.attention(query, key, value, self.width, mask)
            x = graph.op("Add", x, graph.linear(attended, f"{layer}.self_attn.out_proj"))
            x = self.feed_forward(graph, x, f"{layer}.layer_norm2", f"{layer}.mlp")
        return x

    def feed_forward(self, graph: GraphWriter, x: str, norm: str, mlp: str) -> str:
        normal = graph.layer_norm(x, norm, self.epsilon)
        hidden = self.activation(graph, graph.linear(normal, f"{mlp}.fc1", normalised=True))
        return graph.op("Add", x, graph.linear(hidden, f"{mlp}.fc2"))


def detector_image(graph: GraphWriter) -> None:
    """One candidate for each patch. Boxes are centre and size, as fractions of the stock input.

    A smaller input is treated as the top left corner of a stock one. The model was trained on
    padded images and mosaics, so this keeps scores and box shapes that interpolating its position
    embeddings would lose.
    """
    tower = _Encoder("owlvit.vision_model", 768, 1e-5, GraphWriter.quick_gelu)
    embeddings = f"{tower.prefix}.embeddings"
    pixels = graph.input("pixels", [1, 3, "height", "width"])
    mean = np.reshape([0.48145466, 0.4578275, 0.40821073], (3, 1, 1)) * 255
    deviation = np.reshape([0.26862954, 0.26130258, 0.27577711], (3, 1, 1)) * 255
    normal = graph.op("Div", graph.op("Sub", pixels, graph.constant(mean)), graph.constant(deviation))
    kernel = graph.constant(graph.weights(f"{embeddings}.patch_embedding.weight"))
    patches = graph.op("Conv", normal, kernel, strides=[DETECTOR_PATCH] * 2)
    positions = graph.weights(f"{embeddings}.position_embedding.weight")
    extent = graph.columns(graph.op("Shape", patches), 2, 4)

    def corner(table: NDArray[Any]) -> str:
        grid = graph.constant(table.T.reshape(1, -1, DETECTOR_GRID, DETECTOR_GRID))
        return _as_tokens(graph, graph.op("Slice", grid, graph.integers(0, 0), extent, graph.integers(2, 3)))

    patches = graph.op("Add", _as_tokens(graph, patches), corner(positions[1:]))
    summary = graph.weights(f"{embeddings}.class_embedding") + positions[0]
    x = graph.op("Concat", graph.constant(summary[None, None]), patches, axis=1)
    x = tower.write(graph, graph.layer_norm(x, f"{tower.prefix}.pre_layernorm", tower.epsilon))
    x = graph.layer_norm(x, f"{tower.prefix}.post_layernorm", tower.epsilon)
    x = graph.op("Mul", graph.columns(x, 1, LAST, axis=1), graph.columns(x, 0, 1, axis=1))
    x = graph.layer_norm(x, "layer_norm", tower.epsilon)

    hidden = graph.gelu(graph.dense(graph.gelu(graph.dense(x, "box_head.dense0")), "box_head.dense1"))
    boxes = graph.op("Add", graph.dense(hidden, "box_head.dense2"), corner(_box_priors()))
    graph.output("boxes", graph.op("Sigmoid", boxes), [1, "patches", 4])
    graph.output("embeddings", graph.unit_length(graph.dense(x, "class_head.dense0")), [1, "patches", 512])
    graph.output("shift", graph.dense(x, "class_head.logit_shift"), [1, "patches", 1])
    scale = graph.op("Add", graph.op("Elu", graph.dense(x, "class_head.logit_scale")), graph.constant(1))
    graph.output("scale", scale, [1, "patches", 1])


def detector_text(graph: GraphWriter) -> None:
    """OWL-ViT's text tower: a unit vector for each of 16 tokens."""
    tower = _Encoder("owlvit.text_model", 512, 1e-5, GraphWriter.quick_gelu)
    causal = graph.constant(np.triu(np.full((16, 16), -1e4), 1))
    x = tower.write(graph, _embed_tokens(graph, tower, 16), causal)
    x = graph.layer_norm(x, f"{tower.prefix}.final_layer_norm", tower.epsilon)
    x = graph.op("MatMul", x, graph.constant(graph.weights("owlvit.text_projection.weight").T))
    graph.output("embeddings", graph.unit_length(x), ["batch", 16, 512])


def appearance_image(graph: GraphWriter) -> None:
    """SigLIP's image tower: one unit vector for a square picture."""
    tower = _Encoder("vision_model", 768, 1e-6, GraphWriter.gelu)
    embeddings, head = "vision_model.embeddings.patch_embedding", "vision_model.head"
    side = appearance_side(graph.precision)
    pixels = graph.input("pixels", [1, 3, side, side])
    normal = graph.op("Sub", graph.op("Div", pixels, graph.constant(127.5)), graph.constant(1))
    patches = graph.op("Conv", normal, *graph.parameters(embeddings), strides=[16, 16])
    positions = graph.weights("vision_model.embeddings.position_embedding.weight").T.reshape(-1, 14, 14)
    resized = [cv2.resize(plane, (side // 16,) * 2, interpolation=cv2.INTER_CUBIC) for plane in positions]
    x = _as_tokens(graph, graph.op("Add", patches, graph.constant(resized)))
    x = graph.layer_norm(tower.write(graph, x), "vision_model.post_layernorm", tower.epsilon)

    weights = np.split(graph.weights(f"{head}.attention.in_proj_weight"), 3)
    biases = np.split(graph.weights(f"{head}.attention.in_proj_bias"), 3)
    query = graph.constant(graph.weights(f"{head}.probe") @ weights[0].T + biases[0])
    key, value = (
        graph.op("Add", graph.op("MatMul", x, graph.constant(weights[n].T)), graph.constant(biases[n]))
        for n in (1, 2)
    )
    pooled = graph.dense(graph.attention(query, key, value, tower.width), f"{head}.attention.out_proj")
    pooled = tower.feed_forward(graph, pooled, f"{head}.layernorm", f"{head}.mlp")
    graph.output("embeddings", graph.unit_length(pooled), [1, 1, 768])


def appearance_text(graph: GraphWriter) -> None:
    """SigLIP's text tower: one unit vector for 64 tokens."""
    tower = _Encoder("text_model", 768, 1e-6, GraphWriter.gelu)
    x = tower.write(graph, _embed_tokens(graph, tower, 64))
    x = graph.layer_norm(graph.columns(x, 63, 64, axis=1), "text_model.final_layer_norm", tower.epsilon)
    graph.output("embeddings", graph.unit_length(graph.dense(x, "text_model.head")), ["batch", 1, 768])


def patch_features(graph: GraphWriter) -> None:
    """DINOv2: a vector for each patch, row by row."""
    width, epsilon, grid = FEATURE_WIDTH, 1e-6, feature_grid(graph.precision)
    pixels = graph.input("pixels", [1, 3, grid * FEATURE_PATCH, grid * FEATURE_PATCH])
    mean, deviation = np.reshape([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], (2, 3, 1, 1)) * 255
    normal = graph.op("Div", graph.op("Sub", pixels, graph.constant(mean)), graph.constant(deviation))
    kernel, bias = graph.parameters("embeddings.patch_embeddings.projection")
    patches = graph.op("Conv", normal, kernel, bias, strides=[FEATURE_PATCH] * 2)
    positions = graph.weights("embeddings.position_embeddings")[0]
    planes = positions[1:].T.reshape(width, 37, 37)
    resized = [cv2.resize(plane, (grid, grid), interpolation=cv2.INTER_CUBIC) for plane in planes]
    patches = _as_tokens(graph, graph.op("Add", patches, graph.constant(resized)))
    summary = graph.constant(graph.weights("embeddings.cls_token") + positions[0])
    x = graph.op("Concat", summary, patches, axis=1)
    for index in range(LAYERS):
        layer = f"encoder.layer.{index}"
        first, second = (graph.constant(graph.weights(f"{layer}.layer_scale{n}.lambda1")) for n in (1, 2))
        parts = (f"{layer}.attention.attention.{part}" for part in ("query", "key", "value"))
        joint = graph.linear(graph.layer_norm(x, f"{layer}.norm1", epsilon), *parts, normalised=True)
        query, key, value = (graph.columns(joint, n * width, (n + 1) * width) for n in range(3))
        attended = graph.linear(graph.attention(query, key, value, width), f"{layer}.attention.output.dense")
        x = graph.op("Add", x, graph.op("Mul", attended, first))
        normal = graph.layer_norm(x, f"{layer}.norm2", epsilon)
        hidden = graph.gelu(graph.linear(normal, f"{layer}.mlp.fc1", normalised=True))
        x = graph.op("Add", x, graph.op("Mul", graph.linear(hidden, f"{layer}.mlp.fc2"), second))
    x = graph.layer_norm(graph.columns(x, 1, LAST, axis=1), "layernorm", epsilon)
    graph.output("embeddings", graph.unit_length(x), [1, grid * grid, width])


def question_text(graph: GraphWriter) -> None:
    """MiniLM, a BERT: it normalises after each block."""
    width, epsilon = WORD_WIDTH, 1e-12
    tokens = graph.input("tokens", ["batch", "length"], TensorProto.INT32)
    words, places, kinds = (
        graph.weights(f"embeddings.{table}_embeddings.weight") for table in ("word", "position", "token_type")
    )
    length = graph.columns(graph.op("Shape", tokens), 1, 2)
    used = graph.op("Slice", graph.constant(places + kinds[0]), graph.integers(0), length)
    x = graph.op("Add", graph.op("Gather", graph.constant(words), tokens), used)
    x = graph.layer_norm(x, "embeddings.LayerNorm", epsilon)
    for index in range(6):
        layer = f"encoder.layer.{index}"
        parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        joint = graph.linear(x, *parts)
        query, key, value = (graph.columns(joint, n * width, (n + 1) * width) for n in range(3))
        attended = graph.attention(query, key, value, width, head_width=32)
        x = graph.op("Add", x, graph.linear(attended, f"{layer}.attention.output.dense"))
        x = graph.layer_norm(x, f"{layer}.attention.output.LayerNorm", epsilon)
        hidden = graph.gelu(graph.linear(x, f"{layer}.intermediate.dense"))
        x = graph.op("Add", x, graph.linear(hidden, f"{layer}.output.dense"))
        x = graph.layer_norm(x, f"{layer}.output.LayerNorm", epsilon)
    graph.output("features", x, ["batch", "length", width])


def _box_priors() -> NDArray[np.float64]:
    """The logit of each patch's own box, to which the box head's output is added."""
    rows, columns = np.indices((DETECTOR_GRID, DETECTOR_GRID)).reshape(2, -1) + 1
    own = np.stack([columns, rows, np.ones_like(rows), np.ones_like(rows)], axis=1) / DETECTOR_GRID
    return np.asarray(np.log(own + 1e-4) - np.log1p(1e-4 - own))


def _as_tokens(graph: GraphWriter, patches: str) -> str:
    return graph.op("Transpose", graph.op("Reshape", patches, graph.integers(0, 0, -1)), perm=[0, 2, 1])


def _embed_tokens(graph: GraphWriter, tower: _Encoder, length: int) -> str:
    words, places = (
        graph.constant(graph.weights(f"{tower.prefix}.embeddings.{table}_embedding.weight"))
        for table in ("token", "position")
    )
    tokens = graph.input("tokens", ["batch", length], TensorProto.INT32)
    return graph.op("Add", graph.op("Gather", words, tokens), places)
