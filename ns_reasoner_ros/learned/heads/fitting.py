"""Fits the person head and the upright head to footage, with no labels and no PyTorch."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import cv2
import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from scipy.optimize import minimize
from scipy.special import expit

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import FEATURE_WIDTH
from ns_reasoner_ros.inference.graph_writer import IR_VERSION, OPSET
from ns_reasoner_ros.inference.model_file import ModelCard, model_bytes
from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.heads.person_pictures import Masked, empty_frame, frames_with_persons, varied
from ns_reasoner_ros.learned.training import Progress
from ns_reasoner_ros.perception import sideways
from ns_reasoner_ros.perception.recognition.patches import CELLS, PART, PersonHead, input_side, patches_of
from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.sources.frame import Frame, Image
from ns_reasoner_ros.sources.source import Source

PERSONS_PERIOD_SEC, UPRIGHT_PERIOD_SEC = 0.5, 1.5
_PERSONS_DECAY, _UPRIGHT_DECAY = 1e-5, 0.01
_EMPTY_SHARE = 0.06
_FRAMES_EACH, _TURNS = 4, 4


def train_persons(
    sources: Sequence[Source],
    empty: Sequence[Source],
    count: int,
    sight: Sight,
    seed: int,
    progress: Progress,
) -> tuple[bytes, int]:
    """The person head, fitted to `count` varied pictures, and how many frames those were made from."""
    frames: list[Masked] = []
    for done, source in enumerate(sources):
        progress("Labelling", done, len(sources))
        frames += frames_with_persons(sight, source)
    if not frames:
        raise ReasonerError("No frame shows a person's head and trunk. Add a recording that does.")
    rooms = [empty_frame(sight, source) for source in empty]
    rooms *= max(round(_EMPTY_SHARE * len(frames) / max(len(rooms), 1)), 1)
    rows = []
    for row in _person_rows(sight.backend, varied(frames + rooms, count, np.random.default_rng(seed))):
        rows.append(row)
        progress("Fitting", len(rows), count)
    head = _logistic_regression(rows)
    return _linear_model(head.weights, head.bias, "logits", ModelCard(part=PART, seed=seed)), len(frames)


def _person_rows(backend: Backend, examples: Iterable[Masked]) -> Iterator[tuple[Array, Array]]:
    """For each example, its patches' vectors and how much of each of their cells is a person."""
    device, side = backend.device, input_side(backend)
    for image, mask in examples:
        height, width = mask.shape
        patches = patches_of(backend, device.crop(device.upload(image), (0, 0, width, height), side, side))
        grid = len(patches)
        cells = cv2.resize(mask, (grid * CELLS,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
        by_patch = cells.reshape(grid, CELLS, grid, CELLS).transpose(0, 2, 1, 3)
        yield patches.reshape(grid * grid, -1), by_patch.reshape(grid * grid, -1).astype(np.float32)


def _logistic_regression(rows: Iterable[tuple[Array, Array]]) -> PersonHead:
    vectors, shares = map(np.concatenate, zip(*rows, strict=True))

    def head_of(values: NDArray[np.float64]) -> PersonHead:
        table = values.reshape(FEATURE_WIDTH + 1, -1).astype(np.float32)
        return PersonHead(table[:-1], table[-1])

    def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        head = head_of(values)
        logits = vectors @ head.weights + head.bias
        errors = (expit(logits) - shares) / len(vectors)
        misfit = (np.logaddexp(0, logits) - shares * logits).sum(dtype=np.float64) / len(vectors)
        slope = np.vstack([vectors.T @ errors + _PERSONS_DECAY * head.weights, errors.sum(axis=0)])
        return misfit + _PERSONS_DECAY / 2 * float((head.weights**2).sum()), slope.ravel().astype(np.float64)

    start = np.zeros((FEATURE_WIDTH + 1) * CELLS**2)
    return head_of(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x)


def _turned_patches(backend: Backend, image: Image, random: np.random.Generator) -> Iterator[Array]:
    """Turns x patches x width, for the picture and for a mirrored part of it."""
    share = random.uniform(0.4, 0.8)
    top, left = (int(random.uniform(0, 1 - share) * side) for side in image.shape[:2])
    height, width = (max(int(share * side), 1) for side in image.shape[:2])
    for picture in (image, image[top : top + height, left : left + width][:, ::-1]):
        frames = (Frame(0.0, np.ascontiguousarray(np.rot90(picture, turns))) for turns in range(_TURNS))
        yield np.stack([sideways.room_patches(backend, View(frame, backend.device)) for frame in frames])


def train_upright(sources: Sequence[Source], backend: Backend, seed: int, progress: Progress) -> bytes:
    """The head that tells which way up a room is: ridge regression from a patch to its picture's turns."""
    random = np.random.default_rng(seed)
    examples: list[Array] = []
    for done, source in enumerate(sources):
        progress("Turning", done, len(sources))
        for frame in islice(source.frames(), _FRAMES_EACH):
            examples += _turned_patches(backend, frame.image, random)
    patches = np.concatenate(examples, axis=1)
    targets = np.repeat(np.eye(_TURNS) - 1 / _TURNS, patches.shape[1], axis=0)
    mean = patches.mean(axis=(0, 1))
    centred = patches.reshape(-1, FEATURE_WIDTH) - mean
    spread = centred.T @ centred
    decay = _UPRIGHT_DECAY * np.trace(spread) / FEATURE_WIDTH * np.eye(FEATURE_WIDTH)
    weights = np.linalg.solve(spread + decay, centred.T @ targets).astype(np.float32)
    return _linear_model(weights, -mean @ weights, "scores", ModelCard(part=sideways.PART, seed=seed))


def _linear_model(weights: Array, bias: Array, output: str, card: ModelCard) -> bytes:
    graph = helper.make_graph(
        [helper.make_node("Gemm", ["patches", "weights", "bias"], [output])],
        card.part,
        [helper.make_tensor_value_info("patches", TensorProto.FLOAT, ["patches", FEATURE_WIDTH])],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["patches", len(bias)])],
        [numpy_helper.from_array(weights, "weights"), numpy_helper.from_array(bias, "bias")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
    return model_bytes(model, card)
