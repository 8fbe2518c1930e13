import numpy as np
import pytest

from ns_reasoner_ros.learned.estimate import Calibration
from ns_reasoner_ros.learned.training.calibration import Trial, calibrate


def test_calibration_brings_the_confidence_to_the_share_that_is_right():
    scores = np.array([9, 0], np.float32)
    trials = [Trial(scores, np.array([number < 70, number >= 70])) for number in range(100)]
    assert Calibration().chances(scores)[0] > 0.99
    assert calibrate(trials).chances(scores)[0] == pytest.approx(0.7, abs=0.02)
