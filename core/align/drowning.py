"""Where the band drowns the words for the transducer, while the head still hears a voice.

There the model is ready to emit anything at every frame and likes no token, so that any line
would seem not to be sung.
"""

import numpy as np

from singline.core.models.hearing import Array

_URGE_FRAMES, _VOICE_FRAMES = 50, 25
_DEAF = (0.65, 0.9)  # the share of frames that would emit; quick singing has about half
_VOICED = (0.4, 0.7)  # instruments that sound like a voice seldom pass a half


def drowned(rivals: Array, voice: Array) -> Array:
    """For each frame, from 0 to 1."""
    deaf = np.interp(_smoothed(rivals > 0, _URGE_FRAMES), _DEAF, (0, 1))
    voiced = np.interp(_smoothed(voice, _VOICE_FRAMES), _VOICED, (0, 1))
    return np.asarray(deaf * voiced, np.float32)


def _smoothed(values: Array, frames: int) -> Array:
    return np.convolve(values, np.full(frames, 1 / frames))[frames // 2 :][: len(values)]
