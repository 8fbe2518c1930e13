"""What a site can change: its labels, its own parts, and its own detector."""

import cv2
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.scene import LabelledBox
from ns_reasoner_ros.sources.drawn import sprites
from ns_reasoner_ros.sources.drawn.clip import draw

STILL = draw(0.0)


def draw_part(canvas, x, y, lobes, turn, radius=46):
    """A steel plate with a hole in the middle and one in each lobe."""
    angles = np.linspace(0, 2 * np.pi, 90)
    reach = radius * (0.75 + 0.25 * np.cos(lobes * (angles + turn)))
    outline = (
        np.stack([x + reach * np.cos(angles), y + reach * np.sin(angles)], axis=1).round().astype(np.int32)
    )
    cv2.fillPoly(canvas, [outline + 3], (55, 40, 30), cv2.LINE_AA)
    cv2.fillPoly(canvas, [outline], (170, 176, 186), cv2.LINE_AA)
    cv2.circle(canvas, (x, y), round(0.22 * radius), (40, 35, 30), -1, cv2.LINE_AA)
    for angle in 2 * np.pi * np.arange(lobes) / lobes - turn:
        centre = round(x + 0.72 * radius * np.cos(angle)), round(y + 0.72 * radius * np.sin(angle))
        cv2.circle(canvas, centre, round(0.1 * radius), (40, 35, 30), -1, cv2.LINE_AA)
    return canvas


def table():
    return sprites.room().clip(0, 255).astype(np.uint8)


def test_two_similar_parts_are_told_apart_from_three_crops_each(viewer, tmp_path):
    lines = ["labels:", "  cup:", "  box:", "  toy:"]
    for label, lobes in (("kx3", 3), ("kx4", 4)):
        for number, turn in enumerate((0.0, 0.4, 0.9)):
            crop = draw_part(table(), 300, 300, lobes, turn)[248:352, 248:352]
            cv2.imwrite(str(tmp_path / f"{label}-{number}.png"), crop[..., ::-1])
        lines.append(f"  {label}: {{examples: [{label}-0.png, {label}-1.png, {label}-2.png]}}")
    (tmp_path / "parts.yaml").write_text("\n".join(lines))
    picture = draw(5.6)
    for x, y, lobes, turn in ((60, 310, 4, 0.2), (180, 320, 3, 0.65), (300, 305, 4, 1.1)):
        draw_part(picture, x, y, lobes, turn, radius=41)

    seen = viewer(vocabulary=str(tmp_path / "parts.yaml")).watch(lambda _: picture, 1.5)
    questions = (
        "how many kx3 are there",
        "how many kx4 are there",
        "what is the leftmost thing",
        "is there a box",
    )
    assert seen.answers(*questions) == ["1", "2", "kx4", "yes"]


def test_a_missing_example_is_named(viewer, tmp_path):
    (tmp_path / "parts.yaml").write_text("labels: {kx3: {examples: [kx3.png]}}")
    with pytest.raises(ReasonerError, match=r"kx3\.png, an example of 'kx3'"):
        viewer(vocabulary=str(tmp_path / "parts.yaml"))


def test_a_label_is_added_while_running(viewer, tmp_path):
    (tmp_path / "few.yaml").write_text("labels: [box, table]")
    seen = viewer(vocabulary=str(tmp_path / "few.yaml")).watch(lambda _: STILL, 1)
    assert seen.answers("is there a cup") == ["unknown"]
    seen.scene_parser.set_labels(["Cup"])
    seen.watch(lambda _: STILL, 1.5)
    assert seen.answers("what colour is the cup", "how many boxes were there") == ["red", "1"]
    with pytest.raises(ReasonerError, match=r"scene\.labels"):
        seen.scene_parser.set_labels([""])


@pytest.mark.parametrize("labels", [("box", "plate"), ("cup", "box", "plate")], ids=["removed", "added"])
def test_an_external_detectors_classes_change_while_running(viewer, labels):
    boxes = [
        LabelledBox("cup", 0.9, (0.19, 0.55, 0.39, 0.87)),
        LabelledBox("box", 0.9, (0.55, 0.55, 0.9, 0.88)),
    ]
    seen = viewer(detector="external", labels=("cup", "box")).watch(
        lambda _: STILL, 1.1, boxes_at=lambda _: boxes
    )
    seen.scene_parser.set_labels(labels)
    seen.watch(lambda _: STILL, 0.5).watch(lambda _: STILL, 1, boxes_at=lambda _: boxes)
    assert seen.answers("how many boxes are there") == ["1"]


def write_detector(path, output, element=TensorProto.FLOAT, shape=(1, 3, 320, 320)):
    """A network that always gives this output."""
    graph = helper.make_graph(
        [helper.make_node("Cast", ["fixed"], ["output0"], to=element)],
        "detector",
        [helper.make_tensor_value_info("images", element, shape)],
        [helper.make_tensor_value_info("output0", element, None)],
        [numpy_helper.from_array(np.array([output], np.float32), "fixed")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)
    return str(path)


@pytest.mark.parametrize(
    ("output", "element"),
    [
        ([[60, 110, 125, 175, 0.9, 1], [0, 0, 50, 50, 0.05, 0]], TensorProto.FLOAT),
        ([[60, 110, 125, 175, 0.9, 1]], TensorProto.FLOAT16),
        (
            np.transpose(
                [[92.5, 142.5, 65, 65, 0, 0.9, 0], [94, 142, 65, 65, 0, 0.8, 0], [20, 20, 9, 9, 0.1, 0, 0]]
            ),
            TensorProto.FLOAT,
        ),
    ],
    ids=["boxes", "fp16", "candidates"],
)
def test_a_sites_own_detector(viewer, tmp_path, output, element):
    path = write_detector(tmp_path / "own.onnx", output, element)
    seen = viewer(detector=path, labels=("person", "beaker", "flange")).watch(lambda _: STILL, 1)
    questions = (
        "how many beakers are there",
        "what colour is the beaker",
        "is there a flange",
        "is there a box",
    )
    assert seen.answers(*questions) == ["1", "red", "no", "unknown"]
    ((sighting,),) = seen.reasoner.world.snapshot().sightings.values()
    assert sighting.box == pytest.approx((120 / 640, 220 / 400, 250 / 640, 350 / 400), abs=0.005)


def test_a_detector_that_does_not_fit_its_labels_is_refused(viewer, tmp_path):
    path = write_detector(tmp_path / "own.onnx", np.zeros((84, 100)))
    with pytest.raises(ReasonerError, match=r"gives shape \(1, 84, 100\).*there are 1 now"):
        viewer(detector=path, labels=("cup",))
    with pytest.raises(ReasonerError, match=r"scene\.labels, which must list"):
        viewer(detector=path)


@pytest.mark.parametrize(
    ("element", "shape"),
    [
        (TensorProto.UINT8, (1, 3, 64, 64)),
        (TensorProto.FLOAT, (1, 64, 64, 3)),
        (TensorProto.FLOAT, (4, 3, 64, 64)),
    ],
)
def test_a_detector_that_takes_another_picture_is_refused(viewer, tmp_path, element, shape):
    path = write_detector(tmp_path / "own.onnx", np.zeros((1, 6)), element, shape)
    with pytest.raises(ReasonerError, match=r"takes images .*64x64.*in FP32 or FP16"):
        viewer(detector=path, labels=("cup",))


def test_a_file_that_is_no_detector_is_refused(viewer, tmp_path):
    (tmp_path / "best.pt").write_bytes(b"PK\x03\x04 a checkpoint")
    with pytest.raises(ReasonerError, match=r"best\.pt is not an ONNX file"):
        viewer(detector=str(tmp_path / "best.pt"), labels=("cup",))


def test_two_people_are_kept_apart_when_they_cross_and_when_they_return(viewer):
    def walkers(time):
        """Red walks right and blue left. Both leave, then blue comes back where red went out."""
        if time < 4:
            return [(0.05 + 0.17 * time, (200, 40, 40)), (0.75 - 0.17 * time, (40, 60, 200))]
        return [] if time < 6 else [(0.75 - 0.05 * (time - 6), (40, 60, 200))]

    def picture(time):
        image = table()
        for x, colour in walkers(time):
            cv2.rectangle(image, (round(640 * x), 60), (round(640 * (x + 0.18)), 380), colour, -1)
        return image

    def boxes(time):
        return [LabelledBox("person", 0.9, (x, 0.15, x + 0.18, 0.95)) for x, _ in walkers(time)]

    seen = viewer(detector="external", labels=("cup",), appearance_period_sec=60).watch(
        picture, 7, boxes_at=boxes
    )
    paths = [
        [sighting.box[0] for sighting in path] for path in seen.reasoner.world.snapshot().sightings.values()
    ]
    red, blue = sorted(paths)
    assert red == sorted(red)
    assert red[-1] > 0.65
    assert min(blue) < 0.15 < 0.65 < blue[-1]
    assert seen.answers("how many people were there", "how many people are there") == ["2", "1"]


def test_size_is_relative_to_others_of_the_kind(viewer):
    picture = table()
    cv2.rectangle(picture, (64, 240), (128, 300), (40, 60, 200), -1)
    cv2.rectangle(picture, (320, 200), (448, 320), (40, 170, 60), -1)
    boxes = [LabelledBox("bin", 0.9, (0.1, 0.6, 0.2, 0.75)), LabelledBox("bin", 0.9, (0.5, 0.5, 0.7, 0.8))]
    seen = viewer(detector="external", labels=("bin",)).watch(lambda _: picture, 1, boxes_at=lambda _: boxes)
    assert seen.answers("what colour is the small bin", "what size is the green bin") == ["blue", "large"]
