"""The inner loop of `transducer_lattice`."""

import math

import numpy as np

from singline.core.models.hearing import Floats
from singline.core.models.runtimes.compiling import standalone


@standalone(fastmath=True)
def joint(
    frames: Floats,
    rivals: Floats,
    state: Floats,
    weight: Floats,
    biases: Floats,
    token: int,
    blank: int,
    out: Floats,
) -> None:
    """The log chances of a token and of the blank, among those two and each frame's rivals.

    `weight` is the token's less the blank's.
    """
    for frame in range(len(frames)):
        odds = biases[token] - biases[blank]
        for unit in range(len(state)):
            odds += max(frames[frame, unit] + state[unit], np.float32(0)) * weight[unit]
        nothing = -math.log(1 + math.exp(float(odds)) + math.exp(float(rivals[frame])))
        out[0, frame], out[1, frame] = max(odds + nothing, -30), nothing
