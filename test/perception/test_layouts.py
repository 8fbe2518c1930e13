"""The outputs of common detectors, each with one box from (60, 110) to (120, 170) in 320 x 640."""

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.perception.recognition.layouts import LayoutError, boxes_in

CORNERS, CENTRED = [60, 110, 120, 170], [90, 140, 60, 60]
TWIN, FAINT = [92, 140, 60, 60], [300, 20, 9, 9]


def fractions(box):
    return np.divide(box, [640, 320, 640, 320]).tolist()


def read(rows, classes):
    found = boxes_in(np.array([rows], np.float32), classes, 320, 640)
    return found[found[:, 4] >= 0.25]


@pytest.mark.parametrize(
    ("rows", "classes", "number"),
    [
        pytest.param([[*CORNERS, 0.9, 1], [0] * 6], 2, 1, id="finished"),
        pytest.param([[*CORNERS, 0.9, 0], [-1] * 6], 1, 0, id="finished, one class"),
        pytest.param([[*fractions(CORNERS), 0.9, 2]], 3, 2, id="finished, in fractions"),
        pytest.param(
            [[*fractions(CENTRED), 0.9, 2], [*fractions(FAINT), 0.1, 0]], 3, 2, id="finished RT-DETR"
        ),
        pytest.param(
            [[*CENTRED, 0.92, 0.98], [*TWIN, 0.8, 0.99], [*FAINT, 0.01, 0.97]], 1, 0, id="YOLOv5, one"
        ),
        pytest.param([[*CENTRED, 0.9, 1], [*TWIN, 0.8, 1], [*FAINT, 0.01, 1]], 1, 0, id="YOLOv5, saturated"),
        pytest.param([[*CENTRED, 0.9, 0, 0, 1], [*FAINT, 0.01, 1, 0, 0]], 3, 2, id="YOLOv5, three"),
        pytest.param(
            [[*fractions(CENTRED), 0.02, 0.9], [*fractions(FAINT), 0.1, 0.1]], 2, 1, id="RT-DETR, two"
        ),
        pytest.param([[*fractions(CENTRED), 0.9]], 1, 0, id="RT-DETR, one"),
        pytest.param(np.transpose([[*CENTRED, 0, 0.9], [*TWIN, 0, 0.8]]), 2, 1, id="YOLOv8, two"),
        pytest.param(np.transpose([[*fractions(CENTRED), 0.9]]), 1, 0, id="YOLOv8, in fractions"),
    ],
)
def test_each_layout_gives_the_box(rows, classes, number, monkeypatch):
    monkeypatch.delattr(cv2.dnn, "NMSBoxesBatched", raising=False)  # As in Ubuntu 22.04's OpenCV.
    np.testing.assert_allclose(read(rows, classes), [[*CORNERS, 0.9, number]], atol=0.01)


def test_boxes_of_two_classes_do_not_suppress_one_another():
    assert read(np.transpose([[*CENTRED, 0.9, 0], [*TWIN, 0, 0.8]]), 2)[:, 5].tolist() == [0, 1]


@pytest.mark.parametrize("rows", [np.zeros((0, 6)), np.zeros((300, 6)), np.zeros((6, 50))])
def test_an_empty_picture_gives_no_box(rows):
    assert read(rows, 2).shape == (0, 6)


@pytest.mark.parametrize(
    ("rows", "classes", "cause"),
    [
        ([[*CENTRED, 0.9, 0.98]], 2, "no known layout"),
        ([[*fractions(CENTRED), 0.1, 0.9]], 1, "no known layout"),
        ([[*fractions(CENTRED), -4.2, 3.1]], 2, "lack a sigmoid"),
        ([[np.nan] * 6], 2, "finite"),
        ([CENTRED], 2, "no room"),
    ],
)
def test_what_cannot_be_read_is_refused_and_not_taken_for_an_empty_scene(rows, classes, cause):
    with pytest.raises(LayoutError, match=cause):
        read(rows, classes)
