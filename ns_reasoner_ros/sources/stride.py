"""Where each row starts in a picture that has more data than its `step` accounts for."""

import numpy as np
from numpy.typing import NDArray

_MAX_PADDING_PIXELS = 256
_SAMPLED_ROWS = 24
_SHEAR_PIXELS = 4
_CLEARLY_BETTER = 0.9


def true_step(data: NDArray[np.uint8], rows: int, step: int, pixel_bytes: int) -> int | None:
    """`step` if the surplus trails the picture, more if it pads each row, and None if neither fits.

    Only at the true step is a row more like the one below it than like that one shifted sideways.
    """
    widest = min(data.size // rows, step + _MAX_PADDING_PIXELS * pixel_bytes)
    shear = _SHEAR_PIXELS * pixel_bytes
    if widest == step:
        return step
    if rows < 4 or step <= 2 * shear:
        return None

    def roughness(stride: int, shift: int = 0) -> float:
        starts = np.linspace(0, rows - 4, _SAMPLED_ROWS).astype(int) * stride
        places = starts[:, None] + np.arange(shear, step - shear)
        # Two rows down, where a Bayer pattern repeats.
        return float(np.abs(data[places].astype(np.int16) - data[places + 2 * stride + shift]).mean())

    padded = [stride for stride in range(step + 1, widest + 1) if data.size % stride == 0]
    best = min([step, *padded], key=roughness)
    sheared = min(roughness(best, -shear), roughness(best, shear))
    return best if roughness(best) <= _CLEARLY_BETTER * sheared else None
