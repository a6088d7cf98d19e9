"""Sound as 16-bit numbers, which is how it is kept, played and written."""

import numpy as np
from numpy.typing import NDArray

FULL_SCALE = 32767


def sixteen_bit(block: NDArray[np.float32]) -> NDArray[np.int16]:
    return np.rint(np.clip(block, -1, 1) * FULL_SCALE).astype(np.int16)
