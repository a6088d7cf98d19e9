"""Pictures of the sound: waveform, spectrogram and voice activity."""

import math
import time
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from singline.app.editor.model.wire import Evidence
from singline.app.editor.theme import Theme, blend
from singline.app.editor.timeline.view import View
from singline.core.audio.spectrogram import ROWS, spectrogram
from singline.core.audio.tape import Tape

_TILE = 48  # columns
_KEPT_TILES = 1500
_BUDGET_S = 0.003  # of a frame, for new tiles; the rest wait for the next frame


def waveform(
    tape: Tape, start_ms: float, length_ms: float, size: tuple[int, int], theme: Theme
) -> QImage:
    """Peaks, with the RMS level as a core within them. `size` is in the screen's own pixels."""
    width, height = size
    step = length_ms * tape.rate / 1000 / width
    # Columns lie on a fixed grid, or they would shimmer as the view scrolls.
    first = math.floor(start_ms * tape.rate / 1000 / step) * step
    low, high, rms = tape.outline(first, step, width) * (0.47 * height / (tape.peaks.loudest or 1))
    low[1:], high[1:] = np.minimum(low[1:], high[:-1]), np.maximum(high[1:], low[:-1])
    above = np.arange(height // 2, height // 2 - height, -1, dtype=np.int16)[:, None]
    peak = (above >= np.rint(low).astype(np.int16)) & (above <= np.rint(high).astype(np.int16))
    core = peak & (np.abs(above) <= rms.astype(np.int16)) if step > 16 else peak
    colours = [QColor(each).rgb() for each in (theme.surface, theme.wave, theme.wave_core)]
    return _indexed(peak.view(np.uint8) + core.view(np.uint8), colours)


def activity(evidence: Evidence, view: View, theme: Theme) -> QImage:
    """One row of pixels, stronger where the model hears a voice."""
    times = np.linspace(view.start_ms, view.end_ms, view.width)
    at = ((times - evidence.start_ms) / evidence.step_ms).astype(np.int64)
    values = np.r_[0, evidence.activity, 0][np.clip(at + 1, 0, len(evidence.activity) + 1)]
    levels = (np.clip(values, 0, 1) * 255).astype(np.uint8)[None]
    return _indexed(levels, _ramp((theme.surface, blend(theme.surface, theme.sure, 0.8).name())))


class Spectrogram:
    """Kept as tiles at zooms that are powers of two, so most frames only scale what is there."""

    def __init__(self, tape: Tape, theme: Theme) -> None:
        self.tape, self.theme = tape, theme
        self._tiles: dict[tuple[int, int], NDArray[np.uint8]] = {}

    def paint(self, painter: QPainter, view: View, top: int, height: int) -> bool:
        """False if part of it is still rough, and wants painting again."""
        per_ms = self.tape.rate / 1000
        hop = 1 << max(math.ceil(math.log2(view.ms_per_px * per_ms)), 5)
        tile_ms = _TILE * hop / per_ms
        numbers = range(int(view.start_ms // tile_ms), int(view.end_ms // tile_ms) + 1)
        deadline = time.perf_counter() + _BUDGET_S
        tiles, finished = [], True
        for number in numbers:
            tile = self._tiles.get((hop, number))
            if tile is None and time.perf_counter() < deadline:
                tile = self._make(hop, number)
            finished &= tile is not None
            tiles.append(self._rough(hop, number) if tile is None else tile)
        left = view.x_of(numbers[0] * tile_ms)
        area = QRectF(left, top, len(numbers) * tile_ms / view.ms_per_px, height)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(area, _indexed(np.hstack(tiles), _ramp(self.theme.spectrum)))
        return finished

    def _make(self, hop: int, number: int) -> NDArray[np.uint8]:
        centres = (np.arange(number * _TILE, (number + 1) * _TILE) * hop) + hop // 2
        growing = not self.tape.complete and centres[-1] + self.tape.rate > len(self.tape)
        if growing and centres[0] > len(self.tape):
            return np.zeros((ROWS, _TILE), np.uint8)
        tile = spectrogram(self.tape, centres)
        if not growing:
            self._tiles[hop, number] = tile
        if len(self._tiles) > _KEPT_TILES:
            del self._tiles[next(iter(self._tiles))]
        return tile

    def _rough(self, hop: int, number: int) -> NDArray[np.uint8]:
        """A stand-in from the next zoom out or in."""
        if (coarse := self._tiles.get((hop * 2, number // 2))) is not None:
            return np.hsplit(coarse, 2)[number % 2].repeat(2, axis=1)
        blank = np.zeros((ROWS, _TILE), np.uint8)
        return np.hstack([self._tiles.get((hop // 2, number * 2 + n), blank) for n in (0, 1)])[
            :, ::2
        ]


def _indexed(pixels: NDArray[np.uint8], colours: list[int]) -> QImage:
    height, width = pixels.shape
    image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(colours)
    return image.convertToFormat(QImage.Format.Format_RGB32)


@cache
def _ramp(stops: tuple[str, ...]) -> list[int]:
    places = [level / 256 * (len(stops) - 1) for level in range(256)]
    return [blend(stops[int(at)], stops[int(at) + 1], at % 1).rgb() for at in places]
