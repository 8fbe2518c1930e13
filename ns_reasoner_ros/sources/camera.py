"""A camera on this machine as frames, stamped with the time of day."""

import os
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.source import BrokenFrameError, Source, Undecoded


class CameraSource(Source):
    """The frames of a Video4Linux device."""

    is_live = True

    def __init__(self, device: Path, period_sec: float) -> None:
        super().__init__(str(device), period_sec)
        if not device.exists():
            present = ", ".join(sorted(map(str, Path("/dev").glob("video*"))))
            remedy = f"Choose one of {present}." if present else "Plug one in, or give a video or a bag."
            raise ReasonerError(f"There is no camera at {device}. {remedy}")
        if not os.access(device, os.R_OK | os.W_OK):
            raise ReasonerError(f"This user may not open {device}. Add the user to the group 'video'.")

    def _read(self) -> Iterator[Undecoded]:
        capture = cv2.VideoCapture(self.name, cv2.CAP_V4L2)
        try:
            if not capture.isOpened():
                raise ReasonerError(
                    f"{self.name} is busy or not a camera. Close what uses it, or try another."
                )
            # With a deeper queue a slow reader would get old pictures under new stamps.
            capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
            # On the steady clock, so that setting the time of day does not cut the recording in two.
            ahead_sec = time.time() - time.monotonic()
            while capture.grab():
                yield Undecoded(time.monotonic() + ahead_sec, partial(_retrieve, capture))
            raise ReasonerError(f"{self.name} stopped sending frames. Check its cable.")
        finally:
            capture.release()


def _retrieve(capture: cv2.VideoCapture) -> Image:
    whole, pixels = capture.retrieve()
    if not whole:
        raise BrokenFrameError("its pictures are damaged")
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), np.uint8)
