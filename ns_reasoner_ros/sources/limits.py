"""The largest picture that is worked on. A few kilobytes of PNG can unpack into gigabytes."""

import io
import warnings
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ns_reasoner_ros.sources.source import BrokenFrameError

MAX_PIXELS = 64_000_000

_TOO_LARGE = f"it has more than {MAX_PIXELS // 10**6} million pixels; scale it down"

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def check_size(width: int, height: int) -> None:
    """Raise BrokenFrameError for a picture of over MAX_PIXELS."""
    if width * height > MAX_PIXELS:
        raise BrokenFrameError(f"at {width}x{height}, {_TOO_LARGE}")


def unpack(data: NDArray[np.uint8], flags: int) -> NDArray[Any] | None:
    """cv2.imdecode, once the header has shown that the picture fits. None if it is not a whole picture."""
    try:
        size = Image.open(io.BytesIO(data.data)).size
    except Image.DecompressionBombError as error:
        raise BrokenFrameError(_TOO_LARGE) from error
    except (OSError, ValueError):
        return None
    check_size(*size)
    return cv2.imdecode(data, flags)
